//! Packs bytes as other projects' writers do.

pub fn tar(files: &[(impl AsRef<std::path::Path>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.as_ref().len() as u64);
        builder.append_data(&mut header, path, bytes.as_ref()).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn ar_member(name: &str, bytes: &[u8]) -> Vec<u8> {
    let header = format!("{name:<16}{:<32}{:<10}`\n", 0, bytes.len());
    [header.as_bytes(), bytes, &b"\n"[..bytes.len() % 2]].concat()
}
