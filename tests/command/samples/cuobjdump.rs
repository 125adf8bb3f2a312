//! Parses what cuobjdump prints, into the report's fields.

use serde_json::{Value, json};

#[derive(Default)]
pub struct Image {
    pub kind: &'static str,
    pub target: String,
    pub member: Option<String>,
    /// Known only for an entry of a fatbin.
    pub is_compressed: Option<bool>,
    pub version: Option<String>,
    pub kernels: Vec<Kernel>,
}

#[derive(Default)]
pub struct Kernel {
    pub name: String,
    pub registers: u64,
    pub stack: u64,
    pub shared: u64,
    pub banks: Vec<Value>,
    /// In order. Printed only for a bare cubin.
    pub parameters: Option<Vec<Value>>,
}

/// In the order printed.
pub fn images(text: &str) -> Vec<Image> {
    let (mut images, mut member, mut listed_target) = (Vec::<Image>::new(), None, "");
    // Whether the lines that follow are about the last of `images`.
    let mut is_open = false;
    let mut lines = text.lines().map(str::trim).peekable();
    while let Some(line) = lines.next() {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["$", ..] | ["Fatbin", _, "entry", "code:"] => is_open = false,
            ["ELF", "file", _, name] => listed_target = name.rsplit('.').nth(1).unwrap(),
            ["member", path] => member = path.split(':').nth(1).map(String::from),
            ["Fatbin", kind, "code:"] => {
                let kind = match kind {
                    "elf" => "cubin",
                    "ptx" => "ptx",
                    "nvvm" => "lto-ir",
                    _ => panic!("an unknown kind: {line}"),
                };
                images.push(Image { kind, member: member.clone(), is_compressed: Some(false), ..Image::default() });
                is_open = true;
            }
            ["Resource", "usage:"] if !is_open => {
                images.push(Image { kind: "cubin", target: listed_target.into(), ..Image::default() });
            }
            _ => {}
        }
        let Some(image) = images.last_mut() else { continue };
        match words[..] {
            ["arch", "=", target] if is_open => image.target = target.into(),
            ["compressed"] if is_open => image.is_compressed = Some(true),
            ["code", "version", "=", pair] if is_open => {
                image.version = Some(pair.trim_matches(['[', ']']).replace(',', "."));
            }
            ["Function", name] => image.kernels.extend(kernel(name.trim_end_matches(':'), lines.next().unwrap())),
            [section] if section.starts_with(".nv.info.") => {
                let records = std::iter::from_fn(|| lines.next_if(|line| line.starts_with("Value:")));
                let mut parameters: Vec<Value> = records.map(parameter).collect();
                parameters.sort_by_key(|parameter| parameter["ordinal"].as_u64());
                let owner =
                    image.kernels.iter_mut().find(|kernel| section.strip_prefix(".nv.info.") == Some(&kernel.name));
                owner.expect("records of a listed kernel").parameters = Some(parameters);
            }
            _ => {}
        }
    }
    images
}

/// cuobjdump lists device functions too, unmarked. They have no bank 0, which holds a kernel's parameters.
fn kernel(name: &str, figures: &str) -> Option<Kernel> {
    let mut kernel = Kernel { name: name.into(), ..Kernel::default() };
    for (key, value) in figures.split(' ').map(|figure| figure.split_once(':').unwrap()) {
        let value: u64 = value.parse().unwrap();
        match key.trim_end_matches(']').split_once('[') {
            Some((_, bank)) => kernel.banks.push(json!({"bank": bank.parse::<u8>().unwrap(), "bytes": value})),
            None if key == "REG" => kernel.registers = value,
            None if key == "STACK" => kernel.stack = value,
            None if key == "SHARED" => kernel.shared = value,
            None => {}
        }
    }
    kernel.banks.sort_by_key(|bank| bank["bank"].as_u64());
    figures.contains("CONSTANT[0]").then_some(kernel)
}

/// `Value: Index : 0x0 Ordinal : 0x2 Offset : 0x10 Size : 0x8`.
fn parameter(line: &str) -> Value {
    let hex = line.split_whitespace().filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok());
    let numbers: Vec<u64> = hex.collect();
    json!({"ordinal": numbers[1], "offset": numbers[2], "size": numbers[3]})
}
