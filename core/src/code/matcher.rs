//! A regular expression, for the text of one instruction at a time.

use regex_automata::Input;
use regex_automata::meta::{Cache, Regex};
use regex_automata::util::syntax;

use crate::base::error::Error;
use crate::base::prelude::*;
use crate::report::Pattern;

pub struct Matcher(Regex, Box<Cache>);

impl Matcher {
    pub fn new(Pattern { regex, ignore_case }: &Pattern) -> Result<Self, Error> {
        // Instructions are ASCII, which spares the page Unicode's tables.
        let syntax = syntax::Config::new().unicode(false).utf8(false).case_insensitive(*ignore_case);
        let regex = Regex::builder().syntax(syntax).build(regex).map_err(|error| {
            let cause = error.syntax_error().map_or_else(|| "it is too large".into(), ToString::to_string);
            let cause = cause.rsplit("error: ").next().unwrap_or_default();
            Error::bad_option("regex", format!("{cause}. A backslash makes a character such as [ or ( plain"))
        })?;
        let cache = Box::new(regex.create_cache());
        Ok(Self(regex, cache))
    }

    #[inline]
    pub fn is_match(&mut self, text: &[u8]) -> bool {
        self.0.search_half_with(&mut self.1, &Input::new(text).earliest(true)).is_some()
    }
}
