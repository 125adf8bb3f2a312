//! Gathers instances into the kernels of a PTX module.

use crate::operand::{self, CONSTANT_BYTES, PARAMETER_BYTES, Pool};
use crate::template::{File, Instance, Operands};
use anyhow::{Context, Result};
use std::collections::HashMap;

/// Kernels end when they have this many words to load, in turn. All are live at once, so registers reach high numbers.
const WORDS: [u32; 4] = [200, 60, 130, 90];
const MOST_INSTANCES: usize = 64;
/// How many uniform values kernels keep live throughout, in turn. They push the others into high uniform registers,
/// and ptxas uses those registers at all only in a kernel that has enough work for them.
const BALLAST: [u32; 5] = [0, 40, 0, 0, 20];

const PROLOGUE: &str = ".reg .pred p<4>; .reg .b16 h<4>, thread16; .reg .b32 r<8>, thread, block32, table32; \
    .reg .b64 d<4>, input, output, block64; \
    mov.u32 thread, %tid.x; cvt.u16.u32 thread16, thread; mov.u32 block32, %ctaid.x; cvt.u64.u32 block64, block32; \
    mov.u32 table32, table; ld.param.u64 input, [source]; ld.param.u64 output, [destination]; \
    mad.wide.u32 input, thread, 1024, input; mad.wide.u32 output, thread, 4096, output;";

pub struct Module {
    pub lines: Vec<String>,
    /// The index of the instance on each line that holds one, by the line's number.
    pub instances: HashMap<usize, usize>,
}

impl Module {
    pub fn new(header: &str, file: &File, instances: &[Instance]) -> Result<Self> {
        let mut lines: Vec<String> = header.lines().map(str::to_owned).collect();
        lines.push(format!(".const .align 16 .b8 table[{CONSTANT_BYTES}];"));
        lines.extend(file.declarations.iter().cloned());
        let mut module = Self { lines, instances: HashMap::new() };
        let (mut next, mut kernel) = (0, 0);
        while next < instances.len() {
            next += module.add_kernel(kernel, file, &instances[next..], next)?;
            kernel += 1;
        }
        Ok(module)
    }

    /// Adds a kernel of the first few `instances`, which are numbered from `first`, and returns how many it took.
    fn add_kernel(&mut self, number: usize, file: &File, instances: &[Instance], first: usize) -> Result<usize> {
        let section = &file.sections[instances[0].section];
        let most = if section.alone { 1 } else { MOST_INSTANCES };
        let mut pool = Pool::default();
        let mut body = Vec::new();
        for instance in instances.iter().take(most).take_while(|other| other.section == instances[0].section) {
            let mut grown = pool;
            let line = operand::render(instance, &mut grown).with_context(|| format!("line {}", instance.line))?;
            if !body.is_empty() && grown.words + grown.unset > WORDS[number % WORDS.len()] {
                break;
            }
            pool = grown;
            body.push(line);
        }

        self.lines.push(format!(
            ".visible .entry k{number}(.param .u64 source, .param .u64 destination, \
             .param .align 16 .b8 parameters[{PARAMETER_BYTES}]){} {{",
            section.attributes
        ));
        self.lines.push(format!("{PROLOGUE} .reg .b32 w<{}>;", pool.words + 4));
        for word in (0..pool.words).step_by(4) {
            let words = [0, 1, 2, 3].map(|index| format!("w{}", word + index)).join(", ");
            self.lines.push(format!("ld.global.v4.b32 {{{words}}}, [input+{}];", 4 * word));
        }
        let ballast = match section.operands {
            Operands::Varied if body.len() >= 8 => BALLAST[number % BALLAST.len()],
            Operands::Uniform if body.len() >= 8 => BALLAST[number % BALLAST.len()].max(20),
            _ => 0,
        };
        self.lines.push(format!(".reg .b32 u<{}>; mov.b32 u0, block32;", ballast + 1));
        self.lines.extend((0..ballast).map(|index| format!("mad.lo.u32 u{}, u{index}, u{index}, block32;", index + 1)));
        self.use_ballast(ballast);
        let count = body.len();
        for (index, line) in body.into_iter().enumerate() {
            self.lines.push(line);
            self.instances.insert(self.lines.len(), first + index);
        }
        self.use_ballast(ballast);
        self.lines.push("ret; }".to_owned());
        Ok(count)
    }

    /// Volatile accesses hold these uses in their place.
    fn use_ballast(&mut self, count: u32) {
        if count > 0 {
            self.lines.push("ld.volatile.global.b32 r7, [output];".to_owned());
            self.lines.extend((1..=count).map(|index| format!("mad.lo.u32 r7, r7, u{index}, thread;")));
            self.lines.push("st.volatile.global.b32 [output], r7;".to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_lead_back_to_instances_and_sections_share_no_kernel() {
        let file = File::parse("[70..]\n{a,b};\n[70.. alone]\n{c,d};").unwrap();
        let instances = file.instances(70).unwrap();
        let module = Module::new(".version 8.0\n.target sm_70", &file, &instances).unwrap();
        assert_eq!(module.lines.iter().filter(|line| line.contains(".entry")).count(), 3);
        assert_eq!(module.instances.len(), 4);
        for (line, &index) in &module.instances {
            assert!(module.lines[line - 1].contains(&format!(" {}", instances[index].text)));
        }
    }
}
