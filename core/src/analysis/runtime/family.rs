//! Which GPU library a symbol or a file name belongs to.

use crate::base::prelude::*;
use crate::base::target::Vendor;
use crate::base::words::file_name;

named_enum! {
    pub enum ApiFamily {
        CudaRuntime, CudaDriver, Nvrtc, Nvjitlink, Nvml, Nvtx, Cupti, Cublas, Cublaslt, Cudnn, Cufft, Cufile, Curand,
        Cusolver, Cusparse, Cusparselt, Cutensor, Nccl, Npp, Nvjpeg, Nvshmem,
        HipRuntime, Hiprtc, Hsa, Comgr, RocmSmi, Roctracer, Hipblas, Hipblaslt, Hipfft, Hiprand, Hipsolver, Hipsparse,
        Hipsparselt, Miopen, Rccl, Rocblas, Rocfft, Rocrand, Rocsolver, Rocsparse,
    }
}

struct Spelling {
    family: ApiFamily,
    symbol_prefixes: &'static [&'static str],
    /// In lower case, without `lib` and the version.
    library_stems: &'static [&'static str],
}

macro_rules! spellings {
    ($($family:ident $prefixes:tt $stems:tt)*) => {
        &[$(Spelling { family: ApiFamily::$family, symbol_prefixes: &$prefixes, library_stems: &$stems },)*]
    };
}

/// Where one prefix continues another, the longer comes first.
const SPELLINGS: &[Spelling] = spellings! {
    CudaRuntime ["cuda"] ["cudart", "nvcudart"]
    Cufile ["cuFile"] ["cufile"]
    CudaDriver ["cu"] ["cuda", "nvcuda"]
    Nvrtc ["nvrtc"] ["nvrtc"]
    Nvjitlink ["nvJitLink"] ["nvjitlink"]
    Nvml ["nvml"] ["nvidia-ml", "nvml"]
    Nvtx ["nvtx"] ["nvtoolsext"]
    Cupti ["cupti"] ["cupti"]
    Cublaslt ["cublasLt"] ["cublaslt"]
    Cublas ["cublas"] ["cublas"]
    Cudnn ["cudnn"] ["cudnn"]
    Cufft ["cufft"] ["cufft", "cufftw"]
    Curand ["curand"] ["curand"]
    Cusolver ["cusolver"] ["cusolver", "cusolvermg"]
    Cusparselt ["cusparseLt"] ["cusparselt"]
    Cusparse ["cusparse"] ["cusparse"]
    Cutensor ["cutensor"] ["cutensor"]
    Nccl ["nccl"] ["nccl"]
    Npp ["npp", "nppi", "npps"]
        ["nppc", "npps", "nppial", "nppicc", "nppidei", "nppif", "nppig", "nppim", "nppist", "nppisu", "nppitc"]
    Nvjpeg ["nvjpeg"] ["nvjpeg"]
    Nvshmem ["nvshmem_", "nvshmemx_"] ["nvshmem"]
    HipRuntime ["hip"] ["amdhip"]
    Hiprtc ["hiprtc"] ["hiprtc"]
    Hsa ["hsa_"] ["hsa-runtime"]
    Comgr ["amd_comgr_"] ["amd_comgr"]
    RocmSmi ["rsmi_", "amdsmi_"] ["rocm_smi", "amd_smi"]
    Roctracer ["roctracer_", "roctx"] ["roctracer", "roctx"]
    Hipblaslt ["hipblasLt"] ["hipblaslt"]
    Hipblas ["hipblas"] ["hipblas"]
    Hipfft ["hipfft"] ["hipfft"]
    Hiprand ["hiprand"] ["hiprand"]
    Hipsolver ["hipsolver"] ["hipsolver"]
    Hipsparselt ["hipsparseLt"] ["hipsparselt"]
    Hipsparse ["hipsparse"] ["hipsparse"]
    Miopen ["miopen"] ["miopen"]
    Rccl [] ["rccl"]
    Rocblas ["rocblas_"] ["rocblas"]
    Rocfft ["rocfft_"] ["rocfft"]
    Rocrand ["rocrand_"] ["rocrand"]
    Rocsolver ["rocsolver_"] ["rocsolver"]
    Rocsparse ["rocsparse_"] ["rocsparse"]
};

impl ApiFamily {
    pub fn vendor(self) -> Vendor {
        if self < Self::HipRuntime { Vendor::Nvidia } else { Vendor::Amd }
    }

    /// Whether it is installed with the driver, and not into an environment.
    pub fn comes_with_driver(self) -> bool {
        matches!(self, Self::CudaDriver | Self::Nvml)
    }

    /// A prefix has to end a word, so that `curl_easy_init` and `cuserid` are not the CUDA driver's.
    pub(super) fn of_symbol(symbol: &str) -> Option<Self> {
        let name = function_name(symbol).trim_start_matches('_');
        let starts = |prefix: &&str| {
            let rest = name.strip_prefix(prefix);
            rest.is_some_and(|rest| prefix.ends_with('_') || rest.starts_with(|c: char| c.is_ascii_uppercase()))
        };
        SPELLINGS.iter().find(|one| one.symbol_prefixes.iter().any(starts)).map(|one| one.family)
    }

    /// The stem has to be followed by a version, a wheel's hash or the extension: `libcuda_helpers.so` is no driver.
    pub fn of_library(path: &str) -> Option<Self> {
        let name = file_name(path).to_ascii_lowercase();
        let name = name.strip_prefix("lib").unwrap_or(&name);
        let starts = |stem: &&str| match name.strip_prefix(stem).map(str::as_bytes) {
            Some([b'.' | b'0'..=b'9', ..] | [b'_', b'0'..=b'9', ..]) => true,
            Some([b'-' | b'_', ..]) => *stem != "cuda",
            _ => false,
        };
        SPELLINGS.iter().find(|one| one.library_stems.iter().any(starts)).map(|one| one.family)
    }
}

/// A few HIP functions have C++ linkage: `_Z24hipExtModuleLaunchKernel...`.
pub(super) fn function_name(symbol: &str) -> &str {
    let unmangled = || {
        let rest = symbol.strip_prefix("_Z")?;
        let (length, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        rest.get(..length.parse().ok()?)
    };
    unmangled().unwrap_or(symbol)
}

/// `12` of `libcudart.so.12` or of `cudart64_12.dll`.
pub fn library_version(name: &str) -> Option<&str> {
    let of_dll = || name.rsplit_once('.')?.0.split('_').skip(1).find(|part| part.bytes().all(|b| b.is_ascii_digit()));
    let version = name.split_once(".so.").map(|(_, version)| version).or_else(of_dll);
    version.filter(|version| version.starts_with(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::ApiFamily::*;
    use super::*;

    #[test]
    fn a_prefix_ends_a_word() {
        let symbols = ["cuInit", "__cudaRegisterVar", "cublasLtMatmul", "_Z6hipFooPv", "curl_easy_init", "cuserid"];
        let families = [Some(CudaDriver), Some(CudaRuntime), Some(Cublaslt), Some(HipRuntime), None, None];
        assert_eq!(symbols.map(ApiFamily::of_symbol), families);
    }

    #[test]
    fn a_library_has_a_family_and_a_version() {
        let names = ["libcudart-9335f6a2.so.12.1", "AMDHIP64_7.dll", "nvcuda.dll", "libcuda_helpers.so"];
        assert_eq!(names.map(ApiFamily::of_library), [Some(CudaRuntime), Some(HipRuntime), Some(CudaDriver), None]);
        assert_eq!(names.map(library_version), [Some("12.1"), Some("7"), None, None]);
    }
}
