//! Makes the pages of a long list on several threads, a few at a time.

use fatlens_core::frontend::{Query, RowOrder};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const PAGE_ROWS: usize = 128;
/// Enough that threads seldom wait for each other, and few enough to hold.
const PAGES_PER_THREAD: usize = 12;

pub struct Pages {
    queries: Vec<Query>,
    /// `None` where one thread is enough, or the system refuses more.
    pool: Option<ThreadPool>,
}

impl Pages {
    pub fn new(order: &RowOrder, query: &Query, threads: usize) -> Self {
        let queries = order.pages(query, PAGE_ROWS);
        let threads = Some(threads.min(queries.len())).filter(|&threads| threads > 1);
        Self { queries, pool: threads.and_then(|threads| ThreadPoolBuilder::new().num_threads(threads).build().ok()) }
    }

    /// What `make` gives for each page, in order.
    pub fn make<T: Send>(&self, make: impl Fn(&Query) -> T + Sync) -> impl Iterator<Item = T> {
        let threads = self.pool.as_ref().map_or(1, ThreadPool::current_num_threads);
        self.queries.chunks(PAGES_PER_THREAD * threads).flat_map(move |batch| match &self.pool {
            Some(pool) => pool.install(|| batch.par_iter().map(&make).collect::<Vec<_>>()),
            None => batch.iter().map(&make).collect(),
        })
    }
}
