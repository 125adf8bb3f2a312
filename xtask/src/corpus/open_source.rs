//! Open-source packages with NVIDIA machine code. Only such code may teach the SASS tables.

use super::packages::{Package, Platform, Source, linux};

const fn package(name: &'static str, requirement: &'static str) -> Package {
    Package { name, source: linux(requirement), counts: &[] }
}

const fn for_python_312(name: &'static str, requirement: &'static str) -> Package {
    Package { name, source: Source::Wheel { requirement, platform: Platform::LinuxPython312 }, counts: &[] }
}

/// Each is listed only for what those before it lack, so a new one goes last. See first that none of NVIDIA's
/// closed libraries is linked into it.
pub const FITTED: &[Package] = &[
    package("bitsandbytes-linux", "bitsandbytes==0.50.2"),
    package("cupy", "cupy-cuda12x==14.3.0"),
    package("torch", "torch==2.16.0"),
    package("vllm", "vllm==0.36.0"),
    package("warp", "warp-lang==1.20.1"),
    package("onnxruntime", "onnxruntime-gpu==1.32.0"),
    package("xgboost", "xgboost==3.2.0"),
    package("transformer-engine", "transformer-engine-cu13==2.21.0"),
    package("sglang", "sglang-kernel==0.4.10"),
    package("fbgemm-genai", "fbgemm-gpu-genai==1.9.0"),
    package("torchao", "torchao==0.18.0"),
    package("comfy-kitchen", "comfy-kitchen==0.2.44"),
    package("lmdeploy", "lmdeploy==0.18.0"),
    package("xformers", "xformers==0.0.33.post2"),
    package("tokenspeed-flashmla", "tokenspeed-flashmla==1.0.0.post20260924"),
];

/// What the tables are measured on. One that is used to mend them moves to [`FITTED`].
pub const UNSEEN: &[Package] = &[
    for_python_312("tokenspeed-flashkda", "tokenspeed-flashkda==0.0.1.post20260901"),
    package("fa3-fwd", "fa3-fwd==0.0.3"),
    package("mslk-cuda", "mslk-cuda==1.1.0"),
    package("ctranslate2", "ctranslate2==4.9.5"),
    package("jax-cuda13", "jax-cuda13-plugin==0.10.2"),
    for_python_312("fastvideo-kernel", "fastvideo-kernel==0.3.5"),
    for_python_312("jax-cuda12", "jax-cuda12-plugin==0.12.1"),
    package("onnxruntime-genai-cuda", "onnxruntime-genai-cuda==0.18.0"),
    package("tokenspeed-kernel", "tokenspeed-kernel==0.1.4"),
    package("torchaudio", "torchaudio==2.11.1"),
];
