//! What one image or one job may cost. A few compressed bytes can declare millions of records, or decode to gigabytes.

use core::cell::Cell;

use crate::base::fault::{Fault, capacity};
use crate::base::limits::{Limit, Limits};

/// Counts the memory of the records that one image or archive declares, before they are made.
pub struct MemoryBudget {
    pub limits: Limits,
    used: Cell<u64>,
}

impl MemoryBudget {
    pub fn new(limits: &Limits) -> Self {
        Self { limits: *limits, used: Cell::new(0) }
    }

    /// Counts `count` values of `T`, which are the file's `things`.
    #[inline]
    pub fn charge<T>(&self, count: usize, things: &str) -> Result<(), Fault> {
        let used = self.used.get().saturating_add((count as u64).saturating_mul(size_of::<T>() as u64));
        if used > self.limits.table_bytes {
            return Err(self.too_many(things));
        }
        self.used.set(used);
        Ok(())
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

/// Counts the bytes that one job decodes, so that a bomb stops inside the job.
pub struct DecodeBudget {
    used: Cell<u64>,
    /// The most that may be decoded.
    allowance: u64,
}

impl DecodeBudget {
    pub fn new(allowance: u64) -> Self {
        Self { used: Cell::new(0), allowance }
    }

    pub fn charge(&self, bytes: u64) -> Result<(), Fault> {
        self.used.set(self.used.get().saturating_add(bytes));
        if self.is_spent() { Err(capacity!("the file decodes to more than the `total-bytes` limit")) } else { Ok(()) }
    }

    pub fn used(&self) -> u64 {
        self.used.get()
    }

    /// As much again.
    pub fn twin(&self) -> Self {
        Self::new(self.allowance)
    }

    pub fn is_spent(&self) -> bool {
        !self.allows(self.used.get())
    }

    /// Whether the whole of it is enough for `bytes`.
    pub fn allows(&self, bytes: u64) -> bool {
        bytes <= self.allowance
    }
}
