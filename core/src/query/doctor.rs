//! Which of these packages run on a machine, why not, and what to do.

use super::{Question, Subject};
use crate::analysis::compatibility::{Driver, Verdict};
use crate::analysis::environment::{Environment, Finding};
use crate::analysis::machine::Machine;
use crate::base::error::{Error, Need};
use crate::base::prelude::*;
use crate::base::target::Vendor;
use crate::discover::Options;
use crate::report::Analysis;
use crate::view::diagnosis::{Diagnosis, GpuSummary, PackageRow};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Doctor {
    pub machine: Machine,
    /// The names of the libraries that the loader finds outside the environment.
    pub system_libraries: Vec<String>,
}

impl Doctor {
    fn driver(&self) -> Result<Option<Driver>, Error> {
        self.machine.driver.as_deref().map(str::parse).transpose().map_err(|reason| Error::bad_option("driver", reason))
    }
}

impl Question for Doctor {
    type Answer<'a> = Diagnosis;

    /// Only headers are read, and then the few images that a verdict hangs on.
    fn needs(&self) -> Result<Options, Error> {
        if self.machine.cards.is_empty() {
            let reason = self
                .machine
                .notes
                .iter()
                .fold(String::from("no GPU was found on this machine."), |text, note| text + " " + note);
            return Err(Error::bad_option("gpus", reason).needing(Need::Gpu));
        }
        self.driver()?;
        Ok(Options { analysis: Analysis::Inventory, skips_data: true, ..Options::default() })
    }

    fn answer(self, Subject { report, inputs, of_rows, .. }: Subject<'_>) -> Result<Diagnosis, Error> {
        let (driver, cards) = (self.driver()?, &self.machine.cards);
        let environment =
            of_rows.latest(&self.system_libraries, || Ok(Environment::read(report, inputs, &self.system_libraries)))?;
        let (mut gpus, mut rows) = (Vec::new(), Vec::new());
        for card in cards {
            // With GPUs of two vendors, a package need not serve both.
            let is_for_another = |finding: &Finding| {
                finding.libraries.is_empty()
                    && finding.verdict == Verdict::None
                    && cards.iter().any(|other| finding.vendors.contains(&other.gpu.vendor()))
            };
            let findings =
                environment.findings(report, inputs, &card.gpu, driver).into_iter().filter(|one| !is_for_another(one));
            let mut own: Vec<PackageRow> = findings.map(|finding| PackageRow::of(finding, card)).collect();
            own.order_by(PackageRow::rank);
            gpus.push(GpuSummary::of(card, &own));
            rows.extend(own);
        }
        let is_driver_open = driver.is_none() && cards.iter().any(|card| card.gpu.vendor() == Vendor::Nvidia);
        let open =
            is_driver_open.then(|| "The driver is not known, so a recent enough one is taken for granted.".into());
        let Machine { driver, notes, .. } = self.machine;
        Ok(Diagnosis { gpus, driver, notes: notes.into_iter().chain(open).collect(), rows })
    }
}
