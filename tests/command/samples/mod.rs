//! Every compiler-made sample against what its vendor's tools say of it.

mod amd;
mod cuobjdump;
mod llvm;
mod nvidia;

use std::collections::BTreeSet;
use std::fs;

use crate::harness::SAMPLES;

/// Makes a test of each sample, and lists them all in `CHECKED`.
macro_rules! check_samples {
    ($($check:ident { $($test:ident: $file:literal,)* })*) => {
        pub const CHECKED: &[&str] = &[$($($file),*),*];
        $($(
            #[test]
            fn $test() {
                $check($file);
            }
        )*)*
    };
}
use check_samples;

fn vendor_text(vendor: &str, sample: &str) -> String {
    fs::read_to_string(format!("{SAMPLES}/{vendor}/expected/{sample}.txt")).unwrap()
}

fn names_in(folder: &str) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(format!("{SAMPLES}/{folder}")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap())
}

#[test]
fn every_sample_has_a_check() {
    let is_sample = |name: &String| {
        !["README.md", "src", "expected", "fit", "sass"].contains(&name.as_str()) && !name.ends_with(".sh")
    };
    for vendor in names_in("").filter(is_sample) {
        let checked = match vendor.as_str() {
            "amd" => amd::CHECKED,
            "nvidia" => nvidia::CHECKED,
            // These wrap other samples, and `formats::packages` holds them against those.
            "packages" => continue,
            // These are host files and sources, which no vendor's tool gave an `expected/` answer for.
            "runtime" => {
                let tests = include_str!("../usage/api.rs");
                let unused: Vec<String> =
                    names_in(&vendor).filter(|name| is_sample(name) && !tests.contains(name)).collect();
                assert_eq!(unused, [""; 0]);
                continue;
            }
            _ => panic!("nothing checks the samples in {vendor}"),
        };
        let present: BTreeSet<String> = names_in(&vendor).filter(is_sample).collect();
        assert_eq!(present, checked.iter().map(ToString::to_string).collect());
    }
}
