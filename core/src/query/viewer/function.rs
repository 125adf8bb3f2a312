//! What one function does, and what becomes of one register in it.

use super::open;
use crate::base::error::{Error, ErrorCode};
use crate::base::id::ObjectId;
use crate::base::prelude::*;
use crate::base::words::grouped;
use crate::code::{
    Drawing, FunctionId, Graph, Highlight, Loop, MixRow, OperationFilter, Operations, OutlineEntry, Pressure,
    RegisterRef, RegisterUses, Trace,
};
use crate::query::{Question, Subject};
use crate::view::CodeLink;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub module: ObjectId,
    pub function: FunctionId,
}

#[derive(Serialize, Deserialize)]
pub struct FunctionDetail {
    pub entry: OutlineEntry,
    pub mix: Vec<MixRow>,
    pub loops: Vec<Loop>,
    /// For a kernel: itself, and its code for other targets or in another language.
    pub copies: Vec<CodeLink>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OperationsOf {
    pub function: Function,
    pub filter: OperationFilter,
}

/// The uses of a register, and where the value that it has on `line` came from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RegisterAt {
    pub module: ObjectId,
    pub register: RegisterRef,
    pub line: usize,
}

#[derive(Serialize, Deserialize)]
pub struct RegisterDetail {
    pub uses: RegisterUses,
    pub trace: Trace,
}

/// How many of a function's instructions come from a line of the source or of the PTX.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct InstructionsFrom {
    pub function: Function,
    pub source: Highlight,
}

/// The live registers on a line, or else where there are most.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PressureAt {
    pub function: Function,
    pub line: Option<usize>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GraphOf(pub Function);

#[derive(PartialEq, Serialize, Deserialize)]
pub struct DrawnGraph {
    pub graph: Graph,
    pub drawing: Drawing,
}

/// The text of a module, or of one function in it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub module: ObjectId,
    pub function: Option<FunctionId>,
}

impl Question for Function {
    type Answer<'a> = Option<FunctionDetail>;

    fn answer(self, file: Subject<'_>) -> Result<Option<FunctionDetail>, Error> {
        let (report, module) = (file.report, open(file, &self.module)?);
        let entry = module.functions().get(self.function.0).cloned().zip(report.entry(&self.module));
        Ok(entry.map(|(entry, image)| FunctionDetail {
            mix: module.listing.mix(self.function),
            loops: module.listing.loops(self.function),
            copies: CodeLink::to_copies(report, image, &entry.name),
            entry,
        }))
    }
}

impl Question for OperationsOf {
    type Answer<'a> = Operations;

    fn answer(self, file: Subject<'_>) -> Result<Operations, Error> {
        Ok(open(file, &self.function.module)?.listing.operations(self.function.function, &self.filter))
    }
}

impl Question for RegisterAt {
    type Answer<'a> = RegisterDetail;

    fn answer(self, file: Subject<'_>) -> Result<RegisterDetail, Error> {
        let listing = &open(file, &self.module)?.listing;
        Ok(RegisterDetail {
            uses: listing.register_uses(self.register),
            trace: listing.trace(self.register, self.line),
        })
    }
}

impl Question for InstructionsFrom {
    type Answer<'a> = usize;

    fn answer(self, file: Subject<'_>) -> Result<usize, Error> {
        Ok(open(file, &self.function.module)?.listing.lines_from(self.function.function, self.source).len())
    }
}

impl Question for PressureAt {
    type Answer<'a> = Option<Pressure>;

    fn answer(self, file: Subject<'_>) -> Result<Option<Pressure>, Error> {
        Ok(open(file, &self.function.module)?.listing.pressure(self.function.function, self.line))
    }
}

impl Question for GraphOf {
    type Answer<'a> = DrawnGraph;

    fn answer(self, file: Subject<'_>) -> Result<DrawnGraph, Error> {
        let graph = open(file, &self.0.module)?.listing.graph(self.0.function);
        let too_many = || {
            let [count, most] = [graph.blocks.len(), Drawing::MOST_BLOCKS].map(|count| grouped(count as u64));
            Error::new(ErrorCode::Capacity, format!("This function has {count} blocks, and at most {most} are drawn."))
        };
        Ok(DrawnGraph { drawing: Drawing::of(&graph).ok_or_else(too_many)?, graph })
    }
}

impl Question for Text {
    type Answer<'a> = String;

    fn answer(self, file: Subject<'_>) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&open(file, &self.module)?.listing.text(self.function)).into_owned())
    }
}
