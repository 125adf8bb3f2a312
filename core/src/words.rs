//! Numbers and lists as people read them.

use core::fmt::Display;

use crate::prelude::*;

/// `1,616`.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 kernel`, `1,616 kernels`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `512 B`, `26.5 MB`, in powers of 1,000.
pub fn readable_bytes(bytes: u64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|(unit, _)| bytes as f64 >= unit * 0.99995) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit),
        None => format!("{bytes} B"),
    }
}

/// `98%`. Never rounds a part to nothing or to all.
pub fn percent(part: u64, whole: u64) -> String {
    match (u128::from(part) * 200 / u128::from(whole.max(1))).div_ceil(2) {
        0 if part > 0 => "under 1%".into(),
        100 if part < whole => "over 99%".into(),
        share => format!("{share}%"),
    }
}

/// `a, b and c`.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Text from a file with its control and direction characters spelled out, so that a terminal only shows it.
pub fn inert(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    // The first test has no early exit, so it is vectorised; nearly all text passes it.
    if text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~')) || !text.contains(acts) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!([0, 999, 1000, 26_005_848].map(grouped), ["0", "999", "1,000", "26,005,848"]);
        assert_eq!([999, 999_990, 26_535_848].map(readable_bytes), ["999 B", "1.0 MB", "26.5 MB"]);
        assert_eq!(
            [0, 1, 976, 999, 1000].map(|part| percent(part, 1000)),
            ["0%", "under 1%", "98%", "over 99%", "100%"]
        );
    }

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(inert("a\x1b[2J\u{9b}\n\u{202e}é"), r"a\u{1b}[2J\u{9b}\n\u{202e}é");
    }
}
