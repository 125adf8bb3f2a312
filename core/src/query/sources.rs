//! The user's source files, by the paths that they had when the code was built.

use hashbrown::HashMap;

use crate::analysis::runtime::TextFile;
use crate::base::error::Error;
use crate::base::id::InputId;
use crate::base::prelude::*;
use crate::base::words::listed;
use crate::source::{Input, Inputs};

/// Each file that has been looked for, as lines.
#[derive(Default)]
pub struct SourceTexts(HashMap<String, Result<Option<Vec<String>>, Error>>);

pub(super) type SourceFiles<'a> = Option<(&'a [Input], &'a dyn Inputs)>;

impl SourceTexts {
    /// `None` if no file has that name.
    pub(super) fn lines(&mut self, files: SourceFiles<'_>, built_from: &str) -> Result<Option<&[String]>, Error> {
        let read = || {
            let Some((list, inputs)) = files else { return Ok(None) };
            let Some(index) = nearest(list, built_from)? else { return Ok(None) };
            Ok(Some(TextFile::read(inputs, InputId(index), &list[index])?.text().lines().map(String::from).collect()))
        };
        self.0.entry_ref(built_from).or_insert_with(read).as_ref().map(Option::as_deref).map_err(Error::clone)
    }
}

/// The file whose path ends most like `built_from`. Of those, one whose whole path fits goes first.
fn nearest(list: &[Input], built_from: &str) -> Result<Option<usize>, Error> {
    let steps = |path| str::rsplit(path, ['/', '\\']).filter(|step| !matches!(*step, "" | "."));
    let likeness = |index: usize| {
        let shared = steps(&list[index].path).zip(steps(built_from)).take_while(|(own, wanted)| own == wanted).count();
        (shared, shared == steps(&list[index].path).count())
    };
    let best = (0..list.len()).map(likeness).max().filter(|(shared, _)| *shared > 0);
    match (0..list.len()).filter(|&index| Some(likeness(index)) == best).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [only] => Ok(Some(only)),
        ref several => {
            let paths = listed(several.iter().take(4).map(|&index| &list[index].path));
            Err(Error::bad_option("sources", format!("{built_from} could be any of {paths}. Give only the right one")))
        }
    }
}
