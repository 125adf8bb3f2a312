//! The tools that answer from the instructions of a file.

use std::path::PathBuf;
use std::slice;

use fatlens_core::frontend::query::diff::{AcrossTargets, Changes, DiffLines, Pair};
use fatlens_core::frontend::query::disasm::Instructions;
use fatlens_core::frontend::query::functions::{Explained, Graphs, Peaks};
use fatlens_core::frontend::query::grep::Grep;
use fatlens_core::frontend::query::uses::KernelUses;
use fatlens_core::frontend::{Error, Numbering, Question, Sides, Window};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::arguments::Fields;
use super::paging::Paging;
use super::questions::Offered;
use super::workbench::Workbench;
use super::{Reply, Tool, reply};

/// For questions that take a window, and whose answers need nothing added.
macro_rules! offer {
    ($($question:ident as $tool:literal: $description:literal;)*) => {$(
        impl Offered for $question {
            const TOOL: &str = $tool;
            const DESCRIPTION: &str = $description;

            fn within(self, window: Window) -> Self {
                Self { window, ..self }
            }

            fn paint(page: Self::Answer<'_>, _: Window) -> impl Serialize {
                page
            }
        }
    )*};
}

offer! {
    Instructions as "disassemble_gpu_code": "Disassembles the NVIDIA (SASS) or AMD machine code of kernels and device \
        functions, as cuobjdump and llvm-objdump do. Name a kernel and a target in `filters`, as a library has millions \
        of instructions.";
    Grep as "search_gpu_code": "Lists the kernels and device functions whose SASS, AMDGPU or PTX instructions match a \
        regular expression, each with its count, or with `lines` those instructions.";
    KernelUses as "list_gpu_kernel_uses": "Says what the instructions of each kernel use: tensor cores by generation \
        and type, TMA and async copies, FP64, atomics, the width of global loads, calls, and local memory inside and \
        outside loops. The counts are static.";
    Explained as "explain_gpu_instructions": "Gives each instruction of a kernel with its block, loop depth, live \
        registers, and source line with inlining. NVIDIA machine code is read where no PTX matches, or if \
        `filters.kinds` has \"cubin\".";
    Peaks as "find_gpu_register_peaks": "Finds the instruction of each kernel at which most registers are live, and \
        says which instructions wrote them.";
    Graphs as "graph_gpu_control_flow": "Gives the basic blocks of each kernel with their loop depths, and the edges \
        between them.";
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompareKernel {
    /// The path of a binary, a package or a folder.
    old: PathBuf,
    /// The path of what it is compared with. Without it, both kernels are in `old`.
    new: Option<PathBuf>,
    /// The kernel's whole name. `*` is a wildcard, and the first match is taken.
    name: String,
    /// That of the old kernel and that of the new one. Without them, the target for which the kernel changed most.
    targets: Option<[String; 2]>,
    /// Take instructions that differ only in the numbers of their registers as equal.
    #[serde(default)]
    ignore_registers: bool,
}

impl Tool for CompareKernel {
    const NAME: &str = "diff_gpu_kernel";
    const DESCRIPTION: &str = "Aligns the instructions of one kernel in two builds or for two targets, and gives the \
        change in its instruction mix.";
    type Arguments = (Fields<Paging>, Fields<Self>);

    fn call((Fields(paging), Fields(asked)): Self::Arguments, workbench: &Workbench) -> Reply {
        let (Self { old, new, name, targets, ignore_registers }, lines) = (asked, paging.window()?.within(usize::MAX));
        let across =
            targets.map(|[before, after]| AcrossTargets { name: name.clone(), targets: Sides { before, after } });
        let options = across.as_ref().map_or_else(|| Changes.needs(), Question::needs)?;
        let paths: Vec<PathBuf> = [&old].into_iter().chain(&new).cloned().collect();
        let mut files = workbench.read(&paths, |reader| match new {
            Some(new) => reader.open_pair(old, new, options),
            None => reader.open(slice::from_ref(&old), options),
        })?;
        let pair = match across {
            Some(across) => files.ask(across)?.into_iter().next(),
            None => files.ask(Changes)?.rows_called(&name).first().copied().map(Pair::Row),
        };
        let pair = pair
            .ok_or_else(|| Error::bad_option("name", "no kernel of that name changed, or is there for both targets"))?;
        let numbering = if ignore_registers { Numbering::Ignored } else { Numbering::Counts };
        reply(files.ask(DiffLines { pair, numbering, lines })?)
    }
}
