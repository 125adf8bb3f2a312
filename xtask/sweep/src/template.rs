//! Reads a file of templates. `kernels/README.md` describes the notation.

use crate::choices;
use anyhow::{Context, Result, bail};
use fastrand::Rng;
use std::ops::RangeInclusive;

#[derive(Default)]
pub struct File {
    /// PTX that stands before the kernels.
    pub declarations: Vec<String>,
    pub variants: Vec<Variant>,
    pub sections: Vec<Section>,
}

/// A further compilation, of one instance in `stride`, with another option of ptxas.
pub struct Variant {
    pub option: String,
    pub stride: usize,
}

/// Templates that may share a kernel.
pub struct Section {
    pub targets: Vec<RangeInclusive<u32>>,
    pub repeats: u32,
    pub operands: Operands,
    pub alone: bool,
    pub attributes: String,
    pub templates: Vec<Template>,
}

/// Where the source operands of a section's instances come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Operands {
    Varied,
    Thread,
    Uniform,
}

pub struct Template {
    pub line: usize,
    pub text: String,
}

/// One expansion of a template, whose operands are still placeholders.
#[derive(Clone)]
pub struct Instance {
    pub section: usize,
    pub line: usize,
    pub text: String,
    pub operands: Operands,
    /// Decides the operands' origins, so that they stay the same when other instances are dropped.
    pub seed: u64,
}

impl File {
    pub fn parse(source: &str) -> Result<Self> {
        let mut file = Self::default();
        let mut macros: Vec<(String, String)> = Vec::new();
        for (line, mut text) in paragraphs(source) {
            for (name, value) in &macros {
                text = text.replace(name, value);
            }
            file.add(line, &text, &mut macros).with_context(|| format!("line {line}"))?;
        }
        Ok(file)
    }

    fn add(&mut self, line: usize, text: &str, macros: &mut Vec<(String, String)>) -> Result<()> {
        if let Some(rest) = text.strip_prefix("let ") {
            let (name, value) = rest.split_once(" = ").context("expected `let NAME = TEXT`")?;
            macros.push((format!("$({name})"), value.to_owned()));
        } else if let Some(rest) = text.strip_prefix("declare ") {
            self.declarations.push(rest.to_owned());
        } else if let Some(rest) = text.strip_prefix("also ") {
            let (option, stride) = rest.split_once(" 1/").context("expected `also OPTION 1/N`")?;
            self.variants.push(Variant { option: option.to_owned(), stride: stride.parse()? });
        } else if let Some(rest) = text.strip_prefix('[') {
            self.sections.push(Section::parse(rest)?);
        } else {
            let section = self.sections.last_mut().context("a template before the first section")?;
            section.templates.push(Template { line, text: text.to_owned() });
        }
        Ok(())
    }

    /// The instances for an architecture such as 90, shuffled within each section so that registers vary.
    pub fn instances(&self, architecture: u32) -> Result<Vec<Instance>> {
        let mut rng = Rng::with_seed(architecture.into());
        let mut instances = Vec::new();
        for (index, section) in self.sections.iter().enumerate() {
            if !section.targets.iter().any(|range| range.contains(&architecture)) {
                continue;
            }
            let start = instances.len();
            for &Template { line, ref text } in &section.templates {
                for repeat in 0..section.repeats {
                    let plain = repeat == 0 && section.repeats > 1 && section.operands == Operands::Varied;
                    let operands = if plain { Operands::Thread } else { section.operands };
                    for text in choices::expand(text, &mut rng).with_context(|| format!("line {line}"))? {
                        instances.push(Instance { section: index, line, text, operands, seed: rng.u64(..) });
                    }
                }
            }
            instances[start..].sort_by_key(|instance| instance.seed);
        }
        Ok(instances)
    }
}

impl Section {
    fn parse(text: &str) -> Result<Self> {
        let (settings, attributes) = text.split_once(']').context("a section's bracket is never closed")?;
        let mut section = Self {
            targets: Vec::new(),
            repeats: 1,
            operands: Operands::Varied,
            alone: false,
            attributes: attributes.to_owned(),
            templates: Vec::new(),
        };
        for word in settings.split_whitespace() {
            match (word, word.split_once("..")) {
                ("thread", _) => section.operands = Operands::Thread,
                ("uniform", _) => section.operands = Operands::Uniform,
                ("alone", _) => section.alone = true,
                _ if word.starts_with('x') => section.repeats = word[1..].parse()?,
                (_, Some((first, ""))) => section.targets.push(first.parse()?..=u32::MAX),
                (_, Some((first, last))) => section.targets.push(first.parse()?..=last.parse()?),
                (_, None) => section.targets.push(word.parse()?..=word.parse()?),
            }
        }
        if section.targets.is_empty() {
            bail!("a section names no target");
        }
        Ok(section)
    }
}

/// Each line with its number, joined with the indented lines that follow it.
fn paragraphs(source: &str) -> Vec<(usize, String)> {
    let mut paragraphs: Vec<(usize, String)> = Vec::new();
    for (index, line) in source.lines().enumerate() {
        let text = line.trim();
        match paragraphs.last_mut() {
            _ if text.is_empty() || text.starts_with('#') => {}
            Some((_, last)) if line.starts_with(' ') => {
                // A line may break within an opcode, before a modifier or a group of them.
                if !(text.starts_with(['.', '{', '$']) && !last.ends_with([';', ',', ':']) && !text.starts_with("{ ")) {
                    last.push(' ');
                }
                last.push_str(text);
            }
            _ => paragraphs.push((index + 1, text.to_owned())),
        }
    }
    paragraphs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str, architecture: u32) -> Vec<String> {
        let instances = File::parse(source).unwrap().instances(architecture).unwrap();
        let mut texts: Vec<String> = instances.into_iter().map(|instance| instance.text).collect();
        texts.sort();
        texts
    }

    #[test]
    fn sections_choose_targets_and_repeat() {
        let source = "[70..80 90 x2]\na;\n[86..]\nb;";
        assert_eq!(texts(source, 75), ["a;", "a;"]);
        assert_eq!(texts(source, 89), ["b;"]);
        assert_eq!(texts(source, 90), ["a;", "a;", "b;"]);
    }

    #[test]
    fn macros_are_put_in_and_indented_lines_joined() {
        assert_eq!(
            texts("let R = {.rn,.rz}\n[70..]\n# Note\nadd\n  $(R).f32\n  a;", 70),
            ["add.rn.f32 a;", "add.rz.f32 a;"]
        );
    }

    #[test]
    fn mistakes_are_errors() {
        for source in ["a;", "[x2]", "[70 often]", "let A", "also -g"] {
            assert!(File::parse(source).is_err(), "{source}");
        }
    }
}
