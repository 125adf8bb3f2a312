//! Runs a session's jobs on several threads.

use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use fatlens_core::frontend::{Error, ErrorCode, Inputs, Job, Outcome, Progress, Scratch, Session, run};

struct Pool<'a> {
    session: Mutex<Session>,
    changed: Condvar,
    watch: &'a (dyn Fn(Progress) + Sync),
}

pub fn run_to_end(
    session: Session,
    inputs: &(dyn Inputs + Sync),
    threads: usize,
    watch: &(dyn Fn(Progress) + Sync),
) -> Session {
    let pool = Pool { session: Mutex::new(session), changed: Condvar::new(), watch };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || pool.work(inputs));
        }
        pool.work(inputs);
    });
    pool.session.into_inner().unwrap_or_else(PoisonError::into_inner)
}

impl Pool<'_> {
    fn work(&self, inputs: &dyn Inputs) {
        let _guard = EndsOnPanic(self);
        let mut scratch = Scratch::default();
        while let Some(job) = self.next_job() {
            run(job, inputs, &mut scratch, &mut |outcome| self.accept(outcome));
        }
    }

    fn lock(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_job(&self) -> Option<Job> {
        let mut session = self.lock();
        while !session.is_done() {
            match session.next_job() {
                None => session = self.changed.wait(session).unwrap_or_else(PoisonError::into_inner),
                job => return job,
            }
        }
        None
    }

    fn accept(&self, outcome: Outcome) -> ControlFlow<()> {
        let (flow, progress) = {
            let mut session = self.lock();
            (session.accept(outcome), session.progress())
        };
        self.changed.notify_all();
        (self.watch)(progress);
        flow
    }
}

/// Without it, the other threads would wait for ever for the job of one that panicked.
struct EndsOnPanic<'a>(&'a Pool<'a>);

impl Drop for EndsOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.lock().fail(Error::new(ErrorCode::TargetUnavailable, "A thread stopped while reading."));
            self.0.changed.notify_all();
        }
    }
}
