//! LLVM's answers for one target. Starting LLVM is slow, so questions are gathered and asked together.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::PathBuf;
use std::{env, fs};

use anyhow::Result;

use crate::llvm::{self, Answer};
use crate::target::Target;

/// The job needs an answer that is not there yet, and has to be run again.
pub struct Pending;

pub struct Oracle {
    pub target: Target,
    answers: HashMap<u128, Option<Answer>>,
    questions: RefCell<BTreeSet<u128>>,
    cache: Option<PathBuf>,
}

impl Oracle {
    pub fn new(target: Target) -> Self {
        let name = target.to_string().replace('/', "-");
        let cache = env::var_os("FATLENS_LLVM_CACHE").map(|folder| PathBuf::from(folder).join(name));
        let saved = cache.as_ref().and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
        Self { target, answers: saved.lines().filter_map(read_saved).collect(), questions: RefCell::default(), cache }
    }

    pub fn ask(&self, word: u128) -> Result<Option<&Answer>, Pending> {
        self.answers.get(&word).map(Option::as_ref).ok_or_else(|| {
            self.questions.borrow_mut().insert(word);
            Pending
        })
    }

    pub fn ask_all(&self, words: impl IntoIterator<Item = u128>) -> Result<Vec<Option<&Answer>>, Pending> {
        let answers: Vec<_> = words.into_iter().map(|word| self.ask(word)).collect();
        answers.into_iter().collect()
    }

    /// Runs `job` on each input, again and again until none is pending.
    pub fn run_until_answered<I, T>(
        &mut self,
        inputs: &[I],
        mut job: impl FnMut(&Self, &I) -> Result<T, Pending>,
    ) -> Result<Vec<T>> {
        let mut results: Vec<Option<T>> = inputs.iter().map(|_| None).collect();
        while results.iter().any(Option::is_none) {
            for (input, result) in inputs.iter().zip(&mut results).filter(|(_, result)| result.is_none()) {
                *result = job(self, input).ok();
            }
            self.answer_questions()?;
        }
        Ok(results.into_iter().flatten().collect())
    }

    fn answer_questions(&mut self) -> Result<()> {
        let words: Vec<u128> = self.questions.take().into_iter().collect();
        if words.is_empty() {
            return Ok(());
        }
        let mut saved = String::new();
        for (&word, answer) in words.iter().zip(llvm::disassemble(self.target, &words)?) {
            match &answer {
                Some(Answer { text, size, is_warned }) => writeln!(saved, "{word:x} {size} {is_warned} {text}")?,
                None => writeln!(saved, "{word:x}")?,
            }
            self.answers.insert(word, answer);
        }
        if let Some(path) = &self.cache {
            fs::OpenOptions::new().create(true).append(true).open(path)?.write_all(saved.as_bytes())?;
        }
        Ok(())
    }
}

fn read_saved(line: &str) -> Option<(u128, Option<Answer>)> {
    let mut parts = line.splitn(4, ' ');
    let word = u128::from_str_radix(parts.next()?, 16).ok()?;
    let Some(size) = parts.next() else { return Some((word, None)) };
    Some((
        word,
        Some(Answer { size: size.parse().ok()?, is_warned: parts.next()? == "true", text: parts.next()?.into() }),
    ))
}
