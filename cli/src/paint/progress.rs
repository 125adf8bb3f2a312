//! The progress of a read, on standard error if that is a terminal.

use std::time::Duration;

use fatlens_core::frontend::Progress;
use fatlens_core::frontend::words::counted;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A read that ends sooner would only make the line flicker.
const QUIET_START: Duration = Duration::from_millis(200);

/// It clears itself when dropped.
pub fn line() -> Box<dyn Fn(Progress) + Sync> {
    let style = ProgressStyle::with_template("{bar:24} {pos:>3}%  {wide_msg}").expect("a valid template");
    let bar = ProgressBar::new(100).with_style(style).with_finish(ProgressFinish::AndClear);
    Box::new(move |progress| {
        if !bar.is_hidden() && bar.elapsed() > QUIET_START {
            bar.update(|state| state.set_pos(progress.percent().into()));
            bar.set_message(format!("{}, {} so far", progress.phase.label(), counted(progress.kernels, "kernel row")));
        }
    })
}
