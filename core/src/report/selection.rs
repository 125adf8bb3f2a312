//! Which images were asked for. The same rules skip decoding and filter rows.

use schemars::JsonSchema;

use super::Object;
use crate::base::id::Id;
use crate::base::kinds::ObjectKind;
use crate::base::prelude::*;
use crate::base::target::Target;

/// Several values of one filter mean any of them. An image must pass every filter that has values.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Selection {
    pub targets: Vec<String>,
    /// Ids of objects or units. Each selects what is below it too.
    pub objects: Vec<String>,
    pub kinds: Vec<ObjectKind>,
    /// Paths in an archive or folder, or whole steps of them, with `*` as a wildcard.
    pub members: Vec<String>,
}

/// Whether a filter lets something through: it has no values, or one that `matches`.
pub fn passes<T>(filter: &[T], matches: impl FnMut(&T) -> bool) -> bool {
    filter.is_empty() || filter.iter().any(matches)
}

impl Selection {
    pub fn of_members(members: impl IntoIterator<Item = String>) -> Self {
        Self { members: members.into_iter().collect(), ..Self::default() }
    }

    pub fn admits(&self, object: &Object) -> bool {
        self.admits_place(object) && self.admits_target(object.target.as_deref())
    }

    /// All but the target, which a bare image gives only once it is read.
    pub fn admits_place(&self, object: &Object) -> bool {
        passes(&self.kinds, |kind| *kind == object.kind)
            && passes(&self.objects, |asked| asked.parse::<Id>().is_ok_and(|asked| asked.covers(&object.id)))
            && self.admits_member(object.member.as_deref())
    }

    pub fn admits_target(&self, target: Option<&str>) -> bool {
        passes(&self.targets, |asked| target.is_some_and(|found| Target::parse(asked).selects(&Target::parse(found))))
    }

    pub fn admits_member(&self, member: Option<&str>) -> bool {
        passes(&self.members, |asked| member.is_some_and(|path| names_member(asked, path)))
    }

    /// Whether anything that was asked for can be inside `container`.
    pub fn reaches_into(&self, container: &Id) -> bool {
        passes(&self.objects, |asked| {
            asked.parse::<Id>().is_ok_and(|asked| asked.covers(container) || container.covers(&asked))
        })
    }
}

/// `lib/libx.a/k.o` is named by itself, by `libx.a`, by `lib`, by `k.o` and by `*x.a`.
fn names_member(asked: &str, path: &str) -> bool {
    let asked = asked.trim_start_matches("./").trim_end_matches('/');
    !asked.is_empty() && matches_wildcard(&format!("*/{asked}/*"), &format!("/{path}/"))
}

/// Whether all of `text` matches `pattern`, in which `*` stands for any run of characters.
pub fn matches_wildcard(pattern: &str, text: &str) -> bool {
    let Some((head, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let between = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
    between.and_then(|rest| middle.split('*').try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_matches_the_whole_text() {
        for (pattern, expected) in [
            ("gemm_4", true),
            ("gemm", false),
            ("*", true),
            ("g*m*4", true),
            ("*m_", false),
            ("gemm*m_4", false),
            ("", false),
        ] {
            assert_eq!(matches_wildcard(pattern, "gemm_4"), expected, "{pattern}");
        }
    }

    #[test]
    fn a_member_is_named_by_whole_steps() {
        for (asked, expected) in
            [("lib/libx.a/k.o", true), ("libx.a", true), ("*.o", true), ("x.a", false), ("", false)]
        {
            assert_eq!(names_member(asked, "lib/libx.a/k.o"), expected, "{asked}");
        }
    }
}
