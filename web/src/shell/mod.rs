//! The frame around the tabs.

mod failure;
mod file_input;
mod focus;
pub mod folders;
mod header;
mod offline;
mod page_state;
mod shortcuts;
mod tab_bar;
mod theme;
mod welcome;
mod workspace;

pub use failure::Failure;
pub use file_input::DropTarget;
pub use header::Header;
pub use offline::BlankPage;
pub use page_state::PageState;
pub use shortcuts::Shortcuts;
pub use welcome::Welcome;
pub use workspace::Workspace;
