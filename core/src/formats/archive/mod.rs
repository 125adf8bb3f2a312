//! The member lists of archives. Each is read forward, so that a damaged one gives what came before.

pub mod ar;
pub(super) mod cpio;
pub(super) mod rpm;
pub(super) mod tar;
pub mod zip;

use crate::base::fault::Fault;
use crate::base::location::Span;
use crate::base::prelude::*;
use crate::source::codec::Codec;

pub struct Member {
    /// Empty for a package's one payload, which has no name.
    pub path: String,
    pub header: Span,
    pub stored: Span,
    pub codec: Codec,
    pub decoded_size: u64,
    /// Why it cannot be read.
    pub fault: Option<Fault>,
    pub link: Option<FileLink>,
}

/// A member that has no bytes of its own.
pub enum FileLink {
    Symbolic,
    /// To the member with this path.
    Hard(String),
}

impl Member {
    fn plain(path: &[u8], header: Span, stored: Span) -> Self {
        Self {
            path: path_text(path),
            header,
            stored,
            codec: Codec::Plain,
            decoded_size: stored.size,
            fault: None,
            link: None,
        }
    }
}

fn path_text(path: &[u8]) -> String {
    String::from_utf8_lossy(path).trim_start_matches("./").to_owned()
}

/// Members in file order. A fault among them says that the list is not whole.
pub type Members<'a> = Box<dyn Iterator<Item = Result<Member, Fault>> + 'a>;

/// Calls `next` until it gives no member, or a fault.
fn until_fault<'a>(mut next: impl FnMut() -> Result<Option<Member>, Fault> + 'a) -> Members<'a> {
    let mut has_failed = false;
    Box::new(core::iter::from_fn(move || {
        let member = (!has_failed).then(&mut next)?.transpose()?;
        has_failed = member.is_err();
        Some(member)
    }))
}

/// A number that a header holds as text.
fn number(field: &[u8], radix: u32) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(crate::source::until_nul(field)).ok()?.trim(), radix).ok()
}
