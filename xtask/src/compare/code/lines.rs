//! Source lines, beside `nvdisasm -gi` and `llvm-objdump -l`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;

use super::{Agreement, Said, Tools, output_of};
use crate::compare::amdgpu;

#[derive(Deserialize)]
pub struct Source {
    file: String,
    line: u32,
    #[serde(default)]
    inlined_at: Vec<Source>,
}

impl Source {
    fn label(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }
}

#[derive(PartialEq, Debug)]
enum Origin {
    /// A line, and each call that it is inlined at, from the innermost out.
    Whole(Vec<String>),
    /// nvdisasm says nothing new while the line stays the same, though the calls may change.
    Line(String),
}

pub fn of_cubin(tools: &Tools<'_>, cubin: &Path) -> Result<Agreement> {
    let (mut theirs, mut chain, mut innermost) = (Said::new(), Vec::new(), None);
    tools.nvdisasm(cubin, &["-gi"], |line, function, address| {
        if let Some((file, rest)) = line.strip_prefix("//## File \"").and_then(|rest| rest.split_once("\", line ")) {
            chain.push(format!("{file}:{}", rest.split(' ').next().unwrap_or_default()));
        } else if line.starts_with(".section") {
            (chain, innermost) = (Vec::new(), None);
        } else if let Some(address) = address {
            innermost = chain.first().cloned().or(innermost.take());
            let whole = (!chain.is_empty()).then(|| Origin::Whole(std::mem::take(&mut chain)));
            let origin = whole.or(innermost.clone().map(Origin::Line));
            theirs.extend(origin.map(|origin| ((function.into(), address.into()), origin)));
        }
    })?;
    tools.compare(cubin, theirs, |row, theirs| {
        let source = row.source?;
        Some(match theirs {
            Origin::Whole(_) => {
                Origin::Whole([&source].into_iter().chain(&source.inlined_at).map(Source::label).collect())
            }
            Origin::Line(_) => Origin::Line(source.label()),
        })
    })
}

pub fn of_code_object(tools: &Tools<'_>, code_object: &Path) -> Result<Agreement> {
    let listing = output_of(Command::new("llvm-objdump-22").args(["-d", "-l"]).arg(code_object))?;
    let lines: Vec<_> = amdgpu::lines(&listing).filter(|line| !line.is_padding()).collect();
    // Code that the compiler gave line 0 comes from no line. llvm-objdump leaves it under the heading before it.
    let addresses = tempfile::NamedTempFile::new()?;
    fs::write(&addresses, lines.iter().map(|line| format!("0x{}\n", line.address)).collect::<String>())?;
    let exact = output_of(Command::new("llvm-addr2line-22").arg("-e").arg(code_object).stdin(addresses.reopen()?))?;
    let said = |(line, exact): (&amdgpu::Line<'_>, &str)| {
        ((line.function.into(), line.address.into()), line.source.filter(|_| !exact.ends_with(":0")).map(String::from))
    };
    let theirs = lines.iter().zip(exact.lines()).map(said).collect();
    tools.compare(code_object, theirs, |row, _| Some(row.source.as_ref().map(Source::label)))
}
