//! Compares `fatlens disasm` with llvm-objdump, instruction by instruction.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use rayon::prelude::*;

use super::agreement::Agreement;
use super::model::Kind;
use super::process::output_of;
use super::vendor::Image;

/// What the room between functions is filled with: `s_nop 0`, `s_code_end` or zeros.
const PADDING: [&str; 3] = ["BF800000", "BF9F0000", "00000000"];

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub function: &'a str,
    /// `file:line`, in a listing made with `-l`.
    pub source: Option<&'a str>,
    pub address: &'a str,
    pub text: &'a str,
    bytes: &'a str,
}

impl Line<'_> {
    pub fn is_padding(&self) -> bool {
        PADDING.contains(&self.bytes)
    }

    fn is_refused(&self) -> bool {
        self.text.starts_with(".long") || self.text.contains("/*Invalid")
    }

    /// On gfx125x, a comment such as ` /*v256*/` gives a register's full number.
    fn has_text(&self, text: &str) -> bool {
        let pieces = self.text.split(" /*v").map(|piece| piece.split_once("*/").map_or(piece, |(_, rest)| rest));
        self.text == text || pieces.collect::<String>() == text
    }
}

pub fn compare(fatlens: &Path, images: &[Image]) -> Result<Agreement> {
    let distinct: HashMap<_, _> =
        images.iter().filter(|image| image.kind == Kind::Amdgpu).map(|image| (&image.digest, image)).collect();
    distinct
        .into_par_iter()
        .map(|(_, image)| of_image(fatlens, image))
        .try_reduce(Agreement::default, |a, b| Ok(a.and(b)))
}

/// Both tools lay a line out alike.
pub fn lines(listing: &str) -> impl Iterator<Item = Line<'_>> {
    let (mut function, mut source) = ("", None);
    listing.lines().filter_map(move |line| {
        function = line.strip_suffix(">:").and_then(|rest| rest.split_once(" <")).map_or(function, |(_, name)| name);
        source = line.strip_prefix("; ").filter(|rest| !rest.ends_with("():")).or(source);
        let (text, comment) = line.strip_prefix('\t')?.split_once("// ")?;
        let (address, bytes) = comment.split_once(": ")?;
        Some(Line { function, source, address, text: text.trim_end(), bytes: bytes.trim_end() })
    })
}

fn of_image(fatlens: &Path, image: &Image) -> Result<Agreement> {
    let ours = output_of(Command::new(fatlens).args(["disasm", "--jobs=1"]).arg(&image.path))?;
    // LLVM does not read the wave size from the file.
    let waves =
        output_of(Command::new(fatlens).args(["kernels", "--csv", "--fields=wavefront_size"]).arg(&image.path))?;
    let wave64 = (waves.lines().nth(1) == Some("64")).then_some("--mattr=+wavefrontsize64");
    let listing = |option: Option<&str>| {
        output_of(Command::new("llvm-objdump-22").arg("-d").args(wave64).args(option).arg(&image.path))
    };
    let usual = listing(None)?;
    let mut theirs: Vec<Line<'_>> = lines(&usual).collect();
    // It reads some 16-bit instructions of gfx12 only on request, and without that loses its step at their literals.
    let true16 =
        if theirs.iter().any(Line::is_refused) { listing(Some("--mattr=+real-true16"))? } else { String::new() };
    if !true16.is_empty() {
        let read: HashMap<_, _> =
            theirs.iter().filter(|one| !one.is_refused()).map(|&one| (one.address, one)).collect();
        theirs = lines(&true16).map(|line| read.get(line.address).copied().unwrap_or(line)).collect();
    }

    let (mut ours, mut agreement) = (lines(&ours).peekable(), Agreement::default());
    let place = |address: &str| format!("{}, image {:.12} at {address}", image.origin.display(), image.digest);
    for line in theirs {
        while let Some(extra) = ours.next_if(|own| own.address < line.address) {
            agreement.differ(place(extra.address), extra.text, "");
        }
        match ours.next_if(|own| own.address == line.address) {
            Some(own) if line.has_text(own.text) => agreement.equal += 1,
            Some(own) if own.text.starts_with(".unknown") => agreement.unknown += 1,
            Some(own) => agreement.differ(place(line.address), own.text, line.text),
            None if line.is_padding() => {}
            None => agreement.differ(place(line.address), "", line.text),
        }
    }
    ours.for_each(|extra| agreement.differ(place(extra.address), extra.text, ""));
    Ok(agreement)
}
