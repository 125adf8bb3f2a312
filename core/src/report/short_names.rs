//! Shortens C++ names to what tells them apart.

use core::ops::Range;

use hashbrown::HashMap;
use once_cell::race::OnceBox;

use crate::base::ordering::{compare_text, shared_start};
use crate::base::prelude::*;
use crate::base::words::file_name;
use crate::report::{Entry, Name, Report};

/// Names up to this long fit a table's column, and keep all their template arguments.
const COMFORTABLE: usize = 56;

/// Names that may be instances of one template. They are demangled together, when one of them is first shown.
#[derive(Default)]
struct Family {
    names: Vec<Name>,
    /// In the order of `names`.
    short: OnceBox<Vec<String>>,
}

#[derive(Default)]
pub struct Families {
    all: Vec<Family>,
    /// By a name's identity: its family, and its place there.
    places: HashMap<usize, (usize, usize)>,
}

impl Families {
    fn of(report: &Report) -> Self {
        let (Self { mut all, mut places }, mut by_stem) = (Self::default(), HashMap::new());
        for name in report.kernels().map(|found| &found.kernel.name) {
            places.entry(name.identity()).or_insert_with(|| {
                let family = *by_stem.entry(mangled_stem(name.stored())).or_insert(all.len());
                all.resize_with(by_stem.len(), Family::default);
                all[family].names.push(name.clone());
                (family, all[family].names.len() - 1)
            });
        }
        Self { all, places }
    }
}

impl Report {
    /// `name`, which is one of this report's, as tables show it.
    pub fn short_name<'a>(&'a self, name: &'a Name) -> &'a str {
        let families = self.families.get_or_init(|| Box::new(Families::of(self)));
        let Some(&(family, place)) = families.places.get(&name.identity()) else { return name.demangled() };
        let Family { names, short } = &families.all[family];
        &short.get_or_init(|| Box::new(shorten(names.iter().map(Name::demangled))))[place]
    }
}

/// The namespaces and the function that a mangled name starts with, each with what follows it.
fn mangled_parts(stored: &str) -> impl Iterator<Item = (&str, &str)> {
    fn part(text: &str) -> Option<(&str, &str)> {
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        rest.split_at_checked(digits.parse().ok()?)
    }
    let start = stored.strip_prefix("_Z").unwrap_or_default().trim_start_matches(['N', 'L']);
    core::iter::successors(part(start), |(_, rest)| part(rest))
}

/// `ns` and `f` of `_ZN2ns1fIiEEvPT_`.
pub fn mangled_scopes(stored: &str) -> impl Iterator<Item = &str> {
    // With separate compilation, nvcc puts a module prefix before the mangled name of a static kernel.
    let start = stored.strip_prefix("__nv_static_").and_then(|_| stored.find("__Z")).map_or(0, |at| at + 1);
    mangled_parts(&stored[start..]).map(|(part, _)| part)
}

/// A mangled name up to its template arguments or parameters: `_ZN2ns1f` of `_ZN2ns1fIiEEvPT_`.
fn mangled_stem(stored: &str) -> &[u8] {
    let unparsed = if stored.starts_with("_Z") { stored.len() - 2 } else { 0 };
    &stored.as_bytes()[..stored.len() - mangled_parts(stored).last().map_or(unparsed, |(_, rest)| rest.len())]
}

/// Where `f` is in `void ns::f<int>(int*)`.
pub fn own_name(name: &str) -> Range<usize> {
    const UNNAMED: &str = "(anonymous namespace)";
    let is_opening = |&(at, _): &(usize, &str)| !name[at..].starts_with(UNNAMED);
    let end = name.match_indices(['<', '(']).find(is_opening).map_or(name.len(), |(at, _)| at);
    name[..end].rfind([':', ' ', '/']).map_or(0, |at| at + 1)..end
}

/// `ns::f<int>` from `void ns::f<int>(int*)`.
pub fn without_signature(demangled: &str) -> &str {
    let name = demangled.strip_prefix("void ").unwrap_or(demangled);
    let mut depth = 0;
    let opening = name.bytes().rposition(|byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        depth <= 0
    });
    opening.filter(|&at| at > 0 && name.ends_with(')')).map_or(name, |at| &name[..at])
}

/// `ns::A::f` from `void ns::A<int>::f<2>(int*)`.
pub fn template(demangled: &str) -> String {
    let (mut angles, mut parentheses) = (0usize, 0usize);
    let is_outside = |letter: &char| {
        let was_outside = angles == 0;
        // A comparison in an argument is in parentheses.
        match letter {
            '(' => parentheses += 1,
            ')' => parentheses = parentheses.saturating_sub(1),
            '<' if parentheses == 0 => angles += 1,
            '>' if parentheses == 0 => angles = angles.saturating_sub(1),
            _ => {}
        }
        was_outside && angles == 0
    };
    without_signature(demangled).chars().filter(is_outside).collect::<String>().replace("(anonymous namespace)::", "")
}

impl Entry {
    /// What an image is known by: the file that it was compiled from, or else its largest kernel.
    pub fn title(&self) -> Option<String> {
        let source = self.object.producer.source_name.as_deref().map(file_name);
        let more = if self.kernels.len() > 1 { ", …" } else { "" };
        let largest = self.kernels.iter().max_by_key(|kernel| kernel.place.span.size);
        let kernel = || Some([template(largest?.name.demangled()).rsplit("::").next()?, more].concat());
        source.filter(|name| !name.is_empty()).map(String::from).or_else(kernel)
    }
}

struct Instance<'a> {
    place: usize,
    whole: &'a str,
    /// The template arguments, from `<` on.
    arguments: &'a str,
}

/// The short form of each demangled name.
pub fn shorten<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Vec<String> {
    let (mut templates, mut short) = (HashMap::<&str, Vec<Instance<'_>>>::new(), vec![String::new(); names.len()]);
    for (place, whole) in names.enumerate() {
        let name = without_signature(whole);
        let (template, arguments) = name.split_at(name.find('<').unwrap_or(name.len()));
        templates.entry(template).or_default().push(Instance { place, whole, arguments });
    }
    for (template, mut instances) in templates {
        let is_long = instances.iter().any(|instance| template.len() + instance.arguments.len() > COMFORTABLE);
        let (head, tail) = if is_long && instances.len() > 1 { common_ends(&instances) } else { (0, 0) };
        let stem = template.replace("(anonymous namespace)::", "");
        instances.sort_unstable_by(|a, b| compare_text(a.arguments, b.arguments));
        for overloads in instances.chunk_by(|a, b| a.arguments == b.arguments) {
            for Instance { place, whole, arguments } in overloads {
                let name = if overloads.iter().take(8).any(|other| other.whole != *whole) {
                    whole.strip_prefix("void ").unwrap_or(whole).to_owned()
                } else {
                    let differing = arguments.get(head..arguments.len() - tail).unwrap_or(arguments);
                    format!("{stem}{}{differing}{}", if head > 0 { "<…" } else { "" }, if tail > 0 { "…>" } else { "" })
                };
                short[*place] = without_casts(name);
            }
        }
    }
    short
}

/// `32` for the template argument `(unsigned int)32`.
fn without_casts(name: String) -> String {
    let casts = ["(unsigned int)", "(unsigned long)", "(long)", "(unsigned char)", "(unsigned short)", "(short)"];
    let (mut kept, mut from) = (String::with_capacity(name.len()), 0);
    for at in memchr::memchr_iter(b'(', name.as_bytes()).filter(|&at| name[..at].ends_with([' ', '<', '…'])) {
        if let Some(cast) = casts.iter().find(|cast| name[at..].starts_with(**cast)) {
            kept += &name[from..at];
            from = at + cast.len();
        }
    }
    kept + &name[from..]
}

/// How many bytes at the start and the end are the same in all argument lists, cut back to whole words.
fn common_ends(instances: &[Instance<'_>]) -> (usize, usize) {
    const WORTHWHILE: usize = 6;
    let first = instances[0].arguments.as_bytes();
    let others = || instances.iter().map(|instance| instance.arguments.as_bytes());
    let same = |(a, b): &(&u8, &u8)| a == b;
    let head = others().map(|other| shared_start(first, other)).min().unwrap_or(0);
    let tail = others().map(|other| first.iter().rev().zip(other[head..].iter().rev()).take_while(same).count()).min();
    let head = first[..head].iter().rposition(|byte| b"< ".contains(byte)).map_or(0, |at| at + 1);
    let common_tail = &first[first.len() - tail.unwrap_or(0)..];
    let tail = common_tail.iter().position(|byte| b",>".contains(byte)).map_or(0, |at| common_tail.len() - at);
    (if head < WORTHWHILE { 0 } else { head }, if tail < WORTHWHILE { 0 } else { tail })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn short<const N: usize>(names: [&str; N]) -> [String; N] {
        shorten(names.into_iter()).try_into().unwrap()
    }

    #[test]
    fn a_short_name_loses_only_its_signature() {
        let names = ["void demo::tile<float, 256>(float*)", "saxpy", "(anonymous namespace)::f(void (*)(int))"];
        assert_eq!(short(names), ["demo::tile<float, 256>", "saxpy", "f"]);
    }

    #[test]
    fn long_instances_keep_the_arguments_that_differ() {
        let names = [
            "void gemm<cutlass::layout::RowMajor, Shape<128, 64>, cutlass::arch::Sm80>(Params)",
            "void gemm<cutlass::layout::RowMajor, Shape<128, 256>, cutlass::arch::Sm80>(Params)",
        ];
        assert_eq!(short(names), ["gemm<…64…>", "gemm<…256…>"]);
    }

    #[test]
    fn instances_of_a_template_share_a_stem() {
        let stems = ["_ZN2ns1fIiEEvPT_", "_ZN2ns1fIdEEvPT_", "_Z1fPi", "saxpy", "_Z99f"].map(mangled_stem);
        assert_eq!(stems, [&b"_ZN2ns1f"[..], b"_ZN2ns1f", b"_Z1f", b"saxpy", b"_Z"]);
    }

    #[test]
    fn a_template_has_no_arguments() {
        let names = ["void ns::A<int>::f<B<2>, (3>2)>(int*)", "saxpy", "(anonymous namespace)::g(float)"];
        assert_eq!(names.map(template), ["ns::A::f", "saxpy", "g"]);
    }

    #[test]
    fn casts_of_arguments_are_left_out() {
        assert_eq!(short(["f<(unsigned int)32, (long)1, g(long)>()"]), ["f<32, 1, g(long)>"]);
    }

    #[test]
    fn overloads_keep_their_parameters() {
        assert_eq!(short(["f(int*)", "f(float*)"]), ["f(int*)", "f(float*)"]);
    }
}
