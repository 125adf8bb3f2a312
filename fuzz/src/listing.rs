//! Shows text as the code viewer does.

use fatlens_core::frontend::{Dialect, Direction, Highlight, Link, Listing, OperationFilter, View};

pub fn check_listing(text: &[u8], dialect: Dialect) {
    let listing = Listing::new(text.to_vec(), dialect);
    assert_eq!(listing.row_count(&View::default()), listing.line_count());
    check_is_lossless(&listing, text);
    for entry in listing.outline("") {
        assert!(entry.span.end() <= text.len() as u64);
        listing.position(entry.span.offset);
        listing.operations(entry.function, &OperationFilter::default());
        listing.mix(entry.function);
    }
    listing.search("r", 1, Direction::Previous);

    let mut view = View { is_aligned: true, search: "r".into(), ..listing.first_view() };
    let rows = listing.rows(&view, 0..listing.line_count());
    assert_eq!(rows.len(), listing.row_count(&view));
    let links = rows.iter().flat_map(|row| row.segments.iter().filter_map(|segment| Some((row.line, segment.link?))));
    for (index, (line, link)) in links.enumerate() {
        match link {
            Link::Line(to) => assert!((1..=listing.line_count()).contains(&to), "line {line} leads to {to}"),
            // Each of these walks the whole function.
            Link::Register(register) if index < 4 || index.is_power_of_two() => {
                assert!(!listing.register_uses(register).lines.is_empty());
                listing.trace(register, line);
                view.highlight = Some(Highlight::Register(register));
            }
            Link::Register(_) => {}
        }
    }

    view.folded.extend(rows.iter().filter(|row| row.fold.is_some()).map(|row| row.line).step_by(2));
    listing.rows(&view, 0..8);
    let line = listing.line_count().div_ceil(2);
    let row = listing.reveal(&mut view, line);
    assert_eq!(listing.line_of_row(&view, row), line);
}

/// The tokens, joined, are the text. Only UTF-8 is shown byte for byte.
fn check_is_lossless(listing: &Listing, text: &[u8]) {
    let Ok(text) = str::from_utf8(text) else { return };
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    assert_eq!(listing.line_count(), text.lines().count().max(1));
    for (number, line) in (1..).zip(text.lines()) {
        let segments = listing.segments(&View::default(), number, usize::MAX);
        assert_eq!(segments.into_iter().map(|segment| segment.text).collect::<String>(), line);
    }
}
