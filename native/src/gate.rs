//! Reads a gate's rules, and the baseline that they name.

use std::path::{Path, PathBuf};

use fatlens_core::frontend::query::gate::Gate;
use fatlens_core::frontend::{Baseline, Error, Need, Rules};

use crate::Reader;

pub struct GateFiles {
    pub gate: Gate,
    pub baseline_path: PathBuf,
}

impl Reader {
    pub fn read_gate(&self, config: &Path, with_baseline: bool) -> Result<GateFiles, Error> {
        let about = |path: &Path| {
            let name = path.display().to_string();
            move |error: Error| error.about_option(&name)
        };
        let rules = Rules::parse(self.read_text(&config.into())?.text()).map_err(about(config))?;
        let baseline_path = config.with_file_name(rules.baseline_path());
        if !with_baseline && baseline_path.exists() && !Baseline::is_one(self.read_text(&baseline_path)?.text()) {
            return Err(about(&baseline_path)(Error::bad_option(
                "baseline",
                "it is no baseline, so it is not written over",
            )));
        }
        let baseline = with_baseline
            .then(|| Baseline::parse(self.read_text(&baseline_path)?.text()).map_err(about(&baseline_path)));
        let baseline = baseline.transpose().map_err(|error| error.needing(Need::Baseline))?;
        Ok(GateFiles { gate: Gate { rules, baseline }, baseline_path })
    }
}
