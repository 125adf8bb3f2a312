//! Which rows of a report are wanted, in which order, with which fields.

use alloc::collections::BTreeSet;
use core::str::FromStr;

use hashbrown::HashMap;
use memchr::memmem::Finder;

use super::Condition;
use super::columns::{Column, columns, nested_fields};
use super::name_index::NameIndex;
use crate::base::error::Error;
use crate::base::id::Id;
use crate::base::kinds::Inspection;
use crate::base::prelude::*;
use crate::base::target::Target;
use crate::base::words::listed;
use crate::report::short_names::without_signature;
use crate::report::{Entry, KernelRef, Name, NamePattern, Report, Selection, passes};

named_enum! {
    #[derive(Default)]
    pub enum Collection {
        Targets,
        Objects,
        #[default]
        Kernels,
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    pub collection: Collection,
    pub selection: Selection,
    /// Exact ids of rows, as they were typed. Text that is no id matches nothing.
    pub ids: Vec<String>,
    /// Kernel names, each a [`NamePattern`]. Objects and targets match by their kernels.
    pub names: Vec<String>,
    /// What the page's box holds: words that must each be somewhere in the row, in either letter case.
    /// A word that is a condition on a column counts as one.
    pub search: String,
    pub conditions: Vec<Condition>,
    /// The usual columns are those of what the code uses.
    pub shows_uses: bool,
    /// Leaves out the relocatable copies in a file that also has linked code, as the page's tables do.
    pub linked_only: bool,
    /// Later keys break ties. Without any, rows are in file order.
    pub sort: Vec<Sort>,
    /// Without any, a table has the usual columns and an export has all.
    pub fields: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sort {
    pub field: String,
    pub descending: bool,
}

impl FromStr for Sort {
    type Err = core::convert::Infallible;

    /// `registers` sorts upwards; `-registers` and `registers:desc` downwards.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let downwards = text.strip_prefix('-').or_else(|| text.strip_suffix(":desc"));
        let field = downwards.or_else(|| text.strip_suffix(":asc")).unwrap_or(text);
        Ok(Self { field: field.into(), descending: downwards.is_some() })
    }
}

impl core::fmt::Display for Sort {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{}{}", if self.descending { "-" } else { "" }, self.field)
    }
}

/// Applies a query's filters. Each distinct name is matched once.
pub(super) struct Filter<'q> {
    query: &'q Query,
    ids: Vec<Option<Id>>,
    words: Vec<Finder<'static>>,
    patterns: Vec<NamePattern>,
    /// The search, if it may be one C++ name.
    pasted: Option<NamePattern>,
    names: HashMap<usize, NameMatch>,
    /// The words in each name of a [`NameIndex`], where only words ask about names.
    indexed: Option<Vec<Words>>,
}

#[derive(Clone, Copy)]
struct NameMatch {
    is_named: bool,
    words: Words,
}

/// A bit for each search word that was found.
type Words = u64;

impl<'q> Filter<'q> {
    pub fn new(query: &'q Query, report: &Report) -> Self {
        let words = query
            .search
            .split_ascii_whitespace()
            .filter(|word| query.typed_condition(word).is_none())
            .take(Words::BITS as usize)
            .map(|word| Finder::new(&word.to_ascii_lowercase()).into_owned())
            .collect();
        let pattern = |text: &String| NamePattern::new(text).among(query.names_in(report));
        Self {
            query,
            ids: query.ids.iter().map(|id| id.parse().ok()).collect(),
            words,
            patterns: query.names.iter().map(pattern).collect(),
            pasted: (query.search.contains("::")
                || query.search.trim_start().starts_with("void ")
                || query.search.contains('(')
                || query.search.ends_with('>'))
            .then(|| pattern(&query.search)),
            names: HashMap::new(),
            indexed: None,
        }
    }

    pub fn search(&mut self, index: &NameIndex) {
        if !self.words.is_empty() && self.patterns.is_empty() && self.pasted.is_none() {
            self.indexed = Some(index.names().map(|name| self.words_in_lower_case(name)).collect());
        }
    }

    fn words_in<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Words {
        if self.words.is_empty() {
            return 0;
        }
        let mut all = String::with_capacity(128);
        texts.into_iter().for_each(|text| all.extend([text, "\n"]));
        all.make_ascii_lowercase();
        self.words_in_lower_case(&all)
    }

    fn words_in_lower_case(&self, text: &str) -> Words {
        (0..).zip(&self.words).filter(|(_, word)| word.find(text.as_bytes()).is_some()).map(|(bit, _)| 1 << bit).sum()
    }

    fn has_all(&self, found: Words) -> bool {
        found.count_ones() as usize == self.words.len()
    }

    fn match_name(&mut self, name: &Name) -> NameMatch {
        if self.query.names.is_empty() && self.words.is_empty() {
            return NameMatch { is_named: true, words: 0 };
        }
        if let Some(known) = self.names.get(&name.identity()) {
            return *known;
        }
        let is_named = passes(&self.patterns, |pattern| pattern.admits(name));
        let words = match &self.pasted {
            _ if self.words.is_empty() => 0,
            Some(pasted) if pasted.admits(name) => Words::MAX >> (Words::BITS as usize - self.words.len()),
            _ => self.words_in_lower_case(name.lower_case()),
        };
        *self.names.entry(name.identity()).or_insert(NameMatch { is_named, words })
    }

    fn has_id(&self, id: impl Fn() -> Id) -> bool {
        passes(&self.ids, |asked| asked.as_ref() == Some(&id()))
    }

    fn admits_image(&self, entry: &Entry) -> bool {
        !(self.query.linked_only && entry.is_relocatable_copy) && self.query.selection.admits(&entry.object)
    }

    fn image_words(&self, entry: &Entry) -> Words {
        let object = &entry.object;
        self.words_in(
            [Some(object.kind.into()), object.target.as_deref(), object.member.as_deref()].into_iter().flatten(),
        )
    }

    pub fn admits_object(&mut self, entry: &Entry) -> bool {
        let object = &entry.object;
        let described =
            [Some(object.inspection.into()), Some(object.compression.into()), object.producer.source_name.as_deref()];
        let words = |filter: &Self| {
            let id = if filter.words.is_empty() { String::new() } else { object.id.to_string() };
            filter.image_words(entry) | filter.words_in(described.into_iter().flatten().chain([id.as_str()]))
        };
        self.admits_image(entry)
            && self.has_id(|| object.id.0.clone())
            && self.has_all(words(self))
            && (self.query.names.is_empty()
                || entry.kernels.iter().any(|kernel| self.match_name(&kernel.name).is_named))
    }

    /// `numbers` are those of its kernels in the index that was searched, if one was.
    pub fn kernels_of<'a>(&mut self, entry: &'a Entry, numbers: &[u32]) -> impl Iterator<Item = KernelRef<'a>> {
        let admitted = !entry.kernels.is_empty() && self.admits_image(entry);
        let image_words = if admitted { self.image_words(entry) } else { 0 };
        entry.kernel_refs().take_while(move |_| admitted).filter(move |kernel| {
            let name = match &self.indexed {
                Some(words) => NameMatch { is_named: true, words: words[numbers[kernel.ordinal as usize] as usize] },
                None => self.match_name(&kernel.kernel.name),
            };
            name.is_named && self.has_all(name.words | image_words) && self.has_id(|| kernel.id().0)
        })
    }
}

/// Says what there is instead, if no GPU image that was read passes `selection`.
pub fn why_none_match(report: &Report, selection: &Selection) -> Option<String> {
    let images = || report.entries.iter().filter(|entry| entry.object.kind.is_gpu_image());
    let mut matching = images().filter(|entry| selection.admits(&entry.object)).peekable();
    if matching.peek().is_some() {
        let is_unread = matching.all(|entry| entry.object.inspection == Inspection::NotSelected);
        return is_unread.then(|| "What matches was not read, as other targets were asked for then.".into());
    }
    let targets: BTreeSet<&Target> = images().filter_map(|entry| entry.target.as_ref()).collect();
    match selection {
        Selection { targets: asked, .. } if !asked.is_empty() && !targets.is_empty() => {
            Some(format!("No image matches. The targets here are {}.", listed(targets)))
        }
        Selection { members, .. } if !members.is_empty() => {
            Some(format!("No GPU code is in a member that matches {}.", listed(members)))
        }
        _ => None,
    }
}

impl Query {
    fn names_in<'a>(&self, report: &'a Report) -> impl Iterator<Item = &'a Name> {
        let images = report.entries.iter().filter(|entry| self.selection.admits(&entry.object));
        images.flat_map(|entry| &entry.kernels).map(|kernel| &kernel.name)
    }

    /// If no kernel has any of the names that it asks for, those that are most like the first.
    pub fn nearest(&self, report: &Report) -> Vec<String> {
        let is_name = !self.search.trim().is_empty() && self.all_conditions().count() == self.conditions.len();
        let asked =
            self.names.first().or(is_name.then_some(&self.search)).filter(|_| self.collection == Collection::Kernels);
        let Some(asked) = asked.filter(|_| self.kernels(report).is_empty() && self.ids.is_empty()) else {
            return Vec::new();
        };
        let nearest = NamePattern::new(asked).nearest(self.names_in(report));
        nearest.into_iter().map(|name| without_signature(name.demangled()).into()).collect()
    }

    /// The kernels that pass the filters, in file order.
    pub fn kernels<'a>(&self, report: &'a Report) -> Vec<KernelRef<'a>> {
        let (mut filter, mut kernels) = (Filter::new(self, report), Vec::new());
        report.entries.iter().for_each(|entry| kernels.extend(filter.kernels_of(entry, &[])));
        kernels
    }

    /// What there is to extract: the GPU images that pass the filters, and containers only if asked for by kind.
    pub fn images<'a>(&self, report: &'a Report) -> Vec<&'a Entry> {
        let mut images = self.objects(report);
        images.retain(|entry| entry.object.kind.is_gpu_image() || self.selection.kinds.contains(&entry.object.kind));
        images
    }

    /// The objects that pass the filters, in file order.
    pub fn objects<'a>(&self, report: &'a Report) -> Vec<&'a Entry> {
        let mut filter = Filter::new(self, report);
        report.entries.iter().filter(|entry| filter.admits_object(entry)).collect()
    }
}

impl Query {
    /// Fails for an unknown field. It needs no report, so it can run before a file is opened.
    pub fn check(&self) -> Result<(), Error> {
        self.sort.iter().try_for_each(|sort| self.column("sort", &sort.field).map(drop))?;
        for condition in &self.conditions {
            let misfit = condition.misfit(self.column("where", &condition.field)?.measure);
            misfit.map_or(Ok(()), |reason| Err(Error::bad_option("where", reason)))?;
        }
        let mut flat = self.fields.iter().filter(|field| !nested_fields(self.collection).contains(&field.as_str()));
        flat.try_for_each(|field| self.column("fields", field).map(drop))
    }

    /// As [`check`](Self::check), for a table or CSV, where every field must fit a cell.
    pub fn check_columns(&self) -> Result<(), Error> {
        self.check().and_then(|()| self.chosen_columns().map(drop))
    }

    pub(super) fn column(&self, option: &str, field: &str) -> Result<&'static Column, Error> {
        let all = columns(self.collection);
        let wanted = if self.collection == Collection::Targets && field == "kind" { "by_kind" } else { field };
        all.iter().find(|column| column.field == wanted).ok_or_else(|| {
            let known: Vec<&str> = all.iter().map(|column| column.field).collect();
            let reason = format!("{} have no column `{field}`; choose from {}", self.collection, known.join(", "));
            Error::bad_option(option, reason)
        })
    }

    /// The columns for `fields`. A nested field stands for the columns inside it.
    pub(super) fn chosen_columns(&self) -> Result<Vec<&'static Column>, Error> {
        let mut chosen = Vec::new();
        for field in &self.fields {
            let is_inside = |column: &&Column| column.field.split_once('.').is_some_and(|(outer, _)| outer == field);
            let mut inside = columns(self.collection).iter().filter(is_inside).peekable();
            match self.column("fields", field) {
                Err(_) if inside.peek().is_some() => chosen.extend(inside),
                column => chosen.push(column?),
            }
        }
        Ok(chosen)
    }

    fn typed_condition(&self, word: &str) -> Option<Condition> {
        // A no-break space keeps a value in one word.
        let condition: Condition = word.replace('\u{a0}', " ").parse().ok()?;
        let column = columns(self.collection).iter().find(|column| column.field == condition.field)?;
        condition.misfit(column.measure).is_none().then_some(condition)
    }

    pub(super) fn all_conditions(&self) -> impl Iterator<Item = Condition> {
        self.conditions
            .iter()
            .cloned()
            .chain(self.search.split_ascii_whitespace().filter_map(|word| self.typed_condition(word)))
    }

    fn any_field(&self, is_meant: impl Fn(&str) -> bool) -> bool {
        let mut named = self.fields.iter().chain(self.sort.iter().map(|sort| &sort.field));
        named.any(|field| is_meant(field)) || self.all_conditions().any(|condition| is_meant(&condition.field))
    }

    pub(super) fn mentions(&self, field: &str) -> bool {
        self.any_field(|named| named == field)
    }

    /// Whether answering needs the code to be decoded.
    pub fn needs_uses(&self) -> bool {
        self.collection == Collection::Kernels && (self.shows_uses || self.any_field(|field| field.starts_with("uses")))
    }

    /// Whether answering needs the digests of objects, in an export or else in a table.
    pub fn needs_digests(&self, exported: bool) -> bool {
        self.collection == Collection::Objects && (self.mentions("sha256") || (exported && self.fields.is_empty()))
    }
}
