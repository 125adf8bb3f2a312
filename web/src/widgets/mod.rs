//! Parts that several tabs share.

mod column_widths;
mod data_table;
pub mod detail;
mod elided;
mod export_button;
mod hex_view;
mod measure;
mod menu;
mod message;
mod plain_table;
mod scroll_geometry;
mod side_by_side;
mod survey_bar;
mod virtual_list;

pub use data_table::DataTable;
pub use elided::elided;
pub use export_button::ExportButton;
pub use hex_view::LocationLink;
pub use menu::Menu;
pub use message::Message;
pub use plain_table::PlainTable;
pub use side_by_side::SideBySide;
pub use survey_bar::SurveyBar;
pub use virtual_list::{FIRST_ROWS, VirtualList};
