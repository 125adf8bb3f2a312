//! Metadata as one flat list of nodes, from MessagePack or from YAML. Neither reader recurses.

use rmp::Marker;
use rmp::decode::{self, NumValueReadError};
use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::base::budget::MemoryBudget;
use crate::base::fault::{Fault, capacity, malformed};
use crate::base::limits::Limit;
use crate::base::location::Span;
use crate::base::prelude::*;

#[derive(Clone, Copy)]
enum Value {
    /// Every figure is a count that fits 32 bits.
    Number(u32),
    Flag(bool),
    /// The end of its bytes in the tree's `texts`, and their count.
    Text {
        end: u32,
        length: u32,
    },
    List,
    /// Its children are keys and values in turn.
    Map,
    Other,
}

struct Node {
    value: Value,
    /// The index after its last descendant.
    after: u32,
    start: u32,
    end: u32,
}

pub struct Tree<'a> {
    nodes: Vec<Node>,
    /// MessagePack itself, or YAML's scalars once their quotes and escapes are gone.
    texts: Cow<'a, [u8]>,
    /// Of the metadata in the file.
    offset: u64,
    memory: &'a MemoryBudget,
}

#[derive(Clone, Copy)]
pub struct Item<'t> {
    tree: &'t Tree<'t>,
    index: usize,
}

impl<'a> Tree<'a> {
    fn new(length: usize, offset: u64, memory: &'a MemoryBudget) -> Result<Self, Fault> {
        // Nodes count their bytes in 32 bits.
        u32::try_from(length).map_err(|_| capacity!(at = offset, "the metadata {at} is over 4 GiB"))?;
        let mut tree = Self { nodes: Vec::new(), texts: Cow::Owned(Vec::new()), offset, memory };
        tree.grow((length / 8).min(1 << 20))?;
        Ok(tree)
    }

    #[cold]
    fn grow(&mut self, more: usize) -> Result<(), Fault> {
        self.memory.charge::<Node>(more, "metadata's values")?;
        let no_memory = |_| capacity!(at = self.offset, "there is no memory for the metadata {at}");
        self.nodes.try_reserve_exact(more).map_err(no_memory)
    }

    #[inline(always)]
    fn push(&mut self, value: Value, start: usize, end: usize) -> Result<(), Fault> {
        if self.nodes.len() == self.nodes.capacity() {
            self.grow(self.nodes.len() / 4 + 1)?;
        }
        self.nodes.push(Node { value, after: self.nodes.len() as u32 + 1, start: start as u32, end: end as u32 });
        Ok(())
    }

    fn close(&mut self, index: usize, end: usize) {
        (self.nodes[index].after, self.nodes[index].end) = (self.nodes.len() as u32, end as u32);
    }

    fn check_depth(&self, depth: usize) -> Result<(), Fault> {
        self.memory.limits.check_at(Limit::MetadataDepth, depth as u64, "the depth of the metadata", self.offset)
    }

    pub fn from_message_pack(bytes: &'a [u8], offset: u64, memory: &'a MemoryBudget) -> Result<Self, Fault> {
        let mut tree = Self { texts: bytes.into(), ..Self::new(bytes.len(), offset, memory)? };
        // Each open list or map, with how many children it still lacks.
        let (mut open, mut rest) = (Vec::<(usize, u64)>::new(), bytes);
        loop {
            let start = bytes.len() - rest.len();
            let damaged = || malformed!(at = offset + start as u64, "the MessagePack metadata is damaged {at}");
            let (value, children) = message_pack_value(&mut rest, bytes.len()).ok_or_else(damaged)?;
            let end = bytes.len() - rest.len();
            tree.push(value, start, end)?;
            if children > 0 {
                open.push((tree.nodes.len() - 1, children));
                if open.len() as u64 > memory.limits.metadata_depth {
                    tree.check_depth(open.len())?;
                }
                continue;
            }
            while let Some((index, _)) = open.pop_if(|(_, lacking)| {
                *lacking -= 1;
                *lacking == 0
            }) {
                tree.close(index, end);
            }
            if open.is_empty() {
                return Ok(tree);
            }
        }
    }

    pub fn from_yaml(bytes: &[u8], offset: u64, memory: &'a MemoryBudget) -> Result<Self, Fault> {
        let mut tree = Self::new(bytes.len(), offset, memory)?;
        // The parser is slow, and may hold a token for each byte.
        memory.charge::<[u8; 16]>(bytes.len(), "lines of YAML")?;
        // With one character for each byte, the parser's positions are offsets.
        let text: String = bytes.iter().copied().map(char::from).collect();
        let mut open = Vec::new();
        for event in Parser::new_from_str(&text) {
            let damaged = |error: saphyr_parser::ScanError| {
                malformed!(
                    at = offset + error.marker().index() as u64,
                    "the YAML metadata is damaged {at}: {}",
                    error.info()
                )
            };
            let (event, span) = event.map_err(damaged)?;
            let (start, end) = (span.start.index().min(bytes.len()), span.end.index().min(bytes.len()));
            match event {
                Event::Scalar(text, style, _, tag) => {
                    let value = yaml_value(&text, style == ScalarStyle::Plain && tag.is_none(), tree.texts.to_mut());
                    tree.push(value, start, end)?
                }
                Event::Alias(_) => tree.push(Value::Other, start, end)?,
                Event::SequenceStart(..) | Event::MappingStart(..) => {
                    open.push(tree.nodes.len());
                    tree.check_depth(open.len())?;
                    tree.push(
                        if matches!(event, Event::MappingStart(..)) { Value::Map } else { Value::List },
                        start,
                        end,
                    )?;
                }
                Event::SequenceEnd | Event::MappingEnd => {
                    open.pop().into_iter().for_each(|index| tree.close(index, end))
                }
                Event::DocumentEnd => break,
                _ => {}
            }
        }
        Ok(tree)
    }

    pub fn root(&self) -> Result<Item<'_>, Fault> {
        let is_map = matches!(self.nodes.first(), Some(Node { value: Value::Map, .. }));
        is_map
            .then_some(Item { tree: self, index: 0 })
            .ok_or_else(|| malformed!(at = self.offset, "the metadata {at} is not a map"))
    }
}

/// Takes one value from `rest`, the end of `total` bytes. For a list or map that is its header, and the count says
/// how many children follow.
#[inline(always)]
fn message_pack_value(rest: &mut &[u8], total: usize) -> Option<(Value, u64)> {
    let mut from_marker = *rest;
    // Nearly every value of real metadata is told by its marker alone.
    Some(match decode::read_marker(rest).ok()? {
        Marker::FixStr(length) => (take_text(rest, length.into(), total)?, 0),
        Marker::FixPos(number) => (Value::Number(number.into()), 0),
        Marker::FixMap(length) => (Value::Map, 2 * u64::from(length)),
        Marker::FixArray(length) => (Value::List, length.into()),
        _ => {
            let value = any_message_pack_value(&mut from_marker, total)?;
            *rest = from_marker;
            value
        }
    })
}

fn any_message_pack_value(rest: &mut &[u8], total: usize) -> Option<(Value, u64)> {
    use Marker::*;
    let skip = |rest: &mut &[u8], length: u32| rest.split_off(..length as usize).map(|_| Value::Other);
    let value = match Marker::from_u8(*rest.first()?) {
        FixArray(_) | Array16 | Array32 => return Some((Value::List, decode::read_array_len(rest).ok()?.into())),
        FixMap(_) | Map16 | Map32 => return Some((Value::Map, 2 * u64::from(decode::read_map_len(rest).ok()?))),
        FixStr(_) | Str8 | Str16 | Str32 => {
            decode::read_str_len(rest).ok().and_then(|length| take_text(rest, length, total))?
        }
        FixPos(_) | FixNeg(_) | U8 | U16 | U32 | U64 | I8 | I16 | I32 | I64 => match decode::read_int(rest) {
            Err(NumValueReadError::OutOfRange) => Value::Other,
            number => Value::Number(number.ok()?),
        },
        True | False => Value::Flag(decode::read_bool(rest).ok()?),
        Null => decode::read_nil(rest).ok().map(|()| Value::Other)?,
        F32 => decode::read_f32(rest).ok().map(|_| Value::Other)?,
        F64 => decode::read_f64(rest).ok().map(|_| Value::Other)?,
        Bin8 | Bin16 | Bin32 => decode::read_bin_len(rest).ok().and_then(|length| skip(rest, length))?,
        FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16 | Ext8 | Ext16 | Ext32 => {
            decode::read_ext_meta(rest).ok().and_then(|extension| skip(rest, extension.size))?
        }
        Reserved => return None,
    };
    Some((value, 0))
}

#[inline(always)]
fn take_text(rest: &mut &[u8], length: u32, total: usize) -> Option<Value> {
    rest.split_off(..length as usize).map(|_| Value::Text { end: (total - rest.len()) as u32, length })
}

fn yaml_value(text: &str, is_plain: bool, texts: &mut Vec<u8>) -> Value {
    let number = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
    match (number, text.parse()) {
        (Ok(number), _) if is_plain => number.try_into().map_or(Value::Other, Value::Number),
        (_, Ok(flag)) if is_plain => Value::Flag(flag),
        _ => {
            let start = texts.len();
            texts.extend(text.chars().map(|character| character as u8));
            Value::Text { end: texts.len() as u32, length: (texts.len() - start) as u32 }
        }
    }
}

impl<'t> Item<'t> {
    fn node(self) -> &'t Node {
        &self.tree.nodes[self.index]
    }

    fn children(self) -> impl Iterator<Item = Self> {
        let (after, mut index) = (self.node().after as usize, self.index + 1);
        core::iter::from_fn(move || {
            let child = (index < after).then_some(Self { tree: self.tree, index })?;
            index = child.node().after as usize;
            Some(child)
        })
    }

    pub fn list(self) -> Option<impl Iterator<Item = Self>> {
        matches!(self.node().value, Value::List).then(|| self.children())
    }

    /// The pairs of a map whose keys are text.
    pub fn pairs(self) -> impl Iterator<Item = (&'t [u8], Self)> {
        let mut children = self.children().take_while(move |_| matches!(self.node().value, Value::Map));
        core::iter::from_fn(move || children.next().zip(children.next()))
            .filter_map(|(key, value)| Some((key.text()?, value)))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.pairs().find(|(found, _)| *found == key.as_bytes()).map(|(_, value)| value)
    }

    pub fn text(self) -> Option<&'t [u8]> {
        let Value::Text { end, length } = self.node().value else { return None };
        self.tree.texts.get((end - length) as usize..end as usize)
    }

    pub fn number(self) -> Option<u32> {
        if let Value::Number(number) = self.node().value { Some(number) } else { None }
    }

    pub fn is_true(self) -> bool {
        matches!(self.node().value, Value::Flag(true) | Value::Number(1))
    }

    /// The MessagePack that it was read from, so that equal bytes can be read once.
    pub fn packed(self) -> Option<&'t [u8]> {
        let Cow::Borrowed(bytes) = self.tree.texts else { return None };
        bytes.get(self.node().start as usize..self.node().end as usize)
    }

    /// In the file.
    pub fn span(self) -> Span {
        Span::between(self.node().start.into(), self.node().end.into()).shifted(self.tree.offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::fault::Offset;
    use crate::base::limits::Limits;

    /// Values as the MessagePack specification spells them, each with the count that it stands for.
    const VALUES: &[(&[u8], Option<u32>)] = &[
        (b"\x07", Some(7)),
        (b"\xcc\xff", Some(255)),
        (b"\xcd\x01\x00", Some(256)),
        (b"\xce\xff\xff\xff\xff", Some(u32::MAX)),
        (b"\xcf\0\0\0\0\0\0\0\x09", Some(9)),
        (b"\xcf\0\0\0\x01\0\0\0\0", None),
        (b"\xd1\x01\x00", Some(256)),
        (b"\xd0\x80", None),
        (b"\xff", None),
        (b"\xc0", None),
        (b"\xc3", None),
        (b"\xca\x3f\x80\0\0", None),
        (b"\xcb\x3f\xf0\0\0\0\0\0\0", None),
        (b"\xd9\x02ab", None),
        (b"\xdb\0\0\0\x02ab", None),
        (b"\xc5\0\x02ab", None),
        (b"\xd5\x01ab", None),
        (b"\xc7\x03\x01abc", None),
        (b"\xdc\0\x02\x01\x02", None),
        (b"\xde\0\x01\xa1k\x02", None),
    ];

    #[test]
    fn every_kind_of_value_takes_its_own_bytes() {
        let memory = MemoryBudget::new(&Limits::default());
        for &(value, count) in VALUES {
            let bytes = [b"\x82\xa1a", value, b"\xa1b\x2a"].concat();
            let tree = Tree::from_message_pack(&bytes, 0, &memory).unwrap();
            let [a, b] = ["a", "b"].map(|key| tree.root().unwrap().get(key).unwrap());
            assert_eq!((a.packed(), a.number(), b.number()), (Some(value), count, Some(42)));
        }
    }

    #[test]
    fn a_value_that_is_cut_short_is_a_fault_at_its_offset() {
        let memory = MemoryBudget::new(&Limits::default());
        for (value, _) in VALUES.iter().filter(|(value, _)| !matches!(value[0], 0xdc | 0xde)) {
            let bytes = [b"\x81\xa1a", &value[..value.len() - 1]].concat();
            let fault = Tree::from_message_pack(&bytes, 0x100, &memory).err().unwrap();
            assert_eq!(fault.offset, Some(Offset(0x103)));
            assert_eq!(fault.message, "the MessagePack metadata is damaged at offset 0x103");
        }
    }
}
