//! What one function does, and what becomes of one register in it.

use super::open;
use crate::base::error::Error;
use crate::base::id::ObjectId;
use crate::base::prelude::*;
use crate::code::{
    FunctionId, MixRow, OperationFilter, Operations, OutlineEntry, RegisterRef, RegisterUses, SourceLine, Trace,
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

/// How many of a function's instructions come from a line of the source.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct InstructionsFrom {
    pub function: Function,
    pub source: SourceLine,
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
        let entry = module.functions.get(self.function.0).cloned().zip(report.entry(&self.module));
        Ok(entry.map(|(entry, image)| FunctionDetail {
            mix: module.listing.mix(self.function),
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

impl Question for Text {
    type Answer<'a> = String;

    fn answer(self, file: Subject<'_>) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&open(file, &self.module)?.listing.text(self.function)).into_owned())
    }
}
