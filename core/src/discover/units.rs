//! Walks fatbins, bundles and offload binaries that stand back to back, and finds its way on after a damaged one.

use super::scan::Scanner;
use super::scope::Placement;
use super::walk::Walker;
use crate::base::fault::{Fault, unsupported};
use crate::base::kinds::{Inspection, UnitKind};
use crate::base::location::Span;
use crate::formats::{FoundUnit, ReadUnit, bundle, fatbin, offload};

impl Walker<'_, '_> {
    pub fn file_of_units(&mut self, kind: UnitKind, read: ReadUnit) -> Result<(), Fault> {
        read(self.scope.space, 0, &self.limits).map_err(|fault| match fault.state {
            Inspection::Unsupported => unsupported!("a {kind} of another form ({})", fault.message),
            _ => fault,
        })?;
        self.units(&Placement::of(self.scope), self.scope.space.whole(), read);
        Ok(())
    }

    /// Units back to back, with zeros between. After damage, reading resumes at the next sound one.
    pub fn units(&mut self, placement: &Placement, span: Span, read: ReadUnit) {
        let space = self.scope.space.until(span.end());
        let (mut position, first_ordinal) = (span.offset, self.next_ordinal);
        let mut scanner = Scanner::new(space, span, &self.limits);
        while let Some(start) =
            space.skip_zeros(position).ok().filter(|&start| start < span.end() && !self.job.is_in_vain())
        {
            let unit = read(space, start, &self.limits).map_err(|fault| (fault, scanner.resume_at(start)));
            let unit = match unit {
                Ok(unit) => self.trimmed_to_next(unit, span.end(), read),
                Err((_, Some(unit))) if unit.span.offset == start => unit,
                Err((fault, next)) => {
                    let end = next.as_ref().map_or(span.end(), |unit| unit.span.offset);
                    self.add_imageless_section(placement, Span::between(start, end), Some(fault));
                    let Some(unit) = next else { return };
                    unit
                }
            };
            position = unit.span.end();
            if unit.entries.is_empty() {
                self.add_imageless_section(placement, unit.span, None);
            } else {
                self.add_unit(placement, unit);
            }
        }
        if self.next_ordinal == first_ordinal && span.size > 0 {
            self.add_imageless_section(placement, span, None);
        }
    }

    /// A wrong size or offset can make `unit` claim the ones after it. If it looks damaged, it ends at the next.
    fn trimmed_to_next(&self, unit: FoundUnit, end: u64, read: ReadUnit) -> FoundUnit {
        let space = self.scope.space.until(end);
        let start_of = |offset| space.read_up_to(Span::new(offset, 4)).unwrap_or_default();
        let following = start_of(space.skip_zeros(unit.span.end()).unwrap_or(end));
        let magics = [fatbin::MAGIC, bundle::MAGIC, bundle::COMPRESSED_MAGIC, offload::MAGIC];
        if !unit.is_damaged() && magics.iter().any(|magic| magic.starts_with(&following)) {
            return unit;
        }
        let mut scanner = Scanner::new(space, Span::between(unit.span.offset + 1, end), &self.limits);
        let mut found =
            core::iter::successors(scanner.resume_at(unit.span.offset + 1), |last| scanner.resume_at(last.span.end()));
        let next = found.find(|other| other.kind == unit.kind || other.span.offset >= unit.span.end());
        let swallowed = next.filter(|next| next.span.offset < unit.span.end());
        swallowed
            .and_then(|next| read(space.until(next.span.offset), unit.span.offset, &self.limits).ok())
            .unwrap_or(unit)
    }
}
