//! The few colours that the command uses. They are the terminal's own, so they suit a light or a dark one.

use anstyle::{AnsiColor, Style};
use fatlens_core::frontend::Vendor;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();

pub fn of_vendor(vendor: Vendor) -> Style {
    match vendor {
        Vendor::Nvidia => AnsiColor::Green,
        Vendor::Amd => AnsiColor::Red,
        Vendor::Ascend => AnsiColor::Magenta,
        Vendor::Other => AnsiColor::Blue,
    }
    .on_default()
}
