//! Parts that several tabs share.

mod data_table;
pub mod detail;
mod export_button;
mod hex_view;
mod message;
mod scroll_geometry;
mod virtual_list;

pub use data_table::DataTable;
pub use export_button::{AbortOnDrop, ExportButton};
pub use hex_view::LocationLink;
pub use message::Message;
pub use virtual_list::{FIRST_ROWS, VirtualList};
