//! Walks bytes that no table describes.

use super::packed::Packed;
use super::scan::{ScanStep, Scanner};
use super::scope::Placement;
use super::walk::Walker;
use crate::base::fault::capacity;
use crate::base::location::Span;
use crate::formats::archive::zip;

impl Walker<'_, '_> {
    pub fn scan(&mut self, span: Span) {
        self.scan_with_appended(span, u64::MAX);
    }

    /// Scans from `start` on. The file's own contents end at `own_end`, and what follows was appended.
    pub fn scan_to_end(&mut self, start: u64, own_end: u64) {
        let (space, own_end) = (self.scope.space, own_end.max(start));
        // Scanning would find a stored zip's code before its directory, and so without the names of its members.
        let is_worth_a_look = !self.scope.is_forward_only && own_end < space.size();
        let zip = is_worth_a_look.then(|| zip::extent(space)).flatten().filter(|zip| zip.offset >= start);
        self.scan_with_appended(Span::between(start, zip.map_or(space.size(), |zip| zip.offset)), own_end);
        if let Some(zip) = zip {
            self.add_region(Placement::of(self.scope), zip);
        }
    }

    fn scan_with_appended(&mut self, span: Span, appended_from: u64) {
        let placement = Placement { found_by_scanning: true, ..Placement::of(self.scope) };
        self.scope.space.expect(span);
        let (mut scanner, mut reported) = (Scanner::new(self.scope.space, span, &self.limits), span.offset);
        scanner.appended_from = appended_from;
        // A host's tables say whether it is whole. Of bytes that have no contents of their own, nothing does.
        scanner.may_be_cut = (self.has_gaps() || appended_from == 0) && span.end() == self.scope.space.size();
        let mut unended_zip = None;
        while !self.job.is_in_vain() {
            match scanner.step() {
                ScanStep::Found(unit) => {
                    reported += unit.span.size;
                    self.add_unit(&placement, unit);
                }
                ScanStep::Packed(Packed::ZipMember, offset) => unended_zip = unended_zip.or(Some(offset)),
                ScanStep::Packed(packed, offset) => {
                    unended_zip = unended_zip.filter(|_| !matches!(packed, Packed::Zip(_)));
                    let end = self.packed(packed, Span::between(offset, span.end()), scanner.earliest);
                    end.into_iter().for_each(|end| scanner.skip_to(end));
                }
                ScanStep::Progress => {
                    self.job.add_progress(self.scope.weigh(scanner.position.saturating_sub(reported)));
                    reported = reported.max(scanner.position);
                }
                ScanStep::GaveUp => {
                    return self.add_gap(capacity!(
                        at = scanner.position,
                        "scanning stopped {at}, after too many false magics"
                    ));
                }
                ScanStep::End => {
                    unended_zip
                        .and_then(|at| self.packed(Packed::ZipMember, Span::between(at, span.end()), scanner.earliest));
                    return;
                }
            }
        }
    }
}
