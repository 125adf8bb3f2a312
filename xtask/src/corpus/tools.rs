//! NVIDIA's and LLVM's own readers.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::setup;

/// Neither release reads everything: 13.2 refuses old targets, and 12.4 does not know new ones.
pub struct Cuobjdump {
    pub current: PathBuf,
    pub old: PathBuf,
}

pub fn cuobjdump(shell: &Shell) -> Result<Cuobjdump> {
    let install = |version: &str| {
        let name = format!("cuobjdump-{version}");
        let packages = [format!("cuda-cuobjdump={version}"), format!("cuda-nvdisasm={version}")];
        setup::conda(&shell.clone(), &name, &packages.each_ref().map(String::as_str))
            .with_context(|| format!("install cuobjdump {version} from conda-forge"))?;
        anyhow::Ok(setup::tools_dir(shell).join(name).join("bin/cuobjdump"))
    };
    Ok(Cuobjdump { current: install("13.2")?, old: install("12.4")? })
}

/// The folders with the cuobjdump, nvdisasm and ptxas that the SASS tables are fitted and compared with.
pub struct Toolkit {
    current: PathBuf,
    old: PathBuf,
}

impl Toolkit {
    /// From the release that knows `target`, such as 90.
    pub fn program(&self, name: &str, target: u16) -> PathBuf {
        if target < 75 { &self.old } else { &self.current }.join(name)
    }

    /// It finds its own nvdisasm.
    pub fn cuobjdump(&self, target: u16) -> Command {
        let mut command = Command::new(self.program("cuobjdump", target));
        command.env("PATH", self.program("", target));
        command
    }
}

pub fn toolkit(shell: &Shell) -> Result<Toolkit> {
    let tools = setup::tools_dir(shell);
    // conda-forge's newest does not know sm_107.
    let wheels = ["nvidia-cuda-cuobjdump==13.5.76", "nvidia-cuda-nvdisasm==13.5.76", "nvidia-cuda-nvcc==13.5.79.post1"];
    let install = |inside: &Shell| Ok(cmd!(inside, "pip install -q --no-deps --target . {wheels...}").run()?);
    let current = super::fill_once(shell, tools.join("cuda-13.5"), install)?.join("nvidia/cu13/bin");
    setup::conda(&shell.clone(), "cuda-12.4", &["cuda-cuobjdump=12.4", "cuda-nvdisasm=12.4", "cuda-nvcc-tools=12.4"])?;
    Ok(Toolkit { current, old: tools.join("cuda-12.4/bin") })
}

/// A shell that can run `cubloaty`, and in which that finds cuobjdump.
pub fn cubloaty(host: &Shell) -> Result<Shell> {
    let environment = setup::tools_dir(host).join("cubloaty");
    let programs = environment.join("bin");
    if !programs.join("cubloaty").exists() {
        cmd!(host, "python3 -m venv {environment}").run()?;
        cmd!(host, "{programs}/pip install -q --pre cubloaty").run()?;
    }
    let shell = host.clone();
    setup::prepend_path(&shell, &cuobjdump(host)?.current.with_file_name(""))?;
    setup::prepend_path(&shell, &programs)?;
    Ok(shell)
}

/// Makes sure that LLVM 22's tools and the unpackers are on PATH.
pub fn llvm(shell: &Shell) -> Result<()> {
    let programs = ["llc-22", "g++", "llvm-readelf-22", "llvm-objdump-22", "clang-offload-bundler-22", "zstd", "unzip"];
    let packages = ["g++", "llvm-22", "clang-tools-22", "zstd", "unzip"];
    let is_ready = || programs.iter().all(|program| setup::is_on_path(shell, program));
    if !is_ready() {
        setup::install_if_root(shell, &packages)?;
    }
    ensure!(
        is_ready(),
        "{} must be on PATH (Debian: `sudo apt-get install {}`)",
        programs.join(", "),
        packages.join(" ")
    );
    Ok(())
}
