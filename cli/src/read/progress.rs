//! The progress of a read, on standard error if that is a terminal.

use std::time::Duration;

use fatlens_core::frontend::Progress;
use fatlens_core::frontend::words::counted;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A read that ends sooner would only make the line flicker.
const QUIET_START: Duration = Duration::from_millis(200);

/// Clears itself when dropped.
pub struct ProgressLine(ProgressBar);

impl ProgressLine {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24} {pos:>3}%  {wide_msg}").expect("a valid template");
        Self(ProgressBar::new(100).with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, progress: Progress) {
        if !self.0.is_hidden() && self.0.elapsed() > QUIET_START {
            self.0.update(|state| state.set_pos(progress.percent().into()));
            self.0.set_message(format!("{}, {} so far", progress.phase.label(), counted(progress.kernels, "kernel")));
        }
    }
}
