//! The read of a diff's second file, which goes on whatever tab is shown.

use std::cell::RefCell;
use std::rc::Rc;

use fatlens_core::frontend::query::diff::Changes;
use fatlens_core::frontend::{Options, Question};
use fatlens_worker::protocol::{Request, Stage};
use futures_util::StreamExt;
use futures_util::future::abortable;
use js_sys::Array;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::{AbortOnDrop, Chosen, FileAt, OpenFile, Workers};

#[derive(PartialEq)]
pub enum SideState {
    Idle,
    Reading { percent: u8 },
    Failed(String),
}

#[derive(Clone)]
pub struct OtherSide {
    pub state: UseStateHandle<SideState>,
    running: Rc<RefCell<Option<AbortOnDrop>>>,
}

impl PartialEq for OtherSide {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

/// For the workspace, which provides the result as a context.
#[hook]
pub fn use_new_other_side() -> OtherSide {
    OtherSide { state: use_state_eq(|| SideState::Idle), running: use_mut_ref(|| None) }
}

impl OtherSide {
    /// Every read ends with the file's digest anyway.
    pub fn options() -> Options {
        Options { file_digest: false, ..Changes.needs().unwrap_or_default() }
    }

    pub fn start(&self, file: &OpenFile, files: Vec<FileAt>) {
        let state = self.state.setter();
        state.set(SideState::Reading { percent: 0 });
        let (reading, handle) = abortable(read(file.clone(), files, state.clone()));
        self.running.replace(Some(AbortOnDrop(handle)));
        spawn_local(async move {
            if let Ok(outcome) = reading.await {
                state.set(outcome.map_or_else(SideState::Failed, |()| SideState::Idle));
            }
        });
    }

    pub fn cancel(&self) {
        self.running.take();
        self.state.set(SideState::Idle);
    }
}

async fn read(file: OpenFile, files: Vec<FileAt>, state: UseStateSetter<SideState>) -> Result<(), String> {
    let stopped = || "The read stopped, perhaps for lack of memory. The command can compare them.".to_owned();
    let (other, mut statuses) = Workers::start(&file.workers.program, Chosen::new(files), OtherSide::options());
    loop {
        match statuses.next().await.ok_or_else(stopped)?.stage {
            Stage::Reading(progress) => state.set(SideState::Reading { percent: progress.percent() }),
            Stage::Starting | Stage::Hashing => {}
            Stage::Done => break,
            Stage::Failed(error) => return Err(error.message),
            Stage::Crashed(_) => return Err(stopped()),
        }
    }
    let report =
        other.request::<()>(Request::HandOver, &Array::new()).await.and_then(|reply| reply.blob).ok_or_else(stopped)?;
    let attachments: Array = other.chosen.files.iter().collect();
    attachments.unshift(&report);
    let reply = file.workers.request(Request::CompareWith, &attachments).await.ok_or_else(stopped)?;
    reply.answer.map_err(|error| error.message)
}
