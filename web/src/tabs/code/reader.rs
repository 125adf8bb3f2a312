//! Where the reader is in one module and what they have chosen, with every way to change that.

use std::cell::{Ref, RefCell};
use std::rc::{Rc, Weak};

use fatlens_core::frontend::query::diff::Pair;
use fatlens_core::frontend::query::viewer::{Arrival, Destination, Go, Outline, Pointed, Text};
use fatlens_core::frontend::{
    Direction, FunctionId, Highlight, ObjectId, RegisterRef, SearchHit, SourceLine, SourcePosition, View,
};
use serde::{Deserialize, Serialize};
use yew::platform::spawn_local;
use yew::prelude::*;

use super::operations::OperationChoice;
use crate::browser;
use crate::engine::{Workers, use_file};
use crate::navigator::use_navigator;
use crate::view_state::{Place, ViewState};

/// Shown above a line that the text scrolls to.
const ROWS_OF_CONTEXT: usize = 4;
/// Keeps the address short.
const LONGEST_WAY_BACK: usize = 100;

/// It is the view's [`Place`], less what is skipped.
#[derive(Default, Serialize, Deserialize)]
pub struct Reading {
    /// False until the module's first view has arrived.
    pub is_open: bool,
    pub view: View,
    pub shows_bytes: bool,
    pub shows_gauges: bool,
    pub shows_sources: bool,
    pub shows_graph: bool,
    /// What the pointer is on, while the sources are shown.
    #[serde(skip)]
    pub hovered: Option<Pointed>,
    /// The kernel's code for two targets, below the text.
    pub compared: Option<Pair>,
    /// The selected row.
    pub cursor: usize,
    /// As of the latest arrival, which may have opened folds.
    pub row_count: usize,
    #[serde(skip)]
    pub scroll: Scroll,
    pub pick: Option<Pick>,
    pub found: Found,
    /// The lines that jumps left, latest last.
    pub way_back: Vec<usize>,
    pub outline_filter: String,
    pub operations: OperationChoice,
}

/// One of the things that can be shown or not.
pub type Switch = fn(&mut Reading) -> &mut bool;

#[derive(Default, Clone, Copy)]
pub struct Scroll {
    pub first_row: usize,
    /// Tells a second scroll to the same row from the first.
    pub serial: u32,
}

#[derive(Default, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Found {
    #[default]
    NotAsked,
    Nothing,
    Hit(SearchHit),
}

/// What is lit, and where it was picked.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Pick {
    Register {
        register: RegisterRef,
        line: usize,
    },
    /// `lit` is `position` or a call that it is inlined at.
    Source {
        function: FunctionId,
        position: SourcePosition,
        lit: SourceLine,
    },
    /// A line of the source or the PTX beside the code.
    Beside {
        function: FunctionId,
        lit: Highlight,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Move {
    /// Scrolls only as far as it must.
    Step,
    /// A step that Back undoes.
    Jump,
    /// A jump that brings its line to the top.
    Open,
}

#[derive(Clone)]
pub struct Reader {
    pub module: ObjectId,
    reading: Rc<RefCell<Reading>>,
    /// Weak, so that a question in flight does not keep the workers of a cancelled read alive.
    workers: Weak<Workers>,
    redraw: UseForceUpdateHandle,
}

/// A component that paints part of the [`Reading`] must be given that part as a property.
impl PartialEq for Reader {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.reading, &other.reading)
    }
}

/// Reads from the view's place, or else from the line with the byte at `offset`, and keeps that place up to date.
#[hook]
pub fn use_reader(module: &ObjectId, offset: Option<u64>) -> Reader {
    let (workers, navigator) = (Rc::downgrade(&use_file().workers), use_navigator());
    let reading = use_mut_ref(|| Reading { shows_gauges: true, ..Reading::default() });
    let reader = Reader { module: module.clone(), reading, workers, redraw: use_force_update() };
    // The place that both last had, which tells whose turn it is to follow.
    let (agreed, follower) = (use_mut_ref(|| None), reader.clone());
    let asked = navigator.view().place.clone().filter(|_| navigator.view().selected.as_ref() == Some(&**module));
    let own = reader.reading().is_open.then(|| Place::of(&*reader.reading()));
    use_effect_with((offset, asked, own, reader.reading().scroll.serial), move |(offset, asked, own, _)| {
        if agreed.replace(Some((*offset, asked.clone()))) != Some((*offset, asked.clone())) {
            match asked.as_ref().and_then(Place::open::<Reading>) {
                Some(left) => {
                    follower.change(|reading| *reading = Reading { scroll: reading.scroll.to(left.cursor), ..left })
                }
                None => follower.open(Destination::Offset(offset.unwrap_or(0))),
            }
        } else if own.is_some() && own != asked {
            agreed.replace(Some((*offset, own.clone())));
            navigator.amend(ViewState {
                selected: Some(follower.module.0),
                place: own.clone(),
                ..navigator.view().clone()
            });
        }
    });
    reader
}

impl Reader {
    pub fn reading(&self) -> Ref<'_, Reading> {
        self.reading.borrow()
    }

    pub fn on<E>(&self, act: impl Fn(&Self, E) + 'static) -> Callback<E> {
        let reader = self.clone();
        Callback::from(move |event| act(&reader, event))
    }

    pub fn change(&self, edit: impl FnOnce(&mut Reading)) {
        edit(&mut self.reading.borrow_mut());
        self.redraw.force_update();
    }

    pub fn select(&self, row: usize) {
        self.change(|reading| {
            reading.cursor = row;
            if reading.pick.take_if(|pick| matches!(pick, Pick::Beside { .. })).is_some() {
                reading.view.highlight = None;
            }
        });
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        *switch(&mut self.reading.borrow_mut())
    }

    pub fn toggle(&self, switch: Switch) {
        self.change(|reading| *switch(reading) ^= true);
    }

    pub fn hover(&self, pointed: Option<Pointed>) {
        if self.reading().shows_sources && self.reading().hovered != pointed {
            self.change(|reading| reading.hovered = pointed);
        }
    }

    pub fn pick_beside(&self, function: FunctionId, lit: Highlight) {
        self.pick(Some(Pick::Beside { function, lit }));
        self.step_through_lit(Direction::Next);
    }

    pub fn compare(&self, pair: Option<Pair>) {
        self.change(|reading| reading.compared = pair);
    }

    pub fn toggle_fold(&self, line: usize) {
        self.change(|reading| {
            if !reading.view.folded.remove(&line) {
                reading.view.folded.insert(line);
            }
        });
    }

    pub fn pick(&self, pick: Option<Pick>) {
        self.change(|reading| {
            reading.view.highlight = pick.as_ref().map(|pick| match *pick {
                Pick::Register { register, .. } => Highlight::Register(register),
                Pick::Source { lit, .. } => Highlight::Source(lit),
                Pick::Beside { lit, .. } => lit,
            });
            reading.pick = pick;
        });
    }

    pub fn step_through_lit(&self, direction: Direction) {
        let function = match self.reading().pick {
            Some(Pick::Register { register, .. }) => register.function,
            Some(Pick::Source { function, .. } | Pick::Beside { function, .. }) => function,
            None => return,
        };
        self.go(Destination::Lit { function, direction }, Move::Step);
    }

    pub fn search(&self, text: String) {
        self.change(|reading| reading.view.search = text);
        self.go(Destination::NearestMatch, Move::Step);
    }

    pub fn step_through_matches(&self, direction: Direction) {
        self.go(Destination::Match(direction), Move::Step);
    }

    pub fn open(&self, to: Destination) {
        self.go(to, Move::Open);
    }

    /// The row may be beyond those that the outline has drawn, as after End.
    pub fn open_outline_row(&self, filter: String, row: usize) {
        let (Some(workers), reader) = (self.workers.upgrade(), self.clone()) else { return };
        let asked = workers.ask(Outline { module: self.module.clone(), filter, rows: row..row + 1, current: None });
        spawn_local(async move {
            if let Some(entry) = asked.await.and_then(|reply| reply.answer.ok()?.entries.pop()) {
                reader.open(Destination::Line(entry.lines.start));
            }
        });
    }

    pub fn jump(&self, line: usize) {
        self.go(Destination::Line(line), Move::Jump);
        // The way back is a key of the text.
        browser::focus("#lines");
    }

    pub fn step_through_loops(&self, direction: Direction) {
        self.go(Destination::Loop(direction), Move::Jump);
    }

    pub fn back(&self) {
        let line = self.reading.borrow_mut().way_back.pop();
        if let Some(line) = line {
            self.go(Destination::Line(line), Move::Step);
        }
    }

    pub fn copy(&self, function: Option<FunctionId>) {
        let Some(workers) = self.workers.upgrade() else { return };
        let asked = workers.ask(Text { module: self.module.clone(), function });
        spawn_local(async move {
            if let Some(Ok(text)) = asked.await.map(|reply| reply.answer) {
                browser::copy(&text);
            }
        });
    }

    fn go(&self, to: Destination, how: Move) {
        let (Some(workers), reading, reader) = (self.workers.upgrade(), self.reading(), self.clone()) else { return };
        let view = reading.is_open.then(|| reading.view.clone());
        let asked = workers.ask(Go { module: self.module.clone(), view, from_row: reading.cursor, to });
        spawn_local(async move {
            // The viewer's own question reports a module that cannot be read.
            let Some(Ok(arrival)) = asked.await.map(|reply| reply.answer) else { return };
            reader.change(|reading| {
                if matches!(to, Destination::NearestMatch | Destination::Match(_)) {
                    let missed = if reading.view.search.is_empty() { Found::NotAsked } else { Found::Nothing };
                    reading.found = arrival.as_ref().and_then(|arrival| arrival.hit).map_or(missed, Found::Hit);
                }
                if let Some(arrival) = arrival {
                    reading.arrive(arrival, how);
                }
            });
        });
    }
}

impl Scroll {
    fn to(self, row: usize) -> Self {
        Self { first_row: row.saturating_sub(ROWS_OF_CONTEXT), serial: self.serial + 1 }
    }
}

impl Reading {
    fn arrive(&mut self, Arrival { folded, is_aligned, row, row_count, from_line, .. }: Arrival, how: Move) {
        if !self.is_open {
            (self.is_open, self.view.is_aligned) = (true, is_aligned);
        } else if how != Move::Step && row != self.cursor {
            self.way_back.push(from_line);
            self.way_back.drain(..self.way_back.len().saturating_sub(LONGEST_WAY_BACK));
        }
        let is_drawn = browser::document().get_element_by_id(&format!("lines-{row}")).is_some();
        if how == Move::Open || !is_drawn {
            self.scroll = self.scroll.to(row);
        }
        (self.view.folded, self.cursor, self.row_count) = (folded, row, row_count);
    }
}
