//! Maps a scroll position to rows, also where they would be taller than a browser lets an element be.

use std::ops::Range;

/// Firefox allows 17 million pixels, and Chromium 33 million divided by the device's pixel ratio.
const MAX_EXTENT: f64 = 8_000_000.0;

/// Lengths are CSS pixels. An *offset* counts in the rows laid end to end, a *scroll top* in the
/// element that stands for them; the two are equal until the element reaches [`MAX_EXTENT`].
#[derive(Clone, Copy)]
pub struct Geometry {
    pub rows: usize,
    pub row_height: f64,
    pub viewport: f64,
}

impl Geometry {
    pub fn extent(self) -> f64 {
        self.top_of(self.rows).min(MAX_EXTENT)
    }

    pub fn rows_per_screen(self) -> usize {
        ((self.viewport / self.row_height) as usize).max(1)
    }

    pub fn first_row(self, scroll_top: f64) -> usize {
        (self.offset(scroll_top) / self.row_height) as usize
    }

    /// Those on the screen, and `spare` more beyond each edge.
    pub fn drawn_rows(self, scroll_top: f64, spare: usize) -> Range<usize> {
        let first = self.first_row(scroll_top);
        first.saturating_sub(spare)..(first + self.rows_per_screen() + 2 + spare).min(self.rows)
    }

    /// Where in the element `row` must be drawn to appear in its place.
    pub fn position(self, row: usize, scroll_top: f64) -> f64 {
        let scroll_top = self.clamp(scroll_top);
        scroll_top + self.top_of(row) - self.offset(scroll_top)
    }

    /// The scroll top that puts `row` first.
    pub fn start_at(self, row: usize) -> f64 {
        self.clamp((self.top_of(row) / self.scale()).floor())
    }

    /// The nearest scroll top that shows all of `row`.
    pub fn reveal(self, row: usize, scroll_top: f64) -> f64 {
        let as_last = ((self.top_of(row + 1) - self.viewport) / self.scale()).ceil();
        self.clamp(scroll_top.max(as_last).min(self.start_at(row)))
    }

    fn top_of(self, row: usize) -> f64 {
        row as f64 * self.row_height
    }

    fn offset(self, scroll_top: f64) -> f64 {
        self.clamp(scroll_top) * self.scale()
    }

    fn clamp(self, scroll_top: f64) -> f64 {
        scroll_top.min(self.extent() - self.viewport).max(0.0)
    }

    fn scale(self) -> f64 {
        let whole = self.top_of(self.rows);
        if whole > MAX_EXTENT { (whole - self.viewport) / (MAX_EXTENT - self.viewport) } else { 1.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(rows: usize) -> Geometry {
        Geometry { rows, row_height: 24.0, viewport: 700.0 }
    }

    #[test]
    fn any_row_can_be_revealed_from_either_end() {
        for list in [list(3), list(100_000), list(5_000_000)] {
            for row in [0, 1, list.rows / 3, list.rows - 1] {
                for from in [0.0, list.extent()] {
                    let scroll_top = list.reveal(row, from);
                    let on_screen = list.position(row, scroll_top) - scroll_top;
                    assert!(list.drawn_rows(scroll_top, 0).contains(&row));
                    assert!((-0.01..=676.01).contains(&on_screen), "row {row} of {} at {on_screen}", list.rows);
                }
            }
        }
    }

    #[test]
    fn revealing_a_visible_row_does_not_scroll() {
        assert_eq!(list(1000).reveal(110, 2400.0), 2400.0);
    }

    #[test]
    fn a_list_that_shrank_draws_the_rows_it_has() {
        assert_eq!(list(5).drawn_rows(90_000.0, 12), 0..5);
        assert_eq!(list(0).drawn_rows(90_000.0, 12), 0..0);
    }
}
