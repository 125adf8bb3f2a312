//! What only fatlens's own front ends need. It is no part of the public interface, and changes with them.
//!
//! To read a file, make a [`Session`], pass each of its jobs to [`run`], and give it every [`Outcome`]. An
//! [`Inspector`] around the session answers the questions in [`query`]. The other names are the parts of questions
//! and answers.

pub mod query {
    pub use crate::query::{
        api, check, code, compatibility, descriptors, detail, diff, disasm, doctor, export, functions, gate, grep, hex,
        images, occupancy, ops, ptx_text, rows, size, summary, uses, viewer,
    };
}
pub use crate::query::{AboutKernel, Carrier, Filters, Inspector, Portable, Question, SourceUse, dispatch};

// Reading.
pub use crate::base::digest::Digest;
pub use crate::base::error::{Error, ErrorCode, Need};
pub use crate::base::limits::{Limit, Limits};
pub use crate::discover::thin_members;
pub use crate::discover::{Job, Options, Outcome, Phase, Progress, Scratch, Session, run};
pub use crate::report::saved::{open as open_saved, schema};
pub use crate::report::{Analysis, Report, Selection, Survey};
pub use crate::source::{Input, Inputs, ReadError, Source};

// What a file holds.
pub use crate::base::id::{Id, InputId, KernelId, ObjectId, UnitId};
pub use crate::base::kinds::{Format, Inspection, ObjectKind, UnitKind};
pub use crate::base::location::{Location, Span};
pub use crate::base::target::{Target, Vendor};
pub use crate::report::rows::{KernelRow, ParameterRow};
pub use crate::report::{Completeness, Coverage, Dialect, Entry, KernelRef, Likeness, Name, NamePattern, Object};
pub use crate::vendors::amd::descriptor::{DecodedDescriptor, DescriptorField};

// Code.
pub use crate::code::{
    ArrowPiece, BlockId, Direction, Drawing, Edge, EdgeKind, Fold, FunctionId, Gauge, GraphBlock, Highlight,
    InstructionFacts, Joint, KindTotal, Language, Link, Listing, Live, LiveValue, Loop, MachineFunction, Mark, MixRow,
    Numbering, OpcodeCount, Operation, OperationFilter, OperationKind, Operations, Origin, OutlineEntry, Point,
    Pressure, Register, RegisterRef, Related, Row, SearchHit, Segment, SourceLine, SourcePosition, StateSpace,
    SyntaxKind, TraceStep, View, Work,
};

// Analyses.
pub use crate::analysis::cards::{Card, Gpu, UnknownCard};
pub use crate::analysis::compatibility::{Driver, Requirement, Verdict};
pub use crate::analysis::diff::{
    Change, DiffScope, DiffSummary, DiffVerdict, Regression, SideBySide, SideBySideRow, SideLine, Sides, Trend,
};
pub use crate::analysis::environment::Package;
pub use crate::analysis::gate::{Baseline, Rules};
pub use crate::analysis::machine::{JetsonFiles, KfdNode, Machine};
pub use crate::analysis::occupancy::{CurvePoint, LARGEST_BLOCK, LaunchChoice, Occupancy, occupancy};
pub use crate::analysis::runtime::{
    ApiCounts, ApiFilter, ApiGroup, ApiRow, ApiUsage, HostBinary, TextFile, is_api_header, is_dropped_header,
    is_source_file,
};
pub use crate::analysis::size::{
    Duplicate, Fit, Grouping, Ledger, LedgerRow, Repeated, Savings, SizeMeasure, SizeRow, SizeView, Sizes, Tile, WhatIf,
};

// Views.
pub use crate::base::elision::{NamePiece, name_pieces};
pub use crate::base::words;
pub use crate::report::fitted_names::fitted_names;
pub use crate::view::api::{ApiTableKind, api_sheet, main_api_table};
pub use crate::view::diagnosis::{Diagnosis, GpuSummary, PackageRow};
pub use crate::view::diff::{ChangeRow, ChangesHead, Comparison, DiffCell, DiffQuery};
pub use crate::view::{
    Cell, CodeLink, Collection, Condition, Disassembly, Figure, Finding, Form, Grouped, Heading, KernelDetail, Lazy,
    Lead, LeadTarget, Listed, Measure, MemberSummary, Note, ObjectDetail, Overview, Page, Query, Sheet, Sort, Table,
    TableRow, TargetBar, Tone, Window, json, verdicts,
};
