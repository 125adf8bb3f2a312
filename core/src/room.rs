//! Counts the memory that reading one image takes. A few compressed bytes can declare millions of records.

use core::cell::Cell;

use crate::fault::{Fault, Read, capacity};
use crate::limits::{Limit, Limits};
use crate::report::Kernel;

pub struct Room {
    pub limits: Limits,
    used: Cell<u64>,
}

impl Room {
    pub fn new(limits: &Limits) -> Self {
        Self { limits: *limits, used: Cell::new(0) }
    }

    /// Sets aside room for `count` values of `T`, which are the file's `things`.
    #[inline]
    pub fn take<T>(&self, count: usize, things: &str) -> Read<()> {
        let used = self.used.get().saturating_add((count as u64).saturating_mul(size_of::<T>() as u64));
        if used > self.limits.table_bytes {
            return Err(self.too_many(things));
        }
        self.used.set(used);
        Ok(())
    }

    /// Sets aside room for one kernel with its name.
    pub fn take_kernel(&self, name: &[u8], things: &str) -> Read<()> {
        self.take::<u8>(size_of::<Kernel>() + name.len(), things)
    }

    #[cold]
    fn too_many(&self, things: &str) -> Fault {
        let (limit, ceiling) = (Limit::TableBytes, self.limits.table_bytes);
        capacity!("its {things} take more memory than the `{limit}` limit of {ceiling}")
    }

    pub fn used(&self) -> u64 {
        self.used.get()
    }
}
