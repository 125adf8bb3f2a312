//! `extract` and `descriptor`.

use std::fs;

use crate::harness::{Input, assert_mentions, rows, sha256};

fn expected(name: &str) -> String {
    String::from_utf8(Input::sample(&format!("amd/expected/{name}.txt")).bytes()).unwrap()
}

fn extract(input: &Input, folder: &tempfile::TempDir, options: &str) -> Vec<String> {
    let run = input.run(&format!("extract --json {options} --out {}", folder.path().display()));
    let listed: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    rows(&listed["rows"]).iter().map(|row| row["path"].as_str().unwrap().into()).collect()
}

#[test]
fn extracted_amd_images_hash_to_llvms_digests() {
    let names = fs::read_dir(Input::sample("amd/expected").path)
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut count = 0;
    for name in
        names.filter_map(|name| Some(name.strip_suffix(".txt")?.to_owned())).filter(|name| !name.ends_with(".s"))
    {
        let (folder, expected) = (tempfile::tempdir().unwrap(), expected(&name));
        let mut digests: Vec<String> = extract(&Input::sample(&format!("amd/{name}")), &folder, "")
            .iter()
            .map(|path| sha256(fs::read(path).unwrap()))
            .collect();
        let mut wanted: Vec<&str> = expected.lines().filter_map(|line| line.strip_prefix("sha256: ")).collect();
        digests.sort();
        wanted.sort();
        assert_eq!(digests, wanted, "{name}");
        count += digests.len();
    }
    assert!(count > 40, "{count}");
}

#[test]
fn extract_selects_and_overwrites_nothing() {
    let (input, folder) = (Input::sample("amd/libtwo.so"), tempfile::tempdir().unwrap());
    let [first] = &extract(&input, &folder, "--target gfx942 --name tally")[..] else { panic!("one image has both") };
    fs::write(first, "mine").unwrap();
    let again = extract(&input, &folder, "--target gfx942 --name tally");
    assert!(again[0] != *first && fs::read(&again[0]).unwrap().starts_with(b"\x7fELF"));
    assert_eq!(fs::read(first).unwrap(), b"mine");
}

#[test]
fn a_target_that_is_a_path_stays_inside_the_folder() {
    let mut bundle = Input::sample("amd/plain.hipfb").bytes();
    let id = b"amdgcn-amd-amdhsa--gfx1100";
    let at = bundle.windows(id.len()).position(|window| window == id).unwrap();
    bundle[at..at + id.len()].copy_from_slice(b"../../../../../../../../ab");
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(extract(&Input::new(bundle), &folder, "").len(), 2);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn descriptor_prints_llvms_block_or_names_the_odd_bits() {
    let printed = Input::sample("amd/v6-gfx1201.hsaco").run("descriptor --name tally").text();
    let (heading, block) = printed.split_once('\n').unwrap();
    assert_mentions(heading, &["; tally", "gfx1201"]);
    assert!(block.starts_with(".amdhsa_kernel tally\n") && expected("v6-gfx1201.hsaco").contains(block));
    let refused = Input::sample("amd/v5-gfx1100-clang19.hsaco").run("descriptor --name axpy").text();
    assert_mentions(refused, &["RSRC1 6-9", "\t.amdhsa_kernarg_size 280\n"]);
}
