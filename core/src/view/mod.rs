//! What analyses find, as tables, cells, sentences and JSON. Everything that a front end shows is decided here.

pub mod api;
mod cell;
mod columns;
mod condition;
mod detail;
pub mod diagnosis;
pub mod diff;
mod groups;
mod images;
pub mod json;
mod leads;
mod listed;
pub mod markdown;
mod order;
mod overview;
mod page;
mod query;
mod report;
mod sheet;
mod shipped;
mod table;
pub mod verdicts;

pub use cell::{Cell, Heading, Measure};
pub use condition::Condition;
pub use detail::{Figure, KernelDetail, ObjectDetail};
pub use groups::Grouped;
pub use images::{CodeLink, Disassembly, file_name};
pub use leads::{Lead, LeadTarget};
pub use listed::{Form, Listed};
pub use order::{NameRanks, RowOrder};
pub use overview::{Finding, MemberSummary, Note, Overview, TargetBar, Tone};
pub use page::{Lazy, Page, Window};
pub use query::{Collection, Query, Sort, why_none_match};
pub use report::{kernel_row, report_json};
pub use sheet::{CsvLines, Sheet};
pub use table::{ColumnFacts, Table, TableRow};
