//! Which parts of a name tell it from its neighbours, so that whoever lacks room can leave out the others.

use core::ops::Range;

use super::ordering::shared_start;
use super::prelude::*;

/// How far a word is followed from where two names part, each way.
const LONGEST_HALF_WORD: usize = 8;
/// An ellipsis would save nothing of this many bytes.
const SHORTEST_ELISION: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NamePiece<'a> {
    pub text: &'a str,
    pub is_telling: bool,
}

/// Each name in pieces. The telling ones are the words at which it first differs from some other name.
pub fn name_pieces<'a>(names: &[&'a str]) -> Vec<Vec<NamePiece<'a>>> {
    let mut order = Vec::from_iter(0..names.len());
    order.order_by(|&index| names[index]);
    let (mut forks, mut groups) = (vec![Vec::new(); names.len()], vec![&order[..]]);
    while let Some(group) = groups.pop() {
        let &[first, .., last] = group else { continue };
        let fork = shared_start(names[first].as_bytes(), names[last].as_bytes());
        if fork < names[last].len() {
            group.iter().for_each(|&index| forks[index].push(fork));
            groups.extend(group.chunk_by(|&a, &b| names[a].as_bytes().get(fork) == names[b].as_bytes().get(fork)));
        }
    }
    names.iter().zip(forks).map(|(name, forks)| pieces(name, &forks)).collect()
}

fn pieces<'a>(name: &'a str, forks: &[usize]) -> Vec<NamePiece<'a>> {
    let mut telling: Vec<Range<usize>> = Vec::new();
    let words = forks.iter().filter(|&&fork| fork < name.len()).map(|&fork| word_around(name, fork));
    // A name's start is the last to go anyway.
    for word in words.filter(|word| word.start > 0) {
        match telling.last_mut() {
            Some(last) if word.start < last.end + SHORTEST_ELISION => last.end = word.end.max(last.end),
            _ => telling.push(if word.start < SHORTEST_ELISION { 0..word.end } else { word }),
        }
    }
    let (mut pieces, mut from) = (Vec::new(), 0);
    for word in telling {
        pieces.extend([(from..word.start, false), (word.clone(), true)]);
        from = word.end;
    }
    pieces.push((from..name.len(), false));
    pieces.retain(|(range, _)| !range.is_empty());
    pieces.into_iter().map(|(range, is_telling)| NamePiece { text: &name[range], is_telling }).collect()
}

/// A run of digits, or of letters with capitals only in front.
fn word_around(name: &str, at: usize) -> Range<usize> {
    let joins = |at: &usize| match name.as_bytes().get(at.wrapping_sub(1)..=*at) {
        Some([b'0'..=b'9', b'0'..=b'9']) | Some([b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z']) => true,
        Some(pair) => pair.iter().all(u8::is_ascii_uppercase),
        None => false,
    };
    let before = (0..=at).rev().take(LONGEST_HALF_WORD).take_while(joins).count();
    let after = (at + 1..).take(LONGEST_HALF_WORD).take_while(joins).count();
    name.floor_char_boundary(at - before)..name.ceil_char_boundary(at + 1 + after)
}

#[cfg(test)]
mod tests {
    use crate::base::prelude::*;

    fn shortest<const N: usize>(names: [&str; N]) -> Vec<String> {
        let shown = |piece: &super::NamePiece<'_>| String::from(if piece.is_telling { piece.text } else { "…" });
        super::name_pieces(&names).iter().map(|pieces| pieces.iter().map(shown).collect()).collect()
    }

    #[test]
    fn what_is_left_of_names_still_differs() {
        let names = [
            "kOptimizer32bit1State<half, 1>",
            "kOptimizer32bit1State<half, 2>",
            "kOptimizer32bit1State<float, 1>",
            "kOptimizer32bit2State<half, 1>",
        ];
        assert_eq!(shortest(names), ["…1…half, 1…", "…1…half, 2…", "…1…float…", "…2…"]);
        assert_eq!(shortest(["lib/bnb_cuda118.so", "lib/bnb_cuda120.so"]), ["…118…", "…120…"]);
    }

    #[test]
    fn equal_names_a_name_inside_another_and_letters_of_several_bytes() {
        assert_eq!(shortest(["same", "same"]), ["…", "…"]);
        assert_eq!(shortest(["gemm", "gemm_split"]), ["…", "…_…"]);
        assert_eq!(shortest(["straße_é", "straße_è"]), ["…é", "…è"]);
    }
}
