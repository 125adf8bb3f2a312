//! Expands the alternatives in a template.

use anyhow::{Context, Result};
use fastrand::Rng;

/// Every text that `template` stands for, in order.
pub fn expand(template: &str, rng: &mut Rng) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    walk("", template, rng, &mut texts)?;
    Ok(texts)
}

fn walk(done: &str, rest: &str, rng: &mut Rng, texts: &mut Vec<String>) -> Result<()> {
    let Some(open) = rest.match_indices('{').map(|(at, _)| at).find(|&at| !rest[at + 1..].starts_with(' ')) else {
        texts.push(format!("{done}{rest}"));
        return Ok(());
    };
    let done = format!("{done}{}", &rest[..open]);
    let rest = &rest[open + 1..];
    let close = outside_braces(rest, '}').next().context("a brace is never closed")?;
    let (group, tail) = (&rest[..close], &rest[close + 1..]);

    let sampled = group.starts_with('?');
    let group = &group[usize::from(sampled)..];
    let (name, group) = match group.as_bytes() {
        [b'A'..=b'Z', b'=', ..] => (Some(&group[..1]), &group[2..]),
        _ => (None, group),
    };
    let mut choices = split(group, ',');
    if sampled {
        choices = vec![choices[rng.u32(..choices.len() as u32) as usize]];
    }
    for choice in choices {
        let rest = match name {
            Some(name) => bind(name, choice, tail),
            None => format!("{choice}{tail}"),
        };
        walk(&done, &rest, rng, texts)?;
    }
    Ok(())
}

/// The first field of `choice`, followed by `tail` with the fields put in for `$name`, `$name1` and so on.
fn bind(name: &str, choice: &str, tail: &str) -> String {
    let fields = split(choice, '|');
    let mut tail = tail.to_owned();
    for (index, field) in fields.iter().enumerate().skip(1) {
        tail = tail.replace(&format!("${name}{index}"), field);
    }
    format!("{}{}", fields[0], tail.replace(&format!("${name}"), fields[0]))
}

/// Splits at each `separator` that no space follows, which leaves the commas between operands alone.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for at in outside_braces(text, separator).filter(|&at| !text[at + 1..].starts_with(' ')) {
        parts.push(&text[start..at]);
        start = at + 1;
    }
    parts.push(&text[start..]);
    parts
}

fn outside_braces(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(at, letter)| {
        let found = depth == 0 && letter == wanted;
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        found.then_some(at)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(template: &str) -> Vec<String> {
        expand(template, &mut Rng::with_seed(1)).unwrap()
    }

    #[test]
    fn groups_multiply_and_nest() {
        assert_eq!(all("a{,.b{1,2}}.{c,d}"), ["a.c", "a.d", "a.b1.c", "a.b1.d", "a.b2.c", "a.b2.d"]);
    }

    #[test]
    fn a_space_keeps_braces_and_commas_for_ptx() {
        assert_eq!(
            all("mov { a, {b,c} }{,, d}"),
            ["mov { a, b }", "mov { a, b }, d", "mov { a, c }", "mov { a, c }, d"]
        );
    }

    #[test]
    fn a_named_group_repeats_its_fields() {
        assert_eq!(all("ld{V=.v2|2,.v4|4} $V1 $V"), ["ld.v2 2 .v2", "ld.v4 4 .v4"]);
    }

    #[test]
    fn a_sampled_group_gives_one_choice() {
        assert!(matches!(&all("{?T=a,b}$T")[..], [text] if text == "aa" || text == "bb"));
    }

    #[test]
    fn an_open_brace_is_an_error() {
        assert!(expand("a{b,c", &mut Rng::with_seed(1)).is_err());
    }
}
