//! Numbers, lists and paths as people read them.

use core::fmt::Display;

use crate::base::prelude::*;

/// `1,616`.
pub fn grouped(number: u64) -> String {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number);
    let mut text = String::with_capacity(digits.len() * 4 / 3);
    for (at, digit) in digits.char_indices() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 kernel`, `1,616 kernels`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `512 B`, `26.5 MB`, in powers of 1,000.
pub fn readable_bytes(bytes: u64) -> String {
    let units = [(1_000_000_000_000, "TB"), (1_000_000_000, "GB"), (1_000_000, "MB"), (1_000, "kB")];
    match units.into_iter().find(|(unit, _)| bytes >= unit - unit / 20_000) {
        Some((unit, name)) => {
            let tenths = bytes.saturating_add(unit / 20) / (unit / 10);
            format!("{}.{} {name}", tenths / 10, tenths % 10)
        }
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

/// The last step of a path, as Unix or Windows writes it.
pub fn file_name(path: &str) -> &str {
    &path[memchr::memrchr2(b'/', b'\\', path.as_bytes()).map_or(0, |slash| slash + 1)..]
}

/// Text from a file with its control and direction characters spelled out, so that a terminal only shows it.
pub fn inert(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    // Each of those has one of these bytes. With no early exit, that test is vectorised, which pays for long text.
    let may_act = |byte: u8| (byte < b' ') | (byte == 0x7f) | (byte == 0xc2) | (byte == 0x81) | (byte & 0xf8 == 0xa8);
    let is_plain = match text.len() {
        ..32 => text.bytes().all(|byte| matches!(byte, b' '..=b'~')),
        _ => text.bytes().fold(0, |any, byte| any | u8::from(may_act(byte))) == 0,
    };
    if is_plain || !text.contains(acts) {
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
        let acting = ['\0'..='\x1f', '\x7f'..='\u{9f}', '\u{2028}'..='\u{202e}', '\u{2066}'..='\u{2069}'];
        for character in acting.into_iter().flatten() {
            for text in [character.to_string(), format!("{character}{:40}", "")] {
                assert!(inert(&text).starts_with('\\'), "{text:?}");
            }
        }
    }
}
