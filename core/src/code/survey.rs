//! Decodes all functions of an image as it is read, and keeps only what was asked of them.

use super::digest::digest;
use super::image::{KernelIndex, OpenImage};
use super::matcher::Matcher;
use super::{Decoders, Language, uses};
use crate::base::limits::Limits;
use crate::base::prelude::*;
use crate::report::{Entry, Findings, FunctionMatches, Matches, Name, NamePattern, Pattern, Survey, passes, trim_nuls};
use crate::source::Space;

/// What is worth keeping from one image to the next.
#[derive(Default)]
pub struct Surveyor {
    decoders: Decoders,
    matcher: Option<(Pattern, Matcher)>,
}

impl Surveyor {
    /// An image that cannot be decoded is left without findings, and the answers count those.
    pub fn survey(&mut self, survey: &Survey, limits: &Limits, entry: &mut Entry, space: Space<'_>) {
        let bytes = match space {
            _ if Language::of_image(entry).is_none() => return,
            Space::Memory(bytes) => Cow::Borrowed(if entry.dialect().is_some() { trim_nuls(bytes) } else { bytes }),
            _ if let Ok(bytes) = space.load(limits) => Cow::Owned(bytes),
            _ => return,
        };
        let Ok(OpenImage { set, functions, .. }) = self.decoders.open_any(limits, entry, &bytes) else { return };
        if self.matcher.as_ref().map(|(pattern, _)| pattern) != survey.search.as_ref() {
            self.matcher = survey.search.as_ref().and_then(|one| Some((one.clone(), Matcher::new(one).ok()?)));
        }
        let (kernels, dialect, mut matches) = (KernelIndex::of(entry), entry.dialect(), Matches::default());
        let patterns = Vec::from_iter(survey.names.iter().map(|name| NamePattern::new(name)));
        let is_wanted = |name: &Name| passes(&patterns, |pattern| pattern.admits(name));
        for function in functions.iter().filter(|function| is_wanted(&function.name)) {
            let (code, ordinal) = (function.code(&bytes), kernels.of_function(function));
            if let Some((_, matcher)) = &mut self.matcher {
                let mut count = 0;
                let counts = set.texts(code, &mut |_, text| count += usize::from(matcher.is_match(text)));
                matches.searched += counts.total as u64;
                matches.unknown += counts.unknown as u64;
                let (name, offset) = (function.name.clone(), function.span.offset);
                matches.functions.extend((count > 0).then_some(FunctionMatches {
                    name,
                    kernel: ordinal,
                    offset,
                    count,
                }));
            }
            if let Some(kernel) = ordinal.map(|ordinal| &mut entry.kernels[ordinal as usize]) {
                let digest = survey.digests.then(|| digest(&*set, dialect, function, &bytes));
                let uses = survey.uses.then(|| uses::of(&*set, code, kernel));
                kernel.add_findings(Findings { digest, uses });
            }
        }
        entry.matches = self.matcher.is_some().then(|| Box::new(matches));
    }
}
