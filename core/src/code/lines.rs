//! Which bytes of a listing each line shows. Lines count from 1.

use core::ops::Range;

use crate::base::prelude::*;

/// A line that shows no bytes, as a label does in machine code, starts where the next one does.
pub struct Lines {
    starts: Vec<u32>,
    end: usize,
}

impl Lines {
    /// There is always a line.
    pub fn new(mut starts: Vec<u32>, end: usize) -> Self {
        starts.resize(starts.len().max(1), 0);
        Self { starts, end }
    }

    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn of_offset(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= offset)
    }

    /// For an offset that is on `line` or a few lines further.
    pub fn of_offset_from(&self, line: usize, offset: usize) -> usize {
        line + self.starts[line..].iter().take_while(|&&start| start as usize <= offset).count()
    }

    /// The lines that `extent` touches.
    pub fn of_extent(&self, extent: &Range<usize>) -> Range<usize> {
        self.of_offset(extent.start)..self.of_offset(extent.end.saturating_sub(1).max(extent.start)) + 1
    }

    pub fn start(&self, line: usize) -> usize {
        self.starts.get(line.saturating_sub(1)).map_or(self.end, |&start| start as usize)
    }

    pub fn extent(&self, line: usize) -> Range<usize> {
        self.start(line)..self.start(line.saturating_add(1))
    }
}
