//! Which tokens of an operation were printed before which, side by side or through others.

use hashbrown::{HashMap, HashSet};

use crate::text::Token;

#[derive(Default)]
pub struct Order<'a>(HashMap<&'a str, HashSet<&'a str>>);

impl<'a> Order<'a> {
    pub fn add(&mut self, tokens: &[Token<'a>]) {
        for pair in tokens.windows(2).filter(|pair| pair[0].site == pair[1].site) {
            self.0.entry(pair[0].text).or_default().insert(pair[1].text);
        }
    }

    pub fn is_before(&self, from: &str, to: &str) -> bool {
        let (mut seen, mut next) = (HashSet::new(), vec![from]);
        while let Some(one) = next.pop() {
            next.extend(self.0.get(one).into_iter().flatten().filter(|&&later| seen.insert(later)));
        }
        seen.contains(to)
    }
}
