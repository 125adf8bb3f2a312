//! `generate-inputs WHAT COUNT FILE` writes a valid input with that many of one thing.
//! `generate-inputs bombs BYTES FOLDER` writes each bomb.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../command/build/mod.rs"]
mod build;

use std::path::Path;
use std::{env, fs};

use anyhow::{Result, bail};

use crate::build::bombs::BOMBS;
use crate::build::cubin::Cubin;
use crate::build::elf::{Elf, PROGBITS, Section, Symbol, SymbolKind};
use crate::build::fatbin::{Entry, fatbin};
use crate::build::ptx::Ptx;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [what, count, file] = arguments.as_slice() else { bail!("give what to multiply, a count and a file") };
    let count = count.parse()?;
    let bytes = match what.as_str() {
        "units" => {
            let unit = fatbin(&[Entry::cubin(90, Cubin::default().bytes())]);
            Elf::host([Section::new(".nv_fatbin", PROGBITS, unit.repeat(count))]).bytes()
        }
        "bombs" => {
            return Ok(BOMBS
                .iter()
                .try_for_each(|bomb| fs::write(Path::new(file).join(bomb.name), (bomb.build)(count)))?);
        }
        "kernels" => cubin_with_kernels(count),
        "sections" => Cubin { filler_sections: count, ..Cubin::default() }.bytes(),
        "ptx-lines" => {
            let body = format!(".reg .b32 %r<4>;\n{}", "add.s32 %r1, %r2, %r3;\n".repeat(count));
            Ptx { body: &body, ..Ptx::default() }.text().into_bytes()
        }
        _ => bail!("cannot multiply {what}"),
    };
    Ok(fs::write(file, bytes)?)
}

/// Each kernel is a copy of the builder's one, with a symbol and sections of its own.
fn cubin_with_kernels(count: usize) -> Vec<u8> {
    const STO_CUDA_ENTRY: u8 = 0x10;
    let mut one = Cubin::default().elf();
    let [code, records, module] = [".text.kernel", ".nv.info.kernel", ".nv.info"].map(|name| one.section(name).clone());
    let mut elf = Elf { sections: Vec::new(), ..one };
    let name = |number| format!("kernel{number}");
    let symbol = |number| {
        let (kind, size) = (SymbolKind::Function, code.data.len() as u64);
        Symbol { name: name(number), kind, other: STO_CUDA_ENTRY, section: number, value: 0, size }
    };
    // Kernel N has symbol N and section N.
    let numbers = 1..=count as u32;
    for number in numbers.clone() {
        elf.add(Section { name: format!(".text.{}", name(number)), info: number, ..code.clone() });
    }
    let link = elf.add_symbols(&numbers.clone().map(symbol).collect::<Vec<_>>());
    elf.sections[..count].iter_mut().for_each(|section| section.link = link);
    let mut data = Vec::new();
    for number in numbers {
        elf.add(Section { name: format!(".nv.info.{}", name(number)), link, info: number, ..records.clone() });
        // Each record of the module has a header, a symbol and a value.
        for record in module.data.chunks(12) {
            data.extend([&record[..4], &number.to_le_bytes(), &record[8..]].concat());
        }
    }
    elf.add(Section { link, data, ..module });
    elf.bytes()
}
