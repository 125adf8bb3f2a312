//! A library in a package gives what it gives bare. Other projects' writers make the packages.

use std::io::{Cursor, Write};

use fatlens_core::frontend::query::api::Api;
use fatlens_core::frontend::{Completeness, Digest, ErrorCode, Format, Inspection, Options, Report, Selection};
use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;

use crate::pack::{ar_member, tar, zstd};
use crate::support::{figures, inspector, limitations, members, position, put, read, sample, try_read};

type Files<'a> = &'a [(&'a str, &'a [u8])];

pub fn zip_with(files: Files, options: SimpleFileOptions) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        writer.start_file(*path, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn zip(files: Files) -> Vec<u8> {
    zip_with(files, SimpleFileOptions::default().compression_method(Deflated).compression_level(Some(1)))
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder =
        flate2::GzBuilder::new().filename("name").comment("note").write(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Checks that `package` holds `bare` at these paths, and that every image can be decoded again from it.
fn holds(package: &[u8], bare: &[&[u8]], paths: &[&str]) -> Report {
    let report = read(package);
    assert!(!report.coverage().is_partial(), "{}", limitations(&report));
    assert_eq!(figures(&report), bare.iter().flat_map(|bytes| figures(&read(bytes))).collect::<Vec<_>>());
    assert_eq!(members(&report), paths);
    let images: Vec<_> = report.entries.iter().filter(|entry| entry.object.kind.is_gpu_image()).collect();
    let mut digests = Vec::new();
    report
        .each_decoded(&images, &vec![package], &mut |_, bytes| digests.push(Some(Digest::of(bytes.unwrap()))))
        .unwrap();
    assert_eq!(digests, images.iter().map(|image| image.object.sha256).collect::<Vec<_>>());
    let last = images.last().unwrap();
    assert_eq!(Some(Digest::of(&report.decoded(last, &vec![package]).unwrap())), last.object.sha256);
    report
}

#[test]
fn every_kind_of_package_gives_the_bare_figures() {
    let (cuda, hip) = (sample("nvidia/libdemo.so"), sample("amd/two.dll"));
    let long = format!("pkg/{}/hip.dll", "deep/".repeat(40).trim_end_matches('/'));
    let files: Files = &[("pkg/__init__.py", b"import os\n"), ("pkg/cuda.so", &cuda), ("empty", b""), (&long, &hip)];
    let plain = tar(files);
    let (first, second) = plain.split_at(5000);
    for (package, format) in [
        (zip(files), Format::Zip),
        (zip_with(files, SimpleFileOptions::default().compression_method(Stored)), Format::Zip),
        (zip_with(files, SimpleFileOptions::default().large_file(true)), Format::Zip),
        (gzip(&plain), Format::Tar),
        ([gzip(first), gzip(second)].concat(), Format::Tar),
        (zstd(&plain), Format::Tar),
        ([zstd(first), b"\x50\x2a\x4d\x18\x02\0\0\0ab".to_vec(), zstd(second)].concat(), Format::Tar),
        (plain.clone(), Format::Tar),
    ] {
        assert_eq!(holds(&package, &[&cuda, &hip], &["pkg/cuda.so", &long]).format, Some(format));
    }
}

#[test]
fn a_zip64_directory_is_found_behind_70000_members() {
    let cubin = sample("nvidia/tiny_sm120a.cubin");
    let names: Vec<String> = (0..70_000).map(|index| index.to_string()).collect();
    let files: Vec<(&str, &[u8])> =
        names.iter().map(|name| (name.as_str(), &[][..])).chain([("last", &cubin[..])]).collect();
    holds(&zip_with(&files, SimpleFileOptions::default().compression_method(Stored)), &[&cubin], &["last"]);
}

#[test]
fn packages_nest() {
    let (archive, library) = (sample("nvidia/libdemo.a"), sample("amd/libtwo-zstd.so"));
    let inner = members(&read(&archive));
    assert_eq!(inner.len(), 2);
    let paths: Vec<String> = inner.iter().map(|name| format!("lib/libdemo.a/{name}")).collect();
    holds(&zip(&[("lib/libdemo.a", &archive)]), &[&archive], &[&paths[0], &paths[1]]);

    let payload = zstd(&tar(&[("lib/libtwo.so", &library)]));
    let conda = zip_with(
        &[("metadata.json", b"{}"), ("pkg-x.tar.zst", &payload)],
        SimpleFileOptions::default().compression_method(Stored),
    );
    holds(&conda, &[&library], &["pkg-x.tar.zst/lib/libtwo.so"]);
    holds(&gzip(&library), &[&library], &[]);
}

#[test]
fn a_large_deflated_member_is_read_through_checkpoints() {
    // Past the size that is inflated into memory, with GPU code far apart.
    let (fatbin, mut noise) = (sample("nvidia/features_zstd.fatbin"), 1u32);
    let mut library = sample("nvidia/kernels.o");
    for _ in 0..3 {
        for _ in 0..23 << 10 {
            noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            library.extend(noise.to_le_bytes().map(|byte| byte & 0x0f).repeat(256));
        }
        library.extend(&fatbin);
    }
    let report = holds(&zip(&[("big.so", &library)]), &[&library], &["big.so"]);
    assert!(report.entries[0].checkpoints.len() > 2);
}

#[test]
fn bsd_and_msvc_archives_name_their_members() {
    let (object, name) = (sample("nvidia/windows.obj"), r"build\a_long_object_name.obj");
    let bsd = ar_member("#1/32", &[format!("{name:\0<32}").as_bytes(), &object].concat());
    holds(&[b"!<arch>\n", &bsd[..]].concat(), &[&object], &[name]);
    let names = ar_member("//", format!("odd\0{name}\0").as_bytes());
    let msvc =
        [b"!<arch>\n".to_vec(), ar_member("/", b"index"), ar_member("/", b"again"), names, ar_member("/4", &object)];
    holds(&msvc.concat(), &[&object], &[name]);
}

#[test]
fn a_pax_header_names_its_member() {
    let (cubin, mut builder) = (sample("nvidia/tiny_sm120a.cubin"), tar::Builder::new(Vec::new()));
    builder.append_pax_extensions([("mtime", &b"1.5"[..]), ("path", "größe/k.cubin".as_bytes())]).unwrap();
    let mut header = tar::Header::new_ustar();
    header.set_size(cubin.len() as u64);
    builder.append_data(&mut header, "short", &cubin[..]).unwrap();
    holds(&builder.into_inner().unwrap(), &[&cubin], &["größe/k.cubin"]);
}

#[test]
fn one_member_can_be_selected_and_keeps_its_ids() {
    let package = zip(&[("a/lto.o", &sample("nvidia/tiny_lto.o")), ("b/libtwo.so", &sample("amd/libtwo.so"))]);
    let all = read(&package);
    let selection = Selection { members: vec!["libtwo.so".into()], ..Selection::default() };
    let one = try_read(&package, Options { selection, ..Options::default() }).unwrap();
    assert_eq!((all.coverage().payloads, one.coverage().payloads), (Completeness::Partial, Completeness::Complete));
    assert_eq!(members(&one), ["b/libtwo.so"]);
    assert_eq!(one.kernels().last().unwrap().id(), all.kernels().last().unwrap().id());
}

#[test]
fn a_compression_that_is_not_read_is_named() {
    let lzip = b"LZIP\x01 and so on";
    let error = try_read(lzip, Options::default()).err().unwrap();
    assert!(error.code == ErrorCode::UnsupportedTarget && error.message.contains("compressed with lzip"), "{error}");

    let mut package =
        zip(&[("old.so", b"data"), ("data.tar.lz", lzip), ("k.cubin", &sample("nvidia/tiny_sm120a.cubin"))]);
    let method = position(&package, b"PK\x01\x02") + 10;
    put(&mut package, method, &[98]);
    let report = read(&package);
    assert!(limitations(&report).contains("with PPMd") && limitations(&report).contains("with lzip"));
    assert_eq!((report.coverage().discovery, members(&report)), (Completeness::Partial, vec!["k.cubin".into()]));
}

#[test]
fn a_cut_package_gives_the_members_before_the_cut() {
    let (first, second) = (sample("amd/libtwo.so"), sample("nvidia/libdemo.so").repeat(4));
    let files: Files = &[("first.so", &first), ("second.so", &second)];
    for package in [zip(files), tar(files), gzip(&tar(files)), zstd(&tar(files))] {
        let report = read(&package[..package.len() * 4 / 5]);
        assert!(figures(&report).starts_with(&figures(&read(&first))));
        assert_eq!(report.coverage().discovery, Completeness::Partial);
        assert!(limitations(&report).contains("cut short"), "{}", limitations(&report));
    }
}

#[test]
fn a_member_that_fails_its_checksum_is_malformed() {
    let mut package = zip(&[("k.cubin", &sample("nvidia/tiny_sm120a.cubin"))]);
    let crc = position(&package, b"PK\x01\x02") + 16;
    package[crc] ^= 1;
    let report = read(&package);
    assert_eq!(report.entries[0].object.inspection, Inspection::Malformed);
    assert!(limitations(&report).contains("CRC-32"));
}

#[test]
fn a_library_has_the_same_imports_in_any_package() {
    let imports = |file: &[u8]| {
        let binaries = inspector(read(file), file).ask(Api::default()).unwrap().binaries;
        binaries.into_iter().map(|binary| (binary.libraries, binary.imports, binary.limitations)).collect::<Vec<_>>()
    };
    for library in ["runtime/libhost.so", "runtime/host.dll"].map(sample) {
        let (bare, files): (_, Files) = (imports(&library), &[("lib/host", &library)]);
        assert!(!bare[0].1.is_empty());
        let nested = zstd(&tar(&[("inner.zip", zip(files))]));
        for package in [gzip(&library), zstd(&library), zip(files), gzip(&tar(files)), nested] {
            assert_eq!(imports(&package), bare);
        }
    }
}
