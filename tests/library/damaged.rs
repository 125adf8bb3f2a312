//! The samples, and copies of them with seeded damage.

use std::fs;

use fastrand::Rng;

/// Every binary and every text of GPU code, with its name.
pub fn samples() -> Vec<(String, Vec<u8>)> {
    let mut samples = Vec::new();
    for folder in ["amd", "nvidia", "packages", "runtime"] {
        for file in fs::read_dir(format!("{}/samples/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let path = file.unwrap().path();
            if path
                .extension()
                .is_some_and(|extension| !["sh", "md", "h", "txt"].iter().any(|other| extension == *other))
            {
                samples.push((format!("{folder}/{}", path.file_name().unwrap().display()), fs::read(&path).unwrap()));
            }
        }
    }
    samples.sort();
    samples
}

/// Headers and tables stand at both ends of a file and after each magic, so damage favours those places.
pub fn copy(sound: &[u8], seed: u64) -> Vec<u8> {
    let (mut bytes, mut random) = (sound.to_vec(), Rng::with_seed(seed << 32 | sound.len() as u64));
    let magics: [&[u8]; 6] = [b"\x7fELF", b"\x50\xed\x55\xba", b"CCOB", b"__CL", b"\x10\xff\x10\xad", b"PK\x01\x02"];
    let starts: Vec<usize> =
        (0..bytes.len() - 4).filter(|&at| at == 0 || magics.contains(&&bytes[at..at + 4])).collect();
    for _ in 0..random.usize(1..5) {
        let at = match random.u8(..3) {
            0 => starts[random.usize(..starts.len())] + random.usize(..200),
            1 => bytes.len() - 1 - random.usize(..bytes.len().min(2500)),
            _ => random.usize(..bytes.len()),
        };
        let value = [0, u64::MAX, u64::MAX >> 1, 1 << 31, random.u64(..), random.u64(..300), 0x7b28_3b7d_222e_2f3a]
            [random.usize(..7)];
        bytes
            .iter_mut()
            .skip(at)
            .zip(value.to_le_bytes())
            .take(1 << random.u8(..4))
            .for_each(|(byte, new)| *byte = new);
    }
    if random.u8(..4) == 0 {
        bytes.truncate(random.usize(..bytes.len()));
    }
    bytes
}
