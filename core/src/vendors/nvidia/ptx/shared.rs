//! Adds up the static shared memory that a kernel declares or reaches: its own, the module's and its callees'.

use hashbrown::{HashMap, HashSet};

use super::module::{Function, SharedVariable};
use crate::base::fault::{Fault, capacity};
use crate::base::prelude::*;
use crate::vendors::text::tokens::{comment, is_name_byte, name};

/// Steps through the call graph, for all kernels of a module together. NCCL's modules take a few thousand.
const STEPS: usize = 20_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Use {
    Variable(usize),
    Function(usize),
}

pub struct SharedMemory<'m, 'a> {
    variables: &'m [SharedVariable<'a>],
    functions: &'m [Function<'a>],
    /// What each function names. Empty if no shared memory lies outside the kernels, as in most modules.
    uses: Vec<Vec<Use>>,
    steps: usize,
}

impl<'m, 'a> SharedMemory<'m, 'a> {
    pub fn new(text: &'a [u8], variables: &'m [SharedVariable<'a>], functions: &'m [Function<'a>]) -> Self {
        let callees = || functions.iter().enumerate().filter(|(_, function)| !function.is_kernel);
        let mut uses = Vec::new();
        if !variables.is_empty() || callees().any(|(_, function)| !function.shared.is_empty()) {
            let named_variables =
                variables.iter().enumerate().map(|(index, variable)| (variable.name, Use::Variable(index)));
            let names = named_variables
                .chain(callees().map(|(index, function)| (function.name, Use::Function(index))))
                .collect();
            let names = Names::new(names);
            uses = functions.iter().map(|function| names.used_in(text, function)).collect();
        }
        Self { variables, functions, uses, steps: 0 }
    }

    /// The variables that count for function number `kernel`.
    pub fn of(&mut self, kernel: usize) -> Result<Vec<&'m SharedVariable<'a>>, Fault> {
        let (mut found, mut seen, mut waiting) = (Vec::new(), HashSet::new(), vec![Use::Function(kernel)]);
        while let Some(next) = waiting.pop() {
            match next {
                Use::Variable(index) => found.push(&self.variables[index]),
                Use::Function(index) => {
                    let (own, uses) =
                        (&self.functions[index].shared, self.uses.get(index).map_or(&[][..], Vec::as_slice));
                    self.steps += own.len() + uses.len();
                    if self.steps > STEPS {
                        return Err(capacity!("following its calls to add up shared memory takes over {STEPS} steps"));
                    }
                    found.extend(own);
                    waiting.extend(uses.iter().filter(|&&used| seen.insert(used)));
                }
            }
        }
        Ok(found)
    }
}

struct Names<'a> {
    uses: HashMap<&'a [u8], Use>,
    /// The bytes that start a name or a comment. A search runs past all others.
    stops: [bool; 256],
    /// The same, if there are three, as when all names are mangled. Then the search is vector code.
    three_stops: Option<[u8; 3]>,
}

impl<'a> Names<'a> {
    fn new(uses: HashMap<&'a [u8], Use>) -> Self {
        let mut stops = [false; 256];
        let firsts = uses.keys().filter_map(|name| name.first()).filter(|first| !matches!(first, b'%' | b'0'..=b'9'));
        firsts.chain(b"/#").for_each(|&byte| stops[usize::from(byte)] = true);
        let listed: Vec<u8> = (0..=u8::MAX).filter(|&byte| stops[usize::from(byte)]).collect();
        Self { uses, stops, three_stops: listed.try_into().ok() }
    }

    fn next_stop(&self, text: &[u8]) -> Option<usize> {
        match self.three_stops {
            Some([a, b, c]) => memchr::memchr3(a, b, c, text),
            None => text.iter().position(|&byte| self.stops[usize::from(byte)]),
        }
    }

    fn used_in(&self, text: &[u8], function: &Function<'_>) -> Vec<Use> {
        let body = function.body.of(text).unwrap_or_default();
        let own: HashSet<&[u8]> = function.shared.iter().map(|variable| variable.name).collect();
        let (mut position, mut uses) = (0, HashSet::<Use>::new());
        while let Some(skipped) = self.next_stop(&body[position..]) {
            let (before, rest) = body.split_at(position + skipped);
            let Ok((_, name)) = name(rest) else {
                position = before.len() + comment(rest).map_or(1, |(_, comment)| comment.len());
                continue;
            };
            position = before.len() + name.len();
            if !before.last().is_some_and(|&last| last == b'.' || is_name_byte(last)) {
                uses.extend(self.uses.get(name).filter(|_| !own.contains(name)));
            }
        }
        let mut uses: Vec<Use> = uses.into_iter().collect();
        uses.order();
        uses
    }
}
