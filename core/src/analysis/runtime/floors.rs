//! The oldest releases that a host file's imports can be met by.

use super::{ApiFamily, HostBinary};
use crate::base::prelude::*;
use crate::base::version::Version;
use crate::base::words::file_name;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Product {
    NvJitLink,
    Rocm,
}

pub struct RuntimeFloor<'a> {
    pub product: Product,
    pub version: Version,
    /// The import or library that sets it.
    pub cause: &'a str,
}

impl Product {
    pub fn title(self) -> &'static str {
        match self {
            Self::NvJitLink => "nvJitLink",
            Self::Rocm => "ROCm",
        }
    }
}

/// ROCm's libraries count their versions each by itself.
fn rocm_of_soname(family: ApiFamily, soname: u32) -> Option<u32> {
    match (family, soname) {
        (ApiFamily::HipRuntime | ApiFamily::Hiprtc, 5..) => Some(soname),
        (ApiFamily::Hipblas, 2) | (ApiFamily::Rocblas, 4) => Some(6),
        (ApiFamily::Hipblas, 3) | (ApiFamily::Rocblas, 5) | (ApiFamily::Hipblaslt, 1) | (ApiFamily::Hipsparse, 4) => {
            Some(7)
        }
        _ => None,
    }
}

impl HostBinary {
    /// The highest for each product.
    pub fn floors(&self) -> Vec<RuntimeFloor<'_>> {
        let of_libraries =
            self.libraries.iter().filter(|library| library.linkage == super::Linkage::Needed).filter_map(|library| {
                let major = rocm_of_soname(library.family, Version::at_start(library.version.as_deref()?)?.major)?;
                Some(RuntimeFloor {
                    product: Product::Rocm,
                    version: Version::new(major, 0),
                    cause: file_name(library.name.as_deref()?),
                })
            });
        let of_imports = self.imports.iter().filter_map(|import| {
            let (product, version) = match import.family {
                // Its header turns nvJitLinkCreate into __nvJitLinkCreate_13_1.
                ApiFamily::Nvjitlink => {
                    let mut numbers = import.symbol.rsplit('_').map(str::parse);
                    let minor = numbers.next()?.ok()?;
                    (Product::NvJitLink, Version::new(numbers.next()?.ok()?, minor))
                }
                ApiFamily::HipRuntime => {
                    (Product::Rocm, Version::at_start(import.symbol_version.as_deref()?.strip_prefix("hip_")?)?)
                }
                _ => return None,
            };
            Some(RuntimeFloor { product, version, cause: &import.symbol })
        });
        let mut floors: Vec<_> = of_libraries.chain(of_imports).collect();
        floors.order_by(|floor| (floor.product, core::cmp::Reverse(floor.version)));
        floors.dedup_by_key(|floor| floor.product);
        floors
    }
}

impl RuntimeFloor<'_> {
    pub fn sentence(&self) -> String {
        let Self { product, version, cause } = self;
        match version.minor {
            // A soname is met by its own major release only.
            0 if *product == Product::Rocm => format!("It needs ROCm {}, for {cause}.", version.major),
            _ => format!("It needs {} {version} or later, for {cause}.", product.title()),
        }
    }
}
