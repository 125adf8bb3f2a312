//! Which packages make up the corpus, and what each is known to hold.

pub struct Package {
    pub name: &'static str,
    pub source: Source,
    pub counts: &'static [KernelCount],
}

#[derive(Clone, Copy)]
pub enum Source {
    Wheel { requirement: &'static str, platform: Platform },
    Debian { requirement: &'static str },
}

#[derive(Clone, Copy)]
pub enum Platform {
    Linux,
    /// For a package that has no wheel for 3.11.
    LinuxPython312,
    Windows,
}

/// The kernels in machine code, relocatable copies included, of the files whose paths end so.
pub struct KernelCount {
    pub path_end: &'static str,
    pub kernels: usize,
}

const fn count(path_end: &'static str, kernels: usize) -> KernelCount {
    KernelCount { path_end, kernels }
}

pub const fn linux(requirement: &'static str) -> Source {
    Source::Wheel { requirement, platform: Platform::Linux }
}

const fn windows(requirement: &'static str) -> Source {
    Source::Wheel { requirement, platform: Platform::Windows }
}

const fn debian(requirement: &'static str) -> Source {
    Source::Debian { requirement }
}

pub const PACKAGES: &[Package] = &[
    Package {
        name: "bitsandbytes-linux",
        source: linux("bitsandbytes==0.50.2"),
        counts: &[
            count("_cuda128.so", 3_232),
            count("_rocm64.so", 2_450),
            count("_rocm72.so", 2_625),
            count("_rocm715.so", 4_375),
        ],
    },
    Package {
        name: "bitsandbytes-windows",
        source: windows("bitsandbytes==0.50.2"),
        counts: &[count("_rocm72.dll", 1_225), count("_rocm715.dll", 3_850)],
    },
    Package {
        name: "curand-cu11",
        source: linux("nvidia-curand-cu11==10.3.0.86"),
        counts: &[count("libcurand.so.10", 2_664)],
    },
    Package {
        name: "curand-cu12",
        source: linux("nvidia-curand-cu12==10.3.10.19"),
        counts: &[count("libcurand.so.10", 3_848)],
    },
    Package {
        name: "curand-cu13",
        source: linux("nvidia-curand==10.4.4.72"),
        counts: &[count("libcurand.so.10", 2_960)],
    },
    Package {
        name: "nvjpeg-linux",
        source: linux("nvidia-nvjpeg==13.2.3.58"),
        counts: &[count("libnvjpeg.so.13", 2_750)],
    },
    Package {
        name: "nvjpeg-windows",
        source: windows("nvidia-nvjpeg==13.2.3.58"),
        counts: &[count("nvjpeg64_13.dll", 2_750)],
    },
    Package {
        name: "cublas",
        source: linux("nvidia-cublas-cu12==12.9.3.13"),
        counts: &[count("libcublas.so.12", 34_253), count("libcublasLt.so.12", 81_132)],
    },
    Package { name: "nccl", source: linux("nvidia-nccl-cu12==2.32.3"), counts: &[count("libnccl.so.2", 1_964)] },
    Package { name: "rocrand", source: debian("librocrand1=5.3.3-4"), counts: &[count("librocrand.so.1.1", 560)] },
    Package {
        name: "rocsparse",
        source: debian("librocsparse0=5.3.0+dfsg-2"),
        counts: &[count("librocsparse.so.0.1", 88_137)],
    },
    Package {
        name: "aiter",
        source: linux("amd-aiter==0.1.7.post2.dev18"),
        counts: &[count(".co", 2_501), count(".hsaco", 112)],
    },
    Package { name: "jax-rocm", source: linux("jax-rocm7-plugin==0.10.2"), counts: &[count(".so", 567)] },
    Package { name: "vllm-ascend", source: linux("vllm-ascend==0.23.0"), counts: &[] },
];
