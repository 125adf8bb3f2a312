//! Compares occupancy with NVIDIA's `cuda_occupancy.h` and with llc, on seeded random kernels.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use fatlens_core::frontend::{Input, LaunchChoice, Options, Report, Session, Target, occupancy};
use xshell::{Shell, cmd};

use crate::corpus;

const CUDA_CASES: usize = 5000;
const AMD_KERNELS: usize = 60;
const ONE_WAVE: u32 = 32;

/// What `cudaGetDeviceProperties` gives, from the CUDA Programming Guide: compute capability, warps per SM, and KiB of
/// shared memory per SM and per block.
#[rustfmt::skip]
const DEVICES: [[u32; 4]; 21] = [
    [50, 64, 64, 48], [52, 64, 96, 48], [53, 64, 64, 48], [60, 64, 64, 48], [61, 64, 96, 48], [62, 64, 64, 48], [70, 64, 96, 96],
    [72, 64, 96, 96], [75, 32, 64, 64], [80, 64, 164, 163], [86, 48, 100, 99], [87, 48, 164, 163], [88, 48, 100, 99], [89, 48, 100, 99],
    [90, 64, 228, 227], [100, 64, 228, 227], [103, 64, 228, 227], [107, 32, 228, 227], [110, 48, 228, 227], [120, 48, 100, 99],
    [121, 48, 100, 99],
];

#[rustfmt::skip]
const PROCESSORS: &[&str] = &[
    "gfx700", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90c", "gfx9-generic", "gfx90a", "gfx942", "gfx9-4-generic", "gfx950", "gfx1010",
    "gfx10-1-generic", "gfx1030", "gfx1036", "gfx10-3-generic", "gfx1100", "gfx1101", "gfx1102", "gfx1103", "gfx1150", "gfx1151", "gfx1152",
    "gfx1153", "gfx11-generic", "gfx1200", "gfx1201", "gfx12-generic", "gfx1250",
];

pub fn run(shell: &Shell) -> Result<()> {
    let mut random = Rng::with_seed(1);
    let results = [("cuda_occupancy.h", cuda(shell, &mut random)?), ("llc", amd(shell, &mut random)?)];
    for (reference, cases) in &results {
        let different: Vec<&Case> = cases.iter().filter(|case| case.ours != Some(case.theirs)).collect();
        println!("occupancy against {reference}: {} cases, {} different", cases.len(), different.len());
        different.iter().take(10).for_each(|case| println!("  {}: {:?}, not {}", case.what, case.ours, case.theirs));
    }
    ensure!(
        results.iter().flat_map(|(_, cases)| cases).all(|case| case.ours == Some(case.theirs)),
        "occupancy differs"
    );
    Ok(())
}

struct Case {
    what: String,
    ours: Option<u32>,
    theirs: u32,
}

fn read(bytes: &[u8]) -> Result<Report> {
    let mut session =
        Session::new(vec![Input { path: "kernels".into(), size: bytes.len() as u64 }], None, Options::default());
    session.run_here(&vec![bytes]);
    Ok(session.finish()?)
}

/// One real kernel is given each case's figures.
fn cuda(shell: &Shell, random: &mut Rng) -> Result<Vec<Case>> {
    let (headers, scratch) = (corpus::occupancy_header(shell)?, shell.create_temp_dir()?);
    let driver = scratch.path().join("driver");
    cmd!(shell, "g++ -O1 -Wall -Wextra -Werror -isystem {headers} xtask/src/compare/occupancy/driver.cpp -o {driver}")
        .quiet()
        .run()?;
    let mut entry = read(&shell.read_binary_file("tests/samples/nvidia/tiny_sm120a.cubin")?)?.entries.remove(0);
    let (mut questions, mut ours) = (String::new(), Vec::new());
    for [number, warps, sm_kib, block_kib] in DEVICES.into_iter().flat_map(|device| [device; CUDA_CASES]) {
        let (registers, barriers, block) =
            (random.u32(1..=255) >> random.u32(..3), random.u8(..=16) >> random.u8(..4), random.u32(1..=1024));
        let (declared, dynamic) =
            (random.u32(..=48 << 10) >> random.u32(..20), random.u32(..=240 << 10) >> random.u32(..24));
        writeln!(
            questions,
            "{number} {warps} {sm_kib} {block_kib} {registers} {declared} {barriers} {block} {dynamic}"
        )?;
        let kernel = &mut entry.kernels[0];
        (kernel.registers.physical, kernel.shared_bytes, kernel.barriers) =
            (Some(registers), Some(declared), Some(barriers));
        entry.target = Some(Target::parse(&format!("sm_{number}")));
        let choice = LaunchChoice { block: Some(block), dynamic_shared_bytes: dynamic };
        ours.push(entry.kernel_refs().next().and_then(|kernel| Some(occupancy(kernel, choice)?.blocks)));
    }
    let (asked, answers) = (scratch.path().join("questions"), scratch.path().join("answers"));
    shell.write_file(&asked, &questions)?;
    let status = std::process::Command::new(driver)
        .stdin(std::fs::File::open(asked)?)
        .stdout(std::fs::File::create(&answers)?)
        .status()?;
    let answers = shell.read_file(answers)?;
    ensure!(status.success() && answers.lines().count() == ours.len(), "cuda_occupancy.h refused a case");
    let case =
        |((what, ours), theirs): ((&str, _), &str)| Ok(Case { what: what.into(), ours, theirs: theirs.parse()? });
    questions.lines().zip(ours).zip(answers.lines()).map(case).collect()
}

/// llc compiles kernels that clobber registers and touch LDS. fatlens reads the object, and llc's listing has its answer.
/// That counts parts of a workgroup, so it is ours for a workgroup of one wave, and otherwise a bound.
fn amd(shell: &Shell, random: &mut Rng) -> Result<Vec<Case>> {
    let (scratch, mut cases) = (shell.create_temp_dir()?, Vec::new());
    let (source, object) = (scratch.path().join("k.ll"), scratch.path().join("k.o"));
    for processor in PROCESSORS {
        let has_modes = processor.starts_with("gfx1") && *processor != "gfx1250";
        for features in ["", "+wavefrontsize64", "+cumode"].into_iter().take(if has_modes { 3 } else { 1 }) {
            shell.write_file(&source, (0..AMD_KERNELS).map(|index| amd_kernel(index, random)).collect::<String>())?;
            let llc = || {
                cmd!(shell, "llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu={processor} -mattr={features} {source}")
                    .quiet()
                    .ignore_stderr()
            };
            llc().args(["-filetype=obj", "-o"]).arg(&object).run()?;
            let (listing, report) = (llc().args(["-o", "-"]).read()?, read(&shell.read_binary_file(&object)?)?);
            let answers: Vec<&str> = listing.lines().filter_map(|line| line.strip_prefix("; Occupancy: ")).collect();
            ensure!(
                answers.len() == AMD_KERNELS && report.kernels().count() == AMD_KERNELS,
                "{processor} lost kernels"
            );
            let hip_ceiling = if processor.starts_with("gfx1") { 16 } else { 8 };
            for (found, theirs) in report.kernels().zip(answers) {
                let what = format!(
                    "{processor} {features} {:?} {:?} {:?}",
                    found.kernel.registers, found.kernel.shared_bytes, found.kernel.max_threads
                );
                let ours = occupancy(found, LaunchChoice::default()).map(|occupancy| occupancy.warps);
                let most = if found.kernel.max_threads == Some(ONE_WAVE) { hip_ceiling } else { ours.unwrap_or(0) };
                cases.push(Case { what, ours, theirs: theirs.parse::<u32>().context("llc's occupancy")?.min(most) });
            }
        }
    }
    Ok(cases)
}

fn amd_kernel(index: usize, random: &mut Rng) -> String {
    let (block, lds) = (random.u32(1..=1024) >> random.u32(..3), 1 + (random.u32(..32 << 10) >> random.u32(..12)));
    // HIP and llc round many SGPRs differently.
    let (block, lds, sgprs) =
        if index.is_multiple_of(2) { (ONE_WAVE, 1, 48) } else { (block.max(ONE_WAVE + 1), lds, 96) };
    // A block has to fit the register file, or llc spills.
    let (vgpr, sgpr) = (random.u32(..if block > 256 { 60 } else { 250 }), random.u32(..sgprs));
    format!(
        "@lds{index} = addrspace(3) global [{lds} x i8] poison\n\
         define amdgpu_kernel void @k{index}() \"amdgpu-flat-work-group-size\"=\"{block},{block}\" {{\n\
         store volatile i8 0, ptr addrspace(3) @lds{index}\n\
         call void asm sideeffect \"\", \"~{{v{vgpr}}},~{{s{sgpr}}}\"()\nret void\n}}\n"
    )
}
