//! Replaces an instance's placeholders with registers, and adds the code that fills and stores them.

use crate::template::{Instance, Operands};
use crate::value;
use anyhow::{Context, Result, bail};
use fastrand::Rng;

/// The size of the kernels' array of parameters, and of the table in constant memory.
pub const PARAMETER_BYTES: u32 = 2048;
pub const CONSTANT_BYTES: u32 = 49152;

/// Longer vectors are filled and stored only in part: the instruction names them whole all the same.
const LONG_VECTOR: u32 = 16;

/// What a kernel's instances have used of its input and output.
#[derive(Clone, Copy, Default)]
pub struct Pool {
    /// How many of the registers `w0`, `w1`, ... the kernel must load.
    pub words: u32,
    /// How many more are live from the kernel's start, since nothing sets them.
    pub unset: u32,
    stores: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Thread,
    Immediate,
    Zero,
    Parameter,
    Constant,
    Uniform,
}

/// One line of PTX for `instance`, in a scope of its own.
pub fn render(instance: &Instance, pool: &mut Pool) -> Result<String> {
    let mut rng = Rng::with_seed(instance.seed);
    let varied = instance.operands == Operands::Varied;
    let uniform = instance.operands == Operands::Uniform || varied && rng.u8(..5) == 0;
    let single = instance.text.matches(';').count() == 1 && !instance.text.starts_with('@');
    let guarded = instance.operands != Operands::Thread && single && rng.u8(..10) == 0;
    let mut writer = Writer {
        pool,
        rng,
        varied,
        uniform,
        guarded,
        registers: 0,
        result: String::new(),
        before: String::new(),
        after: String::new(),
    };
    let body = writer.body(&instance.text)?;
    Ok(format!("{{ {}{body} {}}}", writer.before, writer.after))
}

struct Writer<'a> {
    pool: &'a mut Pool,
    rng: Rng,
    varied: bool,
    uniform: bool,
    guarded: bool,
    registers: u32,
    /// The latest destination, for `<^>`.
    result: String,
    before: String,
    after: String,
}

impl Writer<'_> {
    fn body(&mut self, text: &str) -> Result<String> {
        let usual = if self.uniform { Origin::Uniform } else { Origin::Thread };
        let mut body = String::new();
        if self.guarded {
            let predicate = self.value("pred", usual);
            body = format!("@{}{predicate} ", self.pick(&["", "!"]));
        }

        // An instruction has room for one source that is not a register.
        let is_source = |part: &&str| part.starts_with(|letter: char| letter.is_ascii_lowercase());
        let sources = text.split('<').skip(1).filter(is_source).count() as u32;
        let special = self.rng.u32(..sources.max(1));
        let mut source = 0;

        let mut parts = text.split('<');
        body.extend(parts.next());
        for part in parts {
            let (placeholder, rest) = part.split_once('>').context("a placeholder is never closed")?;
            let origin = match (self.varied && source == special, self.uniform) {
                (false, _) => usual,
                (true, true) => self.pick(&[Origin::Immediate, Origin::Uniform]),
                (true, false) => self.pick(&[
                    Origin::Immediate,
                    Origin::Immediate,
                    Origin::Parameter,
                    Origin::Constant,
                    Origin::Uniform,
                    Origin::Uniform,
                    Origin::Thread,
                ]),
            };
            source += u32::from(is_source(&part));
            body += &self.placeholder(placeholder, origin).with_context(|| format!("in <{placeholder}>"))?;
            body += rest;
        }
        Ok(body)
    }

    fn placeholder(&mut self, text: &str, origin: Origin) -> Result<String> {
        if text == "^" {
            return Ok(self.result.clone());
        } else if let Some(space) = text.strip_prefix('@') {
            return Ok(self.address(space));
        } else if let Some(range) = text.strip_prefix('#') {
            let (range, step) = range.split_once('*').unwrap_or((range, "1"));
            let (first, last) = range.split_once("..").context("expected a range")?;
            return Ok((self.rng.i64(first.parse::<i64>()?..=last.parse()?) * step.parse::<i64>()?).to_string());
        }

        let (text, forced) = text.split_once(':').unwrap_or((text, ""));
        let (text, count) = text.split_once('*').unwrap_or((text, ""));
        let kind = text.trim_start_matches(['=', '+']);
        let length = match count.split_once('/') {
            Some((count, divisor)) => count.parse::<u32>()? / divisor.parse::<u32>()?,
            None if count.is_empty() => 1,
            None => count.parse()?,
        };
        let origin = match forced {
            "r" | "-" => Origin::Thread,
            "u" => Origin::Uniform,
            "0" => Origin::Zero,
            "" if length > 1 && (self.varied || !self.uniform) => Origin::Thread,
            "" => origin,
            _ => bail!("unknown origin"),
        };
        if length > 1 {
            self.pool.words = self.pool.words.next_multiple_of(length.next_power_of_two().min(4));
        }

        let mut registers = Vec::new();
        for index in 0..length {
            let used = length <= LONG_VECTOR || index < 4;
            self.pool.unset += u32::from(!used && !text.starts_with('='));
            let register = if !used || text.starts_with('=') && !self.guarded {
                self.register(value::bits(kind))
            } else {
                self.value(kind, if text == kind { origin } else { Origin::Thread })
            };
            if text != kind && used {
                self.store(&register, value::bits(kind));
            } else if forced == "-" {
                self.before += &format!("neg.{kind} {register}, {register}; ");
            } else if self.varied && count.is_empty() && forced.is_empty() {
                self.decorate(kind, &register);
            }
            registers.push(register);
        }
        let operand = if count.is_empty() { registers.concat() } else { format!("{{{}}}", registers.join(", ")) };
        if text != kind {
            self.result.clone_from(&operand);
        }
        Ok(operand)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.u32(..choices.len() as u32) as usize]
    }

    fn register(&mut self, bits: u32) -> String {
        self.registers += 1;
        let name = format!("t{}", self.registers);
        self.before += &if bits == 1 { format!(".reg .pred {name}; ") } else { format!(".reg .b{bits} {name}; ") };
        name
    }

    /// A new register, set by an instruction with the given sources.
    fn set(&mut self, bits: u32, opcode: &str, sources: &str) -> String {
        let name = self.register(bits);
        self.before += &format!("{opcode} {name}, {sources}; ");
        name
    }

    /// A new register of 32 or 64 bits.
    fn load(&mut self, bits: u32, kind: &str, origin: Origin) -> String {
        let mov = format!("mov.b{bits}");
        match origin {
            Origin::Thread => {
                let first = self.pool.words.next_multiple_of(bits / 32);
                self.pool.words = first + bits / 32;
                let words = if bits == 32 { format!("w{first}") } else { format!("{{w{first}, w{}}}", first + 1) };
                self.set(bits, &mov, &words)
            }
            Origin::Zero => self.set(bits, &mov, "0"),
            Origin::Immediate => {
                let constant = value::constant(kind, &mut self.rng);
                self.set(bits, &mov, &format!("{constant:#x}"))
            }
            Origin::Parameter => {
                let offset = self.rng.u32(..PARAMETER_BYTES * 8 / bits) * bits / 8;
                self.set(bits, &format!("ld.param.b{bits}"), &format!("[parameters+{offset}]"))
            }
            Origin::Constant => {
                let offset = self.rng.u32(..CONSTANT_BYTES * 8 / bits) * bits / 8;
                self.set(bits, &format!("ld.const.b{bits}"), &format!("[table+{offset}]"))
            }
            Origin::Uniform => {
                // A parameter alone would be read straight from the constant bank.
                let parameter = self.load(bits, kind, Origin::Parameter);
                self.set(bits, &format!("mad.lo.u{bits}"), &format!("block{bits}, 3, {parameter}"))
            }
        }
    }

    /// A new register that holds a value of the type `kind`.
    fn value(&mut self, kind: &str, origin: Origin) -> String {
        let bits = value::bits(kind);
        let loaded = self.load(bits.clamp(32, 64), kind, origin);
        match bits {
            1 => self.set(1, "setp.gt.s32", &format!("{loaded}, 7")),
            8 => {
                let shift = self.pick(&[0, 8, 16, 24]);
                let shifted = self.set(32, "shr.u32", &format!("{loaded}, {shift}"));
                self.set(8, "cvt.u8.u32", &shifted)
            }
            16 => {
                let (low, high) = self.halves(&loaded);
                if self.varied && origin != Origin::Immediate && self.rng.u8(..3) == 0 { high } else { low }
            }
            32 if self.varied && kind.ends_with("f16x2") && self.rng.u8(..4) == 0 => {
                let (low, high) = self.halves(&loaded);
                let half = if self.rng.bool() { low } else { high };
                self.set(32, "mov.b32", &format!("{{{half}, {half}}}"))
            }
            128 => {
                let high = self.load(64, kind, origin);
                self.set(128, "mov.b128", &format!("{{{loaded}, {high}}}"))
            }
            _ => loaded,
        }
    }

    fn halves(&mut self, word: &str) -> (String, String) {
        let (low, high) = (self.register(16), self.register(16));
        self.before += &format!("mov.b32 {{{low}, {high}}}, {word}; ");
        (low, high)
    }

    fn decorate(&mut self, kind: &str, register: &str) {
        let decorations = value::decorations(kind);
        if !decorations.is_empty() && self.rng.u8(..4) == 0 {
            for opcode in self.pick(decorations) {
                self.before += &format!("{opcode}.{kind} {register}, {register}; ");
            }
        }
    }

    fn address(&mut self, space: &str) -> String {
        let narrow = ["shared", "local", "const", "tmem"].iter().any(|name| space.contains(name));
        let bits = if narrow { 32 } else { 64 };
        let shape = if self.varied { self.rng.u8(..6) } else { 0 };
        let mut base = match shape {
            _ if self.uniform => self.load(bits, "u32", Origin::Uniform),
            1 | 2 => {
                let (index, base) = (self.value("u32", Origin::Thread), self.load(bits, "u32", Origin::Uniform));
                // This keeps ptxas from merging the base's own sum with the index.
                let base = self.set(bits, &format!("xor.b{bits}"), &format!("{base}, 64"));
                let scale = self.pick(&[1, 1, 1, 4, 8, 16]);
                let opcode = if narrow { "mad.lo.u32" } else { "mad.wide.u32" };
                self.set(bits, opcode, &format!("{index}, {scale}, {base}"))
            }
            3 if narrow => {
                let (index, scale) = (self.value("u32", Origin::Thread), self.pick(&[0, 4, 8, 16]));
                self.set(bits, "mul.lo.u32", &format!("{index}, {scale}"))
            }
            _ => self.load(bits, "u32", Origin::Thread),
        };
        let mut offset = value::offset(&mut self.rng);
        if space.contains("const") {
            offset %= 1 << 15;
            base = self.set(bits, "add.u32", &format!("{base}, table32"));
        }
        format!("[{base}+{offset}]")
    }

    fn store(&mut self, register: &str, bits: u32) {
        let address = format!("[output+{}]", 16 * self.pool.stores);
        self.pool.stores += 1;
        // ptxas computes in uniform registers only what an instruction can then take from one, which a store cannot.
        self.after += &match bits {
            1 => format!("selp.b32 r0, thread, 5, {register}; st.global.b32 {address}, r0; "),
            16 if self.uniform => format!("mul.wide.u16 r0, {register}, thread16; st.global.b32 {address}, r0; "),
            32 if self.uniform => format!("mul.lo.u32 r0, {register}, thread; st.global.b32 {address}, r0; "),
            64 if self.uniform => format!(
                "mov.b64 {{r0, r1}}, {register}; mul.lo.u32 r0, r0, thread; mad.lo.u32 r0, r1, r0, r0; \
                 st.global.b32 {address}, r0; "
            ),
            _ => format!("st.global.b{bits} {address}, {register}; "),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(text: &str) -> Result<String> {
        let instance = Instance { section: 0, line: 1, text: text.to_owned(), operands: Operands::Thread, seed: 1 };
        render(&instance, &mut Pool::default())
    }

    #[test]
    fn sources_are_loaded_and_results_stored() {
        assert_eq!(
            plain("neg.f32 <=f32>, <f32>;").unwrap(),
            "{ .reg .b32 t1; .reg .b32 t2; mov.b32 t2, w0; neg.f32 t1, t2; st.global.b32 [output+0], t1; }"
        );
    }

    #[test]
    fn a_vector_can_be_named_again() {
        assert!(plain("op <+f32*8/4>, <^>, <#3..3*4>;").unwrap().contains("op {t1, t2}, {t1, t2}, 12;"));
    }

    #[test]
    fn mistakes_are_errors() {
        for text in ["op <f32;", "op <f32*many>;", "op <f32:x>;", "op <#4>;"] {
            assert!(plain(text).is_err(), "{text}");
        }
    }
}
