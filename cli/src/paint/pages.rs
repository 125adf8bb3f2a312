//! Makes the pages of a long list on several threads, a few at a time.

use std::io;

use fatlens_core::frontend::{Query, RowOrder};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const PAGE_ROWS: usize = 128;
/// Enough that threads seldom wait for each other, and few enough to hold.
const PAGES_PER_THREAD: usize = 12;

pub struct Pages {
    queries: Vec<Query>,
    pool: ThreadPool,
}

impl Pages {
    pub fn new(order: &RowOrder, query: &Query, threads: usize) -> io::Result<Self> {
        let queries = order.pages(query, PAGE_ROWS);
        let threads = threads.min(queries.len()).max(1);
        Ok(Self { queries, pool: ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)? })
    }

    /// What `make` gives for each page, in order.
    pub fn make<T: Send>(&self, make: impl Fn(&Query) -> T + Sync) -> impl Iterator<Item = T> {
        let batches = self.queries.chunks(PAGES_PER_THREAD * self.pool.current_num_threads());
        batches.flat_map(move |batch| self.pool.install(|| batch.par_iter().map(&make).collect::<Vec<_>>()))
    }
}
