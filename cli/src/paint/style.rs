//! The few colours that the command uses. They are the terminal's own, so they suit a light or a dark one.

use anstyle::{AnsiColor, Style};
use fatlens_core::frontend::{Role, Vendor, Verdict, Work};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const WORSE: Style = AnsiColor::Red.on_default();
pub const BETTER: Style = AnsiColor::Green.on_default();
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

pub fn of_role(role: Role) -> Style {
    let colour = match role {
        Role::Plain | Role::Number | Role::Register => return PLAIN,
        Role::Comment | Role::Directive => return QUIET,
        Role::Opcode(Work::Unknown) => return STRONG.underline(),
        Role::Opcode(Work::Scalar) => AnsiColor::Blue,
        Role::Opcode(Work::Packed) | Role::Special => AnsiColor::Cyan,
        Role::Opcode(Work::Tensor) => AnsiColor::Magenta,
        Role::Opcode(Work::Global | Work::OtherMemory) => AnsiColor::Red,
        Role::Opcode(Work::Local) => AnsiColor::BrightRed,
        Role::Opcode(Work::Shared) | Role::Text => AnsiColor::Green,
        Role::Opcode(Work::Constant) | Role::Parameter => AnsiColor::BrightGreen,
        Role::Opcode(Work::Sync) => AnsiColor::BrightMagenta,
        Role::Opcode(Work::Control) | Role::Label | Role::Function => AnsiColor::Yellow,
    };
    colour.on_default()
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Native => AnsiColor::Green.on_default(),
        Verdict::Jit => AnsiColor::Blue.on_default(),
        Verdict::Partial | Verdict::Unknown => CAUTION,
        Verdict::None => ERROR,
    }
}
