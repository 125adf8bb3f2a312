//! The functions that an API header declares, in its doxygen groups.

use alloc::collections::{BTreeMap, BTreeSet};

use super::doxygen::{Command, commands};
use super::tokens::{Piece, Token, tokens};
use super::{Deprecation, Function, Group};
use crate::base::prelude::*;

const UNGROUPED: usize = 0;
/// Words that take parentheses in a declaration and are not its name, beside macros in capitals.
const NOT_NAMES: [&str; 7] = ["__attribute__", "__declspec", "__align__", "alignas", "decltype", "sizeof", "operator"];

#[derive(Default)]
struct Parser<'a> {
    groups: Vec<Group>,
    by_id: BTreeMap<&'a str, usize>,
    titles: BTreeSet<String>,
    open_groups: Vec<usize>,
    /// The group that the next `@{` opens.
    announced: Option<usize>,
    /// What comments have said about the next declaration.
    next_group: Option<usize>,
    is_next_deprecated: bool,
    statement: Vec<Token<'a>>,
    /// The depth inside a function's or type's body.
    braces: usize,
    /// The depth inside conditions whose code no user of the header compiles.
    hidden: usize,
    declared: BTreeSet<&'a str>,
    renamings: BTreeSet<Renaming<'a>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Renaming<'a> {
    from: &'a str,
    to: &'a str,
}

/// Groups without functions are left out.
pub fn parse(text: &str) -> Vec<Group> {
    let mut parser = Parser::default();
    parser.groups.push(Group { title: "Ungrouped".into(), ..Group::default() });
    let mut tokens = tokens(text);
    while let Some(token) = tokens.next() {
        match token.piece {
            Piece::Mark(b'#') => {
                let line = tokens.by_ref().map(|token| token.piece).take_while(|piece| *piece != Piece::LineEnd);
                parser.directive(&line.filter(|piece| !matches!(piece, Piece::Comment(_))).collect::<Vec<_>>());
            }
            Piece::LineEnd => {}
            _ if parser.hidden > 0 => {}
            Piece::Comment(comment) => parser.comment(comment),
            _ => parser.code(token),
        }
    }
    parser.finish()
}

/// The header that declares the API of which this one has only some wrappers.
pub fn included_api(text: &str) -> Option<&'static str> {
    let included = |line| str::strip_prefix(line, '#')?.trim_start().strip_prefix("include");
    let mut words =
        text.lines().map(str::trim_start).filter_map(included).flat_map(|rest| rest.split(['"', '<', '>', '/']));
    words.find_map(|word| {
        ["cuda_runtime_api.h", "hip_runtime_api.h", "cublas_api.h"].into_iter().find(|&name| name == word)
    })
}

impl<'a> Parser<'a> {
    fn directive(&mut self, line: &[Piece<'a>]) {
        use Piece::{Mark, Word};
        const INTERNAL: Piece<'_> = Word("__CUDA_API_VERSION_INTERNAL");
        match line {
            [Word("if" | "ifdef" | "ifndef"), ..] if self.hidden > 0 => self.hidden += 1,
            [Word("else" | "elif"), ..] if self.hidden == 1 => self.hidden = 0,
            [Word("endif"), ..] => self.hidden = self.hidden.saturating_sub(1),
            _ if self.hidden > 0 => {}
            [Word("ifdef"), INTERNAL] | [Word("if"), Word("defined"), Mark(b'('), INTERNAL, Mark(b')')] => {
                self.hidden = 1
            }
            [Word("define"), Word(from), Word(to)]
            | [Word("define"), Word(from), Word(_), Mark(b'('), Word(to), Mark(b')')]
                if from != to =>
            {
                self.renamings.insert(Renaming { from, to });
            }
            _ => {}
        }
    }

    fn comment(&mut self, comment: &'a str) {
        let has_parent = commands(comment).any(|command| matches!(command, Command::InGroup(_)));
        let mut is_about_group = false;
        for command in commands(comment) {
            match command {
                // With a title and a parent it is a group of its own, though HIP 5 gives it an id that is taken.
                Command::AddTo { id, title }
                    if let Some(&known) = self.by_id.get(id)
                        && (title.is_empty() || !has_parent || self.groups[known].title == title) =>
                {
                    self.announced = Some(known)
                }
                Command::Define { id, title } | Command::AddTo { id, title } => self.add_group(id, title),
                Command::Open => self.open_groups.push(self.announced.unwrap_or(self.current_group())),
                Command::Close => drop(self.open_groups.pop()),
                Command::InGroup(id) => self.next_group = self.by_id.get(id).copied(),
                Command::Deprecated => self.is_next_deprecated = true,
                Command::Reference(_) => {}
            }
            is_about_group |= matches!(command, Command::Define { .. } | Command::AddTo { .. });
            self.announced = self.announced.filter(|_| command != Command::Open);
        }
        if is_about_group {
            (self.next_group, self.is_next_deprecated) = (None, false);
        }
    }

    fn add_group(&mut self, id: &'a str, title: &str) {
        // In "@defgroup Virtual Memory Management" the id is meant as the title's first word.
        let needs_id = title.is_empty() || self.by_id.contains_key(id) || self.titles.contains(title);
        let title: String = if needs_id { format!("{id} {title}").trim_end().into() } else { title.into() };
        self.by_id.entry(id).or_insert(self.groups.len());
        self.titles.insert(title.clone());
        self.announced = Some(self.groups.len());
        self.groups.push(Group { title, ..Group::default() });
    }

    fn current_group(&self) -> usize {
        self.open_groups.last().copied().unwrap_or(UNGROUPED)
    }

    fn code(&mut self, token: Token<'a>) {
        match token.piece {
            Piece::Mark(b'{') if self.braces > 0 => self.braces += 1,
            Piece::Mark(b'}') if self.braces > 0 => self.braces -= 1,
            _ if self.braces > 0 => (self.next_group, self.is_next_deprecated) = (None, false),
            Piece::Mark(mark @ (b';' | b'{' | b'}')) => {
                let is_scope = self.statement.iter().any(|token| token.piece == Piece::Word("namespace"))
                    || self.statement.last().is_some_and(|token| matches!(token.piece, Piece::Quoted(_)));
                self.braces = usize::from(mark == b'{' && !is_scope);
                self.declare();
                self.statement.clear();
                (self.announced, self.next_group, self.is_next_deprecated) = (None, None, false);
            }
            _ => self.statement.push(token),
        }
    }

    /// An overload or a second declaration adds nothing.
    fn declare(&mut self) {
        let Some((name, line)) = declared_name(&self.statement).filter(|(name, _)| self.declared.insert(name)) else {
            return;
        };
        let index = self.next_group.unwrap_or(self.current_group());
        let is_marked = self.statement.iter().any(
            |token| matches!(token.piece, Piece::Word(word) if word == "deprecated" || word.contains("DEPRECATED")),
        );
        let deprecation = match () {
            () if is_marked => Some(Deprecation::Declaration),
            () if self.is_next_deprecated => Some(Deprecation::Comment),
            () => None,
        };
        self.groups[index].functions.push(Function { name: name.into(), line, deprecation, aliases: Vec::new() });
    }

    fn finish(mut self) -> Vec<Group> {
        let mut aliases: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for Renaming { from, to } in self.renamings {
            match (self.declared.contains(from), self.declared.contains(to)) {
                (true, false) => aliases.entry(from).or_default().push(to.into()),
                (false, true) => aliases.entry(to).or_default().push(from.into()),
                _ => {}
            }
        }
        for group in &mut self.groups {
            let of_group = group.is_deprecated().then_some(Deprecation::Group);
            for function in &mut group.functions {
                function.aliases = aliases.remove(&*function.name).unwrap_or_default();
                function.deprecation = function.deprecation.or(of_group);
            }
        }
        self.groups.rotate_left(1);
        self.groups.retain(|group| !group.functions.is_empty());
        self.groups
    }
}

/// The function that `statement` declares, and its line.
fn declared_name<'a>(statement: &[Token<'a>]) -> Option<(&'a str, usize)> {
    let mut parentheses = 0usize;
    for (index, pair) in statement.windows(2).enumerate() {
        match (pair[0].piece, pair[1].piece) {
            (Piece::Word("typedef" | "using"), _) => return None,
            (Piece::Mark(b'('), Piece::Mark(b'*')) if parentheses == 0 => return None,
            (Piece::Mark(b'('), _) => parentheses += 1,
            (Piece::Mark(b')'), _) => parentheses = parentheses.saturating_sub(1),
            (Piece::Word(name), Piece::Mark(b'(')) if parentheses == 0 && index > 0 => {
                let has_type = matches!(statement[index - 1].piece, Piece::Word(_) | Piece::Mark(b'*' | b'&' | b'>'));
                let is_pointer = statement.get(index + 2).is_some_and(|token| token.piece == Piece::Mark(b'*'));
                let is_name = name.contains(|c: char| c.is_ascii_lowercase()) && !NOT_NAMES.contains(&name);
                if has_type && is_name && !is_pointer {
                    return Some((name, pair[0].line));
                }
            }
            _ => {}
        }
    }
    None
}
