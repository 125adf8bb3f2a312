//! Sizes under a path of names, and one level of them as rows and tiles.

use alloc::collections::BTreeMap;
use core::cmp::Reverse;

use super::Grouping;
use super::treemap::{self, Tile};
use crate::base::prelude::*;
use crate::base::words::percent;

/// Each is null where none of the bytes has such a size.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sizes {
    /// In the file as it is.
    pub stored_bytes: Option<u64>,
    /// Once packages are unpacked. Compressed images and bundles stay compressed.
    pub installed_bytes: Option<u64>,
    pub decoded_bytes: Option<u64>,
    /// An estimate of what GPU code takes in a wheel.
    pub packed_bytes: Option<u64>,
}

named_enum! {
    #[derive(strum::VariantArray)]
    pub enum SizeMeasure { Stored, Installed, Decoded, Packed }
}

impl Sizes {
    pub fn get(self, measure: SizeMeasure) -> Option<u64> {
        match measure {
            SizeMeasure::Stored => self.stored_bytes,
            SizeMeasure::Installed => self.installed_bytes,
            SizeMeasure::Decoded => self.decoded_bytes,
            SizeMeasure::Packed => self.packed_bytes,
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let add = |a: Option<u64>, b: Option<u64>| a.zip(b).map(|(a, b)| a.saturating_add(b)).or(a).or(b);
        Self {
            stored_bytes: add(self.stored_bytes, other.stored_bytes),
            installed_bytes: add(self.installed_bytes, other.installed_bytes),
            decoded_bytes: add(self.decoded_bytes, other.decoded_bytes),
            packed_bytes: add(self.packed_bytes, other.packed_bytes),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SizeRow {
    /// In brackets for bytes that belong to no group.
    pub name: String,
    pub stored_bytes: Option<u64>,
    pub installed_bytes: Option<u64>,
    pub decoded_bytes: Option<u64>,
    pub packed_bytes: Option<u64>,
    /// Whether it has bytes in a shared compressed stream, which `stored_bytes` leaves out.
    pub shares_stream: bool,
    /// For a template, its distinct kernels.
    pub instances: Option<u64>,
}

#[derive(Default)]
pub(super) struct Node {
    pub sizes: Sizes,
    shares_stream: bool,
    pub children: BTreeMap<String, Node>,
}

impl Node {
    pub fn add(&mut self, path: &[&str], sizes: Sizes) {
        self.sizes = self.sizes.plus(sizes);
        self.shares_stream |= sizes.stored_bytes.is_none();
        let Some((&name, rest)) = path.split_first() else { return };
        match self.children.get_mut(name) {
            Some(child) => child.add(rest, sizes),
            None => self.children.entry(name.into()).or_default().add(rest, sizes),
        }
    }

    /// Largest first.
    pub fn ranked(&self, measure: SizeMeasure) -> Vec<(&str, &Node)> {
        let mut children: Vec<(&str, &Node)> = self.children.iter().map(|(name, node)| (name.as_str(), node)).collect();
        children.order_by(|(_, node)| Reverse((node.sizes.get(measure), node.sizes.decoded_bytes)));
        children
    }
}

pub struct SizeTree {
    pub grouping: Grouping,
    pub(super) root: Node,
    /// The stored bytes of the file, or of the members asked for.
    pub total_bytes: Option<u64>,
    /// What the real cost is.
    pub sentence: String,
    /// The measure in which the groups have sizes of their own.
    pub(super) measure: SizeMeasure,
    /// Whether unpacking changes any size.
    pub(super) is_packed: bool,
}

/// One level of a `SizeTree`, for the page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SizeView {
    pub sentence: String,
    pub explanation: String,
    pub measure: SizeMeasure,
    pub measures: Vec<SizeMeasure>,
    pub total: Sizes,
    pub rows: Vec<SizeRow>,
    /// For each of `rows`, whether there is a level below it.
    pub has_parts: Vec<bool>,
    /// How many rows there are, of which `rows` has the largest.
    pub row_count: usize,
    pub tiles: Vec<Tile>,
}

const ROWS_SHOWN: usize = 200;

impl SizeTree {
    /// The top level, largest first.
    pub fn rows(&self) -> Vec<SizeRow> {
        self.root.ranked(self.measure).into_iter().map(|(name, node)| self.row(name, node, 0)).collect()
    }

    fn row(&self, name: &str, node: &Node, depth: usize) -> SizeRow {
        let Sizes { stored_bytes, installed_bytes, decoded_bytes, packed_bytes } = node.sizes;
        let instances = (self.grouping.is_of_kernels() && depth == 0).then_some(node.children.len() as u64);
        let shares_stream = node.shares_stream;
        SizeRow {
            name: name.into(),
            stored_bytes,
            installed_bytes,
            decoded_bytes,
            packed_bytes,
            shares_stream,
            instances,
        }
    }

    /// The part of all the bytes that `row` has, in words.
    pub fn share(&self, row: &SizeRow) -> Option<String> {
        Some(percent(row.sizes().get(self.measure)?, self.root.sizes.get(self.measure)?))
    }

    /// What the rows and the measures are.
    pub fn explanation(&self) -> String {
        let packed = self
            .root
            .sizes
            .packed_bytes
            .map_or("", |_| " Packed bytes are an estimate of what GPU code takes in the wheel.");
        [self.grouping.explanation(), packed].concat()
    }

    pub fn measures(&self) -> Vec<SizeMeasure> {
        let installed = self.is_packed.then_some(SizeMeasure::Installed);
        let packed = self.root.sizes.packed_bytes.map(|_| SizeMeasure::Packed);
        [Some(SizeMeasure::Stored), installed, Some(SizeMeasure::Decoded), packed].into_iter().flatten().collect()
    }

    /// The level below the names in `zoom`.
    pub fn view(&self, zoom: &[String], measure: Option<SizeMeasure>) -> SizeView {
        let node = zoom.iter().try_fold(&self.root, |node, name| node.children.get(name)).unwrap_or(&self.root);
        let measure = measure.unwrap_or(self.measure);
        let mut ranked = node.ranked(measure);
        ranked.truncate(ROWS_SHOWN);
        SizeView {
            sentence: self.sentence.clone(),
            explanation: self.explanation(),
            measure,
            measures: self.measures(),
            total: node.sizes,
            rows: ranked.iter().map(|(name, child)| self.row(name, child, zoom.len())).collect(),
            has_parts: ranked.iter().map(|(_, child)| !child.children.is_empty()).collect(),
            row_count: node.children.len(),
            tiles: treemap::tiles(node, measure),
        }
    }
}

impl SizeRow {
    pub fn sizes(&self) -> Sizes {
        let Self { stored_bytes, installed_bytes, decoded_bytes, packed_bytes, .. } = *self;
        Sizes { stored_bytes, installed_bytes, decoded_bytes, packed_bytes }
    }

    pub fn is_bracketed(&self) -> bool {
        self.name.starts_with('[')
    }
}
