//! One test for each fault that a target of `fuzz/` has found.

use fatlens_core::frontend::{Analysis, Digest, Entry, Error, Inspection, Options, Report};

use crate::packages::zip_with;
use crate::support::{position, put, read, try_read};

const ZSTD: u64 = 0x8000;

/// A fatbin of cubins for sm_90, each of 8 stored bytes that are said to be zstd data of `decoded_size`.
fn fatbin_claiming(decoded_size: u64, cubins: usize) -> Vec<u8> {
    let (signature, kind_and_header_size) = (0x0010_0001_ba55_ed50, 2 | 64 << 32);
    let entry = [kind_and_header_size, 8, 8, 90 << 32, 0, ZSTD, 0, decoded_size, u64::MAX];
    let words = [vec![signature, 72 * cubins as u64], entry.repeat(cubins)].concat();
    words.into_iter().flat_map(u64::to_le_bytes).collect()
}

/// Every object's bytes, as the views that decode many in one pass get them.
fn all_decoded(report: &Report, file: &[u8]) -> Vec<Result<Vec<u8>, Error>> {
    let (images, mut decoded): (Vec<&Entry>, _) = (report.entries.iter().collect(), Vec::new());
    report.each_decoded(&images, &vec![file], &mut |_, bytes| decoded.push(bytes.map(Vec::from))).unwrap();
    decoded
}

#[test]
fn an_image_that_was_not_read_is_decoded_within_the_limit_too() {
    let mut options = Options::default();
    options.limits.image_bytes = 1000;
    let listed = fatbin_claiming(1001, 1);
    let mut damaged = listed.clone();
    put(&mut damaged, 16 + 16, &9u32.to_le_bytes());
    for (file, analysis, inspection) in
        [(listed, Analysis::Inventory, Inspection::Inventory), (damaged, Analysis::Kernels, Inspection::Malformed)]
    {
        let report = try_read(&file, Options { analysis, ..options.clone() }).unwrap();
        assert_eq!(report.entries[0].object.inspection, inspection);
        for decoded in [report.decoded(&report.entries[0], &vec![&file[..]]), all_decoded(&report, &file).remove(0)] {
            let message = decoded.unwrap_err().message;
            assert!(message.contains("1001, past the `image-bytes` limit"), "{message}");
        }
    }
}

#[test]
fn images_that_were_not_read_are_decoded_within_the_total_too() {
    let mut options = Options { analysis: Analysis::Inventory, ..Options::default() };
    (options.limits.total_bytes, options.limits.expansion) = (2500, 0);
    let file = fatbin_claiming(1000, 4);
    let decoded = all_decoded(&try_read(&file, options).unwrap(), &file);
    let is_past_total = decoded.into_iter().map(|bytes| bytes.unwrap_err().message.contains("`total-bytes`"));
    assert_eq!(Vec::from_iter(is_past_total), [false, false, true, true]);
}

#[test]
fn assembly_that_ends_in_nuls_is_extracted_as_it_was_hashed() {
    let text = b".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\n";
    let file = [text.as_slice(), &[0; 4]].concat();
    let report = read(&file);
    assert_eq!(report.entries[0].object.sha256, Some(Digest::of(text)));
    assert_eq!(report.decoded(&report.entries[0], &vec![&file[..]]).unwrap(), text);
    assert_eq!(all_decoded(&report, &file).remove(0).unwrap(), text);
}

#[test]
fn a_member_is_given_room_for_what_it_holds_and_not_for_what_it_claims() {
    let text = [b".version 8.0\n.target sm_80\n".as_slice(), &b"// filler\n".repeat(30_000)].concat();
    let mut file = zip_with(&[("k.ptx", &text)], zip::write::SimpleFileOptions::default().large_file(true));
    let directory = position(&file, b"PK\x01\x02");
    let size = directory + position(&file[directory..], &(text.len() as u64).to_le_bytes());
    put(&mut file, size, &(1u64 << 60).to_le_bytes());
    let report = read(&file);
    assert_eq!(report.entries[0].object.decoded_size, Some(1 << 60));
    assert!(report.decoded(&report.entries[0], &vec![&file[..]]).unwrap() == text);
}
