//! The rows of `nvidia-smi --query-gpu=... --format=csv`, whatever their columns. A name alone is such a row.

use super::{Sighting, is_number, leading_version};
use crate::analysis::cards::Card;
use crate::base::prelude::*;

/// How NVIDIA's drivers start a name.
const NAME_STARTS: [&str; 7] = ["NVIDIA", "Tesla", "Quadro", "GeForce", "GRID", "TITAN", "Graphics Device"];
const COLUMNS: [&str; 5] = ["name", "gpu_name", "compute_cap", "driver_version", "index"];
const SETTINGS: [&str; 5] = ["Enabled", "Disabled", "Default", "Active", "Not Active"];

#[derive(Clone, Copy)]
enum Field<'a> {
    Name(&'a str),
    Capability(&'a str),
    Driver(&'a str),
}

pub fn gpus(text: &str) -> Vec<Sighting> {
    let mut gpus = Vec::new();
    for line in lines(text) {
        let (mut names, mut capabilities) = (Vec::new(), Vec::new());
        for field in fields(line) {
            match field {
                Field::Name(name) => names.push(name),
                Field::Capability(capability) => capabilities.push(capability),
                Field::Driver(_) => {}
            }
        }
        if names.is_empty() {
            names.clone_from(&capabilities);
        }
        // Rows that ran together can be paired again only if each has both.
        let capability = |index: usize| capabilities.get(index).copied().filter(|_| capabilities.len() == names.len());
        gpus.extend(names.iter().enumerate().map(|(index, name)| Sighting::new(name, capability(index))));
    }
    gpus
}

pub fn driver(text: &str) -> Option<String> {
    let has_columns_named = text.contains("name,") || text.contains(", name");
    let version = |field| if let Field::Driver(version) = field { Some(version) } else { None };
    let mut versions = lines(text).flat_map(fields).filter_map(version).filter(|version| !version.ends_with(".00"));
    // A number with one dot may also be watts.
    let is_certain =
        |version: &&str| version.matches('.').count() == 2 || !has_columns_named || text.contains("driver_version");
    versions.find(is_certain).map(String::from)
}

/// Without the command, if that was pasted too.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let output = text.split_once("--format=csv").map_or(text, |(_, rest)| rest);
    let output =
        [",noheader", ",nounits", ",noheader"].iter().fold(output, |rest, option| rest.trim_start_matches(option));
    output.lines().filter(|line| !line.contains("Unable to determine"))
}

fn fields(line: &str) -> Vec<Field<'_>> {
    let pieces: Vec<&str> = line.split(',').flat_map(split_at_names).flat_map(split_versions).collect();
    if let [only] = pieces[..] {
        // A name as a person types it, such as 3090.
        let is_name = !COLUMNS.contains(&only) && !only.starts_with(['$', '[']);
        return version(only).or(is_name.then_some(Field::Name(only))).into_iter().collect();
    }
    let has_name = pieces.iter().any(|piece| NAME_STARTS.iter().any(|start| piece.starts_with(start)));
    let field = |piece| version(piece).or(is_name(piece, has_name).then_some(Field::Name(piece)));
    pieces.into_iter().filter_map(field).collect()
}

fn is_name(piece: &str, row_has_name: bool) -> bool {
    let is_column = COLUMNS.contains(&piece)
        || (piece.starts_with(|c: char| c.is_ascii_lowercase()) && !piece.contains(char::is_numeric));
    let is_power_state = row_has_name && piece.strip_prefix('P').is_some_and(is_number);
    if piece.starts_with(|c: char| c.is_ascii_alphabetic()) {
        !is_column
            && !is_power_state
            && !piece.starts_with("GPU-")
            && !piece.starts_with("N/A")
            && !SETTINGS.contains(&piece)
    } else {
        !row_has_name
            && !is_number(piece)
            && piece.len() < 16
            && !piece.contains([':', '[', '%', '.'])
            && !piece.ends_with("iB")
            && Card::parse(piece).is_ok()
    }
}

fn version(piece: &str) -> Option<Field<'_>> {
    let lengths: Vec<usize> = piece.split('.').map(str::len).collect();
    match lengths[..] {
        _ if leading_version(piece) != piece => None,
        [1 | 2, 1] => Some(Field::Capability(piece)),
        [3, 1..=3] | [3, 1..=3, 1..=3] => Some(Field::Driver(piece)),
        _ => None,
    }
}

/// Breaks before each name, except within one, as in `NVIDIA GeForce GTX TITAN X`.
fn split_at_names(field: &str) -> Vec<&str> {
    let mut starts: Vec<usize> =
        NAME_STARTS.iter().flat_map(|start| field.match_indices(start)).map(|(at, _)| at).collect();
    starts.order();
    let (mut pieces, mut from) = (Vec::new(), 0);
    for at in starts {
        let before = field[from..at].trim_end();
        // A maker's name, as in `MSI GeForce`, but not the last column of the row before.
        let word = before.trim_start();
        let is_maker = word.len() < 12
            && word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && word.contains(|c: char| c.is_ascii_uppercase())
            && !SETTINGS.contains(&word);
        let is_inside = ["NVIDIA", "nvidia", "GTX", "GeForce", "Corporation"].iter().any(|word| before.ends_with(word));
        if !is_maker && !is_inside && !field[..at].ends_with(['[', '-', '(']) {
            pieces.push(&field[from..at]);
            from = at;
        }
    }
    pieces.push(&field[from..]);
    pieces
}

/// Parts a version from the next row's first field, or from the last field of the row before.
fn split_versions(piece: &str) -> Vec<&str> {
    let piece = piece.trim();
    let (first, last) = (leading_version(piece), piece.rsplit(' ').next().unwrap_or_default());
    let before_last = piece[..piece.len() - last.len()].trim_end();
    let is_spelled_out =
        ["sm", "cc", "compute", "capability"].iter().any(|word| before_last.to_ascii_lowercase().ends_with(word));
    let parts = match piece[first.len()..].trim_start() {
        "W" => Vec::new(),
        rest if version(first).is_some() && !["a", "f"].contains(&rest) => vec![first, rest],
        _ if version(last).is_some() && !is_spelled_out => vec![before_last, last],
        _ => vec![piece],
    };
    parts.into_iter().filter(|part| !part.is_empty()).collect()
}
