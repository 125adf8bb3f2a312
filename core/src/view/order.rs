//! Filters and sorts a collection once, so that any part of the result is at hand.

use core::cmp::Ordering;
use core::ops::Range;

use hashbrown::HashMap;

use super::columns::{Column, Row};
use super::name_index::NameIndex;
use super::query::{Collection, Filter, Query, Sort};
use super::{Cell, Condition, Measure};
use crate::base::error::Error;
use crate::base::id::{Id, KernelId, ObjectId};
use crate::base::ordering::{compare_text, sort_by_number};
use crate::base::prelude::*;
use crate::report::{KernelRef, Name, Report, TargetRow, target_rows};

/// The rows that a query matches, in its order. It is valid for one state of one report.
pub struct RowOrder {
    collection: Collection,
    handles: Vec<Handle>,
    /// One handle for each entry or target that has rows.
    groups: Vec<Handle>,
    targets: Vec<TargetRow>,
    /// How many rows were left out only for lack of a value that a condition needs.
    pub(super) undecided: usize,
}

#[derive(Clone, Copy)]
struct Handle {
    /// Of the entry, or of the target row.
    index: u32,
    kernel: u32,
}

impl Handle {
    fn kernel_in(self, report: &Report) -> Option<KernelRef<'_>> {
        let (entry, ordinal) = (report.entries.get(self.index as usize)?, self.kernel);
        Some(KernelRef { entry, kernel: entry.kernels.get(ordinal as usize)?, ordinal })
    }
}

impl RowOrder {
    /// With `names`, sorting by name is quicker.
    pub fn new(report: &Report, query: &Query, names: Option<&PreparedNames>) -> Result<Self, Error> {
        query.check()?;
        let (mut filter, mut handles, mut targets) = (Filter::new(query, report), Vec::new(), Vec::new());
        names
            .filter(|_| query.collection == Collection::Kernels)
            .into_iter()
            .for_each(|names| filter.search(&names.index));
        for (index, entry) in (0..).zip(&report.entries) {
            match query.collection {
                Collection::Kernels => {
                    let numbers = names.map_or(&[][..], |names| &names.index.numbers[index as usize]);
                    handles.extend(filter.kernels_of(entry, numbers).map(|k| Handle { index, kernel: k.ordinal }))
                }
                Collection::Objects if filter.admits_object(entry) => handles.push(Handle { index, kernel: 0 }),
                _ => {}
            }
        }
        if query.collection == Collection::Targets {
            targets = target_rows(query.objects(report), report.analysis);
            handles.extend((0..targets.len() as u32).map(|index| Handle { index, kernel: 0 }));
        }
        let mut order = Self { collection: query.collection, handles, groups: Vec::new(), targets, undecided: 0 };
        order.apply_conditions(report, query)?;
        order.groups = order.handles.chunk_by(|a, b| a.index == b.index).map(|group| group[0]).collect();
        for sort in query.sort.iter().rev() {
            order.sort(report, query.column("sort", &sort.field)?, sort, names);
        }
        Ok(order)
    }

    #[inline(never)]
    fn apply_conditions(&mut self, report: &Report, query: &Query) -> Result<(), Error> {
        let with_column = |condition: Condition| Ok((query.column("where", &condition.field)?, condition));
        let conditions = query.all_conditions().map(with_column).collect::<Result<Vec<_>, Error>>()?;
        if conditions.is_empty() {
            return Ok(());
        }
        let (mut handles, mut undecided) = (core::mem::take(&mut self.handles), 0);
        handles.retain(|&handle| {
            let verdicts =
                || conditions.iter().map(|(column, test)| test.holds(&column.cell(self.row(report, handle)?)));
            let holds = verdicts().all(|verdict| verdict == Some(true));
            undecided += usize::from(!holds && verdicts().all(|verdict| verdict != Some(false)));
            holds
        });
        (self.handles, self.undecided) = (handles, undecided);
        Ok(())
    }

    pub fn total(&self) -> usize {
        self.handles.len()
    }

    /// Where in this order the kernel or object with `id` is.
    pub fn position(&self, report: &Report, id: &Id) -> Option<usize> {
        let (object, kernel) = match self.collection {
            Collection::Kernels => KernelId(id.clone()).split()?,
            Collection::Objects => (ObjectId(id.clone()), 0),
            Collection::Targets => return None,
        };
        let index = report.entries.binary_search_by(|entry| entry.object.id.cmp(&object)).ok()?;
        self.handles.iter().position(|handle| handle.index as usize == index && handle.kernel == kernel)
    }

    fn row<'a>(&'a self, report: &'a Report, handle: Handle) -> Option<Row<'a>> {
        Some(match self.collection {
            Collection::Targets => Row::Target(self.targets.get(handle.index as usize)?),
            Collection::Objects => Row::Object(report.entries.get(handle.index as usize)?),
            Collection::Kernels => Row::Kernel(handle.kernel_in(report)?),
        })
    }

    pub(super) fn rows<'a>(&'a self, report: &'a Report) -> impl Iterator<Item = Row<'a>> {
        self.some_rows(report, 0..self.total())
    }

    pub(super) fn some_rows<'a>(&'a self, report: &'a Report, numbers: Range<usize>) -> impl Iterator<Item = Row<'a>> {
        let handles = self.handles.get(numbers.start..numbers.end.min(self.total())).unwrap_or_default();
        handles.iter().filter_map(|&handle| self.row(report, handle))
    }

    pub fn kernels<'a>(&self, report: &'a Report) -> Vec<KernelRef<'a>> {
        self.handles.iter().filter_map(|handle| handle.kernel_in(report)).collect()
    }

    /// The first row of each image or target that has any.
    pub(super) fn first_rows<'a>(&'a self, report: &'a Report) -> impl Iterator<Item = Row<'a>> {
        self.groups.iter().filter_map(|&handle| self.row(report, handle))
    }

    /// Stable, with unknown values last in either direction.
    #[inline(never)]
    fn sort(&mut self, report: &Report, column: &Column, sort: &Sort, names: Option<&PreparedNames>) {
        let (mut known, mut unknown) = (Vec::with_capacity(self.handles.len()), Vec::new());
        for (rank, &handle) in self.ranks(report, column, names).into_iter().zip(&self.handles) {
            match rank {
                Some(rank) => known.push((if sort.descending { !rank } else { rank }, handle)),
                None => unknown.push(handle),
            }
        }
        sort_by_number(&mut known);
        self.handles = known.into_iter().map(|(_, handle)| handle).chain(unknown).collect();
    }

    /// A number for each row that orders it by `column`.
    fn ranks(&self, report: &Report, column: &Column, known: Option<&PreparedNames>) -> Vec<Option<u64>> {
        let position = |handle: &Handle| Some(u64::from(handle.index) << 32 | u64::from(handle.kernel));
        match (column.field, self.collection) {
            ("id" | "object_id", _) | ("target", Collection::Targets) => self.handles.iter().map(position).collect(),
            ("target", _) => rank_shared(self.rows(report).map(|row| row.entry()?.target.as_ref()), Ord::cmp),
            ("parent_id", _) => {
                rank_shared(self.rows(report).map(|row| row.entry()?.object.parent_id.as_ref()), Ord::cmp)
            }
            ("unit_id", _) => rank_shared(self.rows(report).map(|row| row.entry()?.object.unit_id.as_ref()), Ord::cmp),
            ("demangled", _) => match known {
                Some(known) => self.handles.iter().map(|&handle| known.of_kernel(handle)).collect(),
                None => rank_names(self.rows(report).map(Row::name)),
            },
            _ if column.measure == Measure::Number => {
                self.rows(report).map(|row| column.cell(row).as_number()).collect()
            }
            _ => {
                let cells: Vec<Cell<'_>> = self.rows(report).map(|row| column.cell(row)).collect();
                let texts = cells.iter().map(|cell| match cell {
                    Cell::Text(text) => Some(&**text),
                    _ => None,
                });
                rank_shared(texts, compare_text)
            }
        }
    }
}

/// What makes sorting and searching by name quick. Making it demangles every name.
pub struct PreparedNames {
    /// For each kernel of each entry, the place of its name among all.
    ranks: Vec<Vec<u64>>,
    index: NameIndex,
}

impl PreparedNames {
    pub fn of(report: &Report) -> Self {
        let mut ranks = rank_names(report.kernels().map(|found| Some(&found.kernel.name))).into_iter().flatten();
        let ranks = report.entries.iter().map(|entry| ranks.by_ref().take(entry.kernels.len()).collect()).collect();
        Self { ranks, index: NameIndex::of(report) }
    }

    fn of_kernel(&self, handle: Handle) -> Option<u64> {
        self.ranks.get(handle.index as usize)?.get(handle.kernel as usize).copied()
    }
}

/// Tables show a name without its return type, so that is what they sort by.
fn rank_names<'a>(names: impl Iterator<Item = Option<&'a Name>>) -> Vec<Option<u64>> {
    rank_shared(
        names.map(|name| name.map(Name::demangled).map(|text| text.strip_prefix("void ").unwrap_or(text))),
        compare_text,
    )
}

/// Ranks values of which many are the same reference, comparing only the distinct ones.
fn rank_shared<'a, T: ?Sized + 'a>(
    values: impl Iterator<Item = Option<&'a T>>,
    compare: fn(&T, &T) -> Ordering,
) -> Vec<Option<u64>> {
    let (mut slots, mut distinct) = (HashMap::new(), Vec::new());
    let mut slot_of = |value: &'a T| {
        *slots.entry(core::ptr::from_ref(value)).or_insert_with(|| {
            distinct.push((value, distinct.len()));
            distinct.len() - 1
        })
    };
    let rows: Vec<Option<usize>> = values.map(|value| value.map(&mut slot_of)).collect();
    distinct.sort_unstable_by(|a, b| compare(a.0, b.0));
    let mut ranks = vec![0; distinct.len()];
    for (rank, equal) in (0..).zip(distinct.chunk_by(|a, b| compare(a.0, b.0).is_eq())) {
        equal.iter().for_each(|&(_, slot)| ranks[slot] = rank);
    }
    rows.into_iter().map(|slot| Some(ranks[slot?])).collect()
}
