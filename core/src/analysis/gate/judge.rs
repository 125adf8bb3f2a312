//! Finds every way in which a build breaks the rules.

use alloc::collections::BTreeSet;

use super::baseline::{Baseline, KernelState, LibraryState, generations};
use super::rules::{Rule, Rules};
use crate::analysis::cards::Card;
use crate::analysis::compatibility::{Requirement, libraries};
use crate::analysis::diff::{Sides, pair_paths};
use crate::base::error::Error;
use crate::base::kinds::{Inspection, ObjectKind};
use crate::base::prelude::*;
use crate::base::words::{grouped, listed, readable_bytes};
use crate::report::{Analysis, Entry, Name, NamePattern, Report, Selection};

#[derive(Debug, Clone, Serialize)]
pub struct Breach {
    pub rule: Rule,
    pub member: Option<String>,
    pub kernel: Option<String>,
    pub message: String,
}

pub struct Judged {
    /// The gravest first.
    pub breaches: Vec<Breach>,
    /// How many more an exception allowed.
    pub excepted: usize,
    pub unused_exceptions: Vec<String>,
}

struct Judge<'a> {
    rules: &'a Rules,
    exceptions: Vec<(NamePattern, usize)>,
    breaches: Vec<Breach>,
}

/// `now` is the baseline of `report`.
pub fn judge(report: &Report, rules: &Rules, before: &Baseline, now: &Baseline) -> Result<Judged, Error> {
    let exceptions = rules.exceptions.iter().map(|one| (NamePattern::new(&one.name), 0)).collect();
    let mut judge = Judge { rules, exceptions, breaches: Vec::new() };
    judge.coverage(report, now);
    judge.cards(report)?;
    judge.sizes(before, now);
    let newer_paths =
        pair_paths(Sides { before, after: now }.map(|side| side.libraries.keys().map(String::as_str).collect()));
    for path in before.libraries.keys().filter(|path| !newer_paths.contains_key(path.as_str())) {
        judge.add(Rule::LibraryRemoved, Some(path), "it is gone, or has no GPU code left".into());
    }
    let older_paths = alloc::collections::BTreeMap::from_iter(newer_paths.iter().map(|(old, new)| (*new, *old)));
    for (path, library) in &now.libraries {
        let old = older_paths.get(path.as_str()).map(|old| &before.libraries[*old]);
        judge.library(path, old.unwrap_or(&LibraryState::default()), library);
    }
    let Judge { exceptions, mut breaches, .. } = judge;
    breaches.order_by(|breach| breach.rule);
    let unused = rules.exceptions.iter().zip(&exceptions).filter(|(_, (_, uses))| *uses == 0);
    let unused_exceptions = unused.map(|(one, _)| one.name.clone()).collect();
    Ok(Judged { breaches, excepted: exceptions.iter().map(|(_, uses)| uses).sum(), unused_exceptions })
}

/// Machine code for a vendor whose cards no rule is about, such as Intel's in a SYCL library.
pub fn is_foreign(entry: &Entry) -> bool {
    let object = &entry.object;
    (object.kind, object.inspection) == (ObjectKind::Unknown, Inspection::Unsupported)
        && object.target.as_deref().is_some_and(|target| target.starts_with("spir64"))
}

impl Judge<'_> {
    fn add(&mut self, rule: Rule, member: Option<&str>, message: String) {
        self.breaches.push(Breach { rule, member: member.map(Into::into), kernel: None, message });
    }

    fn add_of_kernel(&mut self, rule: Rule, member: &str, (key, state): (&String, &KernelState), message: String) {
        let names = [state.name.clone(), Some(Name::new(key))];
        let allowing =
            self.rules.exceptions.iter().zip(&mut self.exceptions).filter(|(one, _)| one.allow.contains(&rule));
        match allowing
            .map(|(_, compiled)| compiled)
            .find(|(pattern, _)| names.iter().flatten().any(|name| pattern.admits(name)))
        {
            Some((_, uses)) => *uses += 1,
            None => {
                self.breaches.push(Breach { rule, member: Some(member.into()), kernel: Some(key.clone()), message })
            }
        }
    }

    fn coverage(&mut self, report: &Report, now: &Baseline) {
        let unread = report.entries.iter().filter(|entry| entry.object.inspection.is_gap() && !is_foreign(entry));
        for same in Vec::from_iter(unread).chunk_by(|a, b| a.object.member == b.object.member) {
            let why = same[0].object.limitations.first().map_or("", String::as_str);
            self.add(Rule::Coverage, same[0].object.member.as_deref(), format!("it was not read whole: {why}"));
        }
        let is_unexplained = self.breaches.is_empty()
            && report.coverage_of(report.entries.iter().filter(|entry| !is_foreign(entry))).is_partial();
        let gaps = [
            (is_unexplained, "some of it could not be read"),
            (report.analysis == Analysis::Inventory, "it is an inventory, which has no kernels"),
            (report.selection != Selection::default(), "it was saved with filters"),
            (now.libraries.is_empty(), "it has no GPU code"),
        ];
        gaps.into_iter().filter(|(holds, _)| *holds).for_each(|(_, gap)| self.add(Rule::Coverage, None, gap.into()));
    }

    fn cards(&mut self, report: &Report) -> Result<(), Error> {
        let (cards, driver, libraries) =
            (&self.rules.cards, self.rules.driver()?, libraries(report, &Selection::default()));
        for (names, least, wanted) in
            [(&cards.native, Requirement::Native, "have native code for"), (&cards.run, Requirement::Jit, "run on")]
        {
            for card in names.iter().flat_map(|name| Card::parse(name)) {
                let own = Vec::from_iter(libraries.iter().filter(|library| library.is_for(card.gpu.vendor())));
                let verdicts = Vec::from_iter(own.iter().map(|library| library.verdict(&card.gpu, driver)));
                if own.is_empty() || (cards.any_library && !least.is_met(&verdicts, false)) {
                    self.add(Rule::Cards, None, format!("it must {wanted} {}, and no library does", card.name));
                }
                for (library, verdict) in own
                    .iter()
                    .zip(verdicts)
                    .filter(|(_, verdict)| !cards.any_library && !least.is_met(&[*verdict], true))
                {
                    let path = library.member.as_deref().unwrap_or(&report.artifact.name);
                    self.add(
                        Rule::Cards,
                        Some(path),
                        format!("it must {wanted} {}, and its verdict is `{verdict}`", card.name),
                    );
                }
            }
        }
        Ok(())
    }

    /// What `value` is past, if anything.
    fn excess(&self, rule: Rule, before: Option<u64>, value: u64, shown: fn(u64) -> String) -> Option<String> {
        let budget = self.rules.budgets.get(&rule).map(|budget| budget.of(0)).filter(|&budget| value > budget);
        let grown = before.filter(|&before| value > self.rules.tolerated(rule, before));
        let over = budget.map(|budget| format!("{}, past its budget of {}", shown(value), shown(budget)));
        over.or_else(|| Some(format!("{} → {}", shown(grown?), shown(value))))
    }

    fn sizes(&mut self, before: &Baseline, now: &Baseline) {
        let sizes = [
            (Rule::FileBytes, before.file_bytes, now.file_bytes),
            (Rule::InstalledBytes, before.installed_bytes, now.installed_bytes),
        ];
        for (rule, before, now) in sizes {
            self.excess(rule, Some(before), now, readable_bytes)
                .into_iter()
                .for_each(|excess| self.add(rule, None, excess));
        }
    }

    fn library(&mut self, path: &str, old: &LibraryState, new: &LibraryState) {
        let stopped = &old.runs_on - &new.runs_on;
        let cards = generations().filter(|card| stopped.contains(&card.gpu.to_string())).map(|card| card.name);
        let losses = [
            (Rule::CardLost, "it no longer runs on", cards.collect()),
            (Rule::TargetLost, "it lost the machine code for", &old.machine_code - &new.machine_code),
            (Rule::PtxLost, "it lost the PTX for", &old.ptx - &new.ptx),
        ];
        for (rule, words, lost) in losses.into_iter().filter(|(_, _, lost): &(_, _, BTreeSet<String>)| !lost.is_empty())
        {
            self.add(rule, Some(path), format!("{words} {}", listed(lost)));
        }
        for kernel @ (key, state) in &old.kernels {
            // A target that is gone as a whole has been named above.
            let is_missing = |target: &&String| {
                (new.machine_code.contains(*target) || new.ptx.contains(*target))
                    && !new.kernels[key].by_target.contains_key(*target)
            };
            let missing = new.kernels.contains_key(key).then(|| listed(state.by_target.keys().filter(is_missing)));
            match missing {
                None => self.add_of_kernel(Rule::KernelRemoved, path, kernel, "it is gone".into()),
                Some(targets) if targets.is_empty() => {}
                Some(targets) => {
                    self.add_of_kernel(Rule::KernelRemoved, path, kernel, format!("it is gone from {targets}"))
                }
            }
        }
        new.kernels.iter().for_each(|kernel| self.kernel(path, old.kernels.get(kernel.0), kernel));
    }

    fn kernel(&mut self, path: &str, old: Option<&KernelState>, kernel: (&String, &KernelState)) {
        for (index, rule) in Rule::OF_KERNELS.into_iter().enumerate() {
            let excess = |(target, figures): (&String, &[Option<u32>; 4])| {
                let [registers, _, stack, spills] = *figures;
                let known = old.and_then(|old| old.by_target.get(target));
                // Where spills are not stated, a stack is the only sign of them.
                let may_spill = spills.is_none() && registers.is_some() && stack > Some(0);
                let is_judged_when_new = rule == Rule::Spills || (rule == Rule::PrivateBytes && may_spill);
                let elsewhere =
                    || old.and_then(|old| old.by_target.values().filter_map(|other| other[index]).max()).unwrap_or(0);
                let before = known
                    .and_then(|known| known[index])
                    .or_else(|| (is_judged_when_new && known.is_none()).then(elsewhere));
                let excess = self.excess(rule, before.map(u64::from), figures[index]?.into(), grouped)?;
                Some((figures[index], format!("{excess} on {target}")))
            };
            let all = Vec::from_iter(kernel.1.by_target.iter().filter_map(excess));
            let Some((_, worst)) = all.iter().max() else { continue };
            let more = if all.len() > 1 { format!(", and on {} more", all.len() - 1) } else { String::new() };
            self.add_of_kernel(
                rule,
                path,
                kernel,
                format!("{}{worst}{more}", if old.is_none() { "it is new: " } else { "" }),
            );
        }
    }
}
