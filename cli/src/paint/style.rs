//! The few colours that the command uses. They are the terminal's own, so they suit a light or a dark one.

use anstyle::{AnsiColor, Style};
use fatlens_core::frontend::{SyntaxKind, Vendor, Verdict, Work};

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

pub fn of_syntax(kind: SyntaxKind) -> Style {
    let colour = match kind {
        SyntaxKind::Plain | SyntaxKind::Number | SyntaxKind::Register => return PLAIN,
        SyntaxKind::Comment | SyntaxKind::Directive => return QUIET,
        SyntaxKind::Opcode(Work::Unknown) => return STRONG.underline(),
        SyntaxKind::Opcode(Work::Scalar) => AnsiColor::Blue,
        SyntaxKind::Opcode(Work::Packed) | SyntaxKind::Special => AnsiColor::Cyan,
        SyntaxKind::Opcode(Work::Tensor) => AnsiColor::Magenta,
        SyntaxKind::Opcode(Work::Global | Work::OtherMemory) => AnsiColor::Red,
        SyntaxKind::Opcode(Work::Local) => AnsiColor::BrightRed,
        SyntaxKind::Opcode(Work::Shared) | SyntaxKind::Text => AnsiColor::Green,
        SyntaxKind::Opcode(Work::Constant) | SyntaxKind::Parameter => AnsiColor::BrightGreen,
        SyntaxKind::Opcode(Work::Sync | Work::Exchange) => AnsiColor::BrightMagenta,
        SyntaxKind::Opcode(Work::Control) | SyntaxKind::Label | SyntaxKind::Function => AnsiColor::Yellow,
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
