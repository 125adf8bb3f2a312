//! The APIs that headers and lists name, and how a symbol or identifier leads to one.

use alloc::collections::{BTreeMap, BTreeSet};
use core::ops::Range;

use super::family::{ApiFamily, function_name};
use super::text::{Function, Group, TextFile, header, list, refused};
use crate::base::error::Error;
use crate::base::prelude::*;
use crate::base::words::file_name;

#[derive(Default)]
pub struct Catalog {
    pub(super) groups: Vec<CatalogGroup>,
    /// Group by group.
    pub(super) apis: Vec<Api>,
    /// The families that there is a header for.
    pub(super) families: BTreeSet<ApiFamily>,
    /// Each header that leaves its API to another, with the name of that.
    umbrellas: Vec<(String, &'static str)>,
    by_name: BTreeMap<String, Vec<usize>>,
    paths: BTreeSet<String>,
}

pub(super) struct CatalogGroup {
    pub path: String,
    pub is_listed: bool,
    /// Its functions are moved to [`Catalog::apis`].
    pub group: Group,
    pub apis: Range<usize>,
}

pub(super) struct Api {
    pub function: Function,
    pub group: usize,
}

impl Catalog {
    pub fn is_empty(&self) -> bool {
        self.apis.is_empty()
    }

    pub fn add_header(&mut self, file: &TextFile) -> Result<(), Error> {
        let groups = header::parse(&file.text);
        let mut counts: BTreeMap<ApiFamily, usize> = BTreeMap::new();
        for function in groups.iter().flat_map(|group| &group.functions) {
            ApiFamily::of_symbol(&function.name).into_iter().for_each(|family| *counts.entry(family).or_default() += 1);
        }
        match header::included_api(&file.text) {
            Some(included) => self.umbrellas.push((file.path.clone(), included)),
            None => self.families.extend(counts.into_iter().max_by_key(|&(_, count)| count).map(|(family, _)| family)),
        }
        let hint = "a file that declares no function. Choose hip_runtime_api.h, cuda_runtime_api.h or cuda.h";
        if self.add(&file.path, groups, false) { Ok(()) } else { Err(refused(&file.path, hint)) }
    }

    /// A sentence for each header whose API is in one that was not given.
    pub(super) fn gaps(&self) -> impl Iterator<Item = String> {
        let is_given = |name: &str| self.paths.iter().any(|path| file_name(path) == name);
        let lacking = self.umbrellas.iter().filter(move |(_, included)| !is_given(included));
        lacking.map(|(path, included)| format!("{path} leaves most of its API to {included}. Add that header."))
    }

    pub fn add_list(&mut self, file: &TextFile) -> Result<(), Error> {
        let hint = "a list without functions. Write `Group name [`, one function a line, and `]`";
        if self.add(&file.path, list::parse(file)?, true) { Ok(()) } else { Err(refused(&file.path, hint)) }
    }

    /// Says whether there is any function in `groups`. A file that is named twice counts once.
    fn add(&mut self, path: &str, groups: Vec<Group>, is_listed: bool) -> bool {
        let has_functions = groups.iter().any(|group| !group.functions.is_empty());
        if !has_functions || !self.paths.insert(path.into()) {
            return has_functions;
        }
        for mut group in groups {
            let first = self.apis.len();
            for function in core::mem::take(&mut group.functions) {
                for name in core::iter::once(&function.name).chain(&function.aliases) {
                    self.by_name.entry(name.clone()).or_default().push(self.apis.len());
                }
                self.apis.push(Api { function, group: self.groups.len() });
            }
            self.groups.push(CatalogGroup { path: path.into(), is_listed, group, apis: first..self.apis.len() });
        }
        true
    }

    pub(super) fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], |apis| apis)
    }

    /// A binary built with another release of the header imports the same API under another suffix.
    pub(super) fn behind_symbol(&self, symbol: &str) -> &[usize] {
        let name = function_name(symbol);
        let plain = name.strip_suffix("_ptsz").or(name.strip_suffix("_ptds")).or(name.strip_suffix("_spt"));
        let plain = plain.unwrap_or(name);
        let stem = plain.trim_end_matches(|c: char| c.is_ascii_digit());
        let unversioned = stem.strip_suffix("_v").or(stem.strip_suffix('R').filter(|_| plain.len() == stem.len() + 4));
        let names = [name, plain].into_iter().chain(unversioned);
        names.map(|name| self.named(name)).find(|apis| !apis.is_empty()).unwrap_or_default()
    }
}
