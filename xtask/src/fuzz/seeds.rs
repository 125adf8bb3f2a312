//! Makes each target's first inputs from `tests/samples`: whole files, the parts inside them, and packages of them.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use fatlens_core::frontend::query::export::WholeReport;
use fatlens_core::frontend::{
    Dialect, Digest, Entry, Format, Input, Inspector, Listing, ObjectKind, Options, Report, Session, UnitKind,
};
use xshell::Shell;

/// The fuzzer makes inputs as long as its longest seed, and long ones are slow.
const MOST_BYTES: usize = 52_000;

const CUOBJDUMP_BANNER: &[u8] = b"\nFatbin ptx code:\n================\narch = sm_90\ncode version = [8,0]\n\n";
const OBJDUMP: &[u8] = b"k.hsaco:\tfile format elf64-amdgpu\n\n0000000000001000 <k>:
\tglobal_load_dwordx4 v[4:7], v0, s[0:1]  // 000000001000: DC5C8000 04000000
\ts_cbranch_execnz 65533                  // 000000001008: BF89FFFD <k+0x0>
\ts_endpgm                                // 00000000100C: BF810000\n";

pub fn write(shell: &Shell) -> Result<()> {
    let seeds = Seeds(shell);
    for folder in ["amd", "nvidia", "packages", "runtime"] {
        for path in shell.read_dir(Path::new("tests/samples").join(folder))?.iter().filter(|path| path.is_file()) {
            seeds.add_file(&shell.read_binary_file(path)?)?;
        }
    }
    seeds.add_file(OBJDUMP)?;
    let ptx = seeds.sample("nvidia/layout_sm90.ptx")?;
    seeds.add("ptx", &[CUOBJDUMP_BANNER, &ptx].concat().repeat(2))?;
    seeds.add("fatbin", &fatbin_with_lz4_frame(&ptx))?;
    seeds.add("assembly", &seeds.sample("amd/src/hand.s")?)?;
    // The first byte chooses gfx950, which has all of gfx942's instructions.
    seeds.add("amdgpu", &[vec![6], seeds.sample("amd/hand-gfx942.co")?].concat())?;
    // The first byte chooses sm_90. The sample's code lies on the boundaries of words.
    seeds.add("sass", &[vec![3], seeds.sample("nvidia/kernels_sm90_abi8.cubin")?].concat())?;
    seeds.add("data", &[&b"\0head"[..], &ptx, &ptx, b"tail", &seeds.sample("amd/hand-gfx942.co")?].concat())?;
    let mut ascend = seeds.sample("amd/hand-gfx942.co")?;
    ascend[18..20].copy_from_slice(&0x1029u16.to_le_bytes());
    seeds.add("code_object", &ascend)?;
    let texts = ["hip_runtime_api.h", "device.txt", "suite/atomics.cc", "suite/memory.cc"];
    let texts = texts.iter().map(|name| seeds.sample(&format!("runtime/{name}"))).collect::<Result<Vec<_>>>()?;
    seeds.add("runtime_text", &texts.join(&0))?;
    seeds.add_packages(&ptx)
}

struct Seeds<'a>(&'a Shell);

impl Seeds<'_> {
    fn sample(&self, name: &str) -> Result<Vec<u8>> {
        Ok(self.0.read_binary_file(format!("tests/samples/{name}"))?)
    }

    fn add(&self, target: &str, bytes: &[u8]) -> Result<()> {
        if bytes.len() <= MOST_BYTES {
            self.0.write_file(format!("fuzz/corpus/{target}/{}", Digest::of(bytes)), bytes)?;
        }
        Ok(())
    }

    fn add_file(&self, bytes: &[u8]) -> Result<()> {
        let Some(report) = read(bytes) else { return Ok(()) };
        self.add_unwrapped(&report, bytes)?;
        let mut file = Inspector::new(Session::of(report), vec![bytes]);
        let report = file.session().report();
        match report.format {
            Some(Format::Elf) if report.units.iter().any(|unit| unit.location.size == bytes.len() as u64) => {}
            Some(Format::Elf | Format::Pe | Format::Coff) => self.add("host", bytes)?,
            Some(Format::Ar | Format::Tar | Format::Zip) => self.add("archive", bytes)?,
            Some(Format::Rpm) => self.add("rpm", bytes)?,
            Some(Format::Data) => self.add("data", bytes)?,
            _ => {}
        }
        self.add("saved_report", file.ask(WholeReport { with_ptx_text: true })?.collect::<String>().as_bytes())?;
        let report = file.session().report();
        for unit in report.units.iter().filter(|unit| unit.location.container_id.is_none()) {
            let stored = unit.location.span().of(bytes).unwrap_or_default();
            match unit.kind {
                UnitKind::CudaFatbin => self.add("fatbin", stored)?,
                UnitKind::HipBundle | UnitKind::OffloadBinary => self.add("bundle", stored)?,
                UnitKind::Kpack => self.add("kpack", stored)?,
                UnitKind::Image => {}
            }
        }
        for entry in &report.entries {
            let Ok(decoded) = report.decoded(entry, &vec![bytes]) else { continue };
            match (entry.object.kind, entry.dialect()) {
                (_, Some(dialect)) => self.add_text(decoded, dialect)?,
                _ if entry.object.format == Some(Format::Spirv) => self.add("spirv", &decoded)?,
                (ObjectKind::Cubin, _) => self.add("cubin", &decoded)?,
                (ObjectKind::Amdgpu, _) => self.add("code_object", &decoded)?,
                (ObjectKind::HipBundle, _) => self.add("bundle", &decoded)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// A fuzzer seldom gets past a checksum, so what a stream holds is a seed by itself too.
    fn add_unwrapped(&self, report: &Report, bytes: &[u8]) -> Result<()> {
        let is_stream = |entry: &&Entry| entry.object.kind == ObjectKind::Member && entry.codec.is_forward_only();
        for stream in report.entries.iter().filter(is_stream).filter(|entry| entry.object.member.is_none()) {
            let target = if stream.object.format == Some(Format::Cpio) { "rpm" } else { "archive" };
            self.add(target, &report.decoded(stream, &vec![bytes])?)?;
            self.add(if stream.object.parent_id.is_none() { "stream" } else { target }, bytes)?;
            self.add("data", &[b"\0head", bytes, b"tail"].concat())?;
        }
        Ok(())
    }

    /// A compiler's output is long, so its functions and its metadata are seeds by themselves too.
    fn add_text(&self, text: Vec<u8>, dialect: Dialect) -> Result<()> {
        let (target, choice) = match dialect {
            Dialect::Ptx => ("ptx", b"P"),
            Dialect::Amdgpu => ("assembly", b"A"),
        };
        self.add(target, &text)?;
        if let Some(start) = memchr::memmem::find(&text, b".amdgpu_metadata") {
            self.add(target, &[b".amdgcn_target \"amdgcn-amd-amdhsa--gfx90a\"\n", &text[start..]].concat())?;
        }
        let listing = Listing::new(text, dialect);
        let functions = listing.functions().map(|(function, ..)| Some(function));
        functions
            .chain([None])
            .try_for_each(|function| self.add("listing", &[&choice[..], &listing.text(function)].concat()))
    }

    fn add_packages(&self, member: &[u8]) -> Result<()> {
        let long_path = format!("{}k.ptx", "folder/".repeat(16));
        let (tar, stored) = (tar(&long_path, member)?, zip::CompressionMethod::Stored);
        let options = zip::write::SimpleFileOptions::default();
        let zstd = |bytes: &[u8]| ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest);
        let skippable_frame = b"\x50\x2a\x4d\x18\x02\0\0\0ab".to_vec();
        let streams = [
            gzip(member, flate2::Compression::best())?.repeat(2),
            gzip(&tar, flate2::Compression::best())?,
            gzip(&tar, flate2::Compression::none())?,
            [skippable_frame, zstd(&tar[..700]), zstd(&tar[700..])].concat(),
            zstd(&self.sample("amd/hand-gfx942.co")?),
        ];
        streams.iter().try_for_each(|stream| self.add("stream", stream))?;
        let archives = [
            zip(options, &[("a.ptx", member), ("b.so", &self.sample("runtime/libstatic.so")?)])?,
            zip(options.compression_method(stored), &[("a.ptx", member), ("b.tar.zst", &zstd(&tar))])?,
            zip(options.large_file(true), &[("a.tar", &tar)])?,
            ar(&long_path, member),
            tar,
        ];
        archives.iter().try_for_each(|archive| self.add_file(archive))
    }
}

fn read(bytes: &[u8]) -> Option<Report> {
    let options = Options { keep_ptx_text: true, ..Options::for_report() };
    let mut session = Session::new(vec![Input { path: "input".into(), size: bytes.len() as u64 }], None, options);
    session.run_here(&vec![bytes]);
    session.finish().ok()
}

fn zip(options: zip::write::SimpleFileOptions, files: &[(&str, &[u8])]) -> Result<Vec<u8>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        writer.start_file(*path, options)?;
        writer.write_all(bytes)?;
    }
    Ok(writer.finish()?.into_inner())
}

/// With its path twice: as GNU writes a long one, and as pax does.
fn tar(path: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut builder, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
    builder.append_pax_extensions([("path", path.as_bytes()), ("size", bytes.len().to_string().as_bytes())])?;
    header.set_size(bytes.len() as u64);
    builder.append_data(&mut header, path, bytes)?;
    Ok(builder.into_inner()?)
}

/// With a long path as GNU writes it, and one as BSD does.
fn ar(path: &str, bytes: &[u8]) -> Vec<u8> {
    let member = |name: &str, bytes: &[u8]| {
        let header = format!("{name:<48}{:<10}`\n", bytes.len());
        [header.as_bytes(), bytes, &b"\n"[..bytes.len() % 2]].concat()
    };
    let bsd = member(&format!("#1/{}", path.len()), &[path.as_bytes(), bytes].concat());
    [b"!<arch>\n".to_vec(), member("//", format!("{path}/\n").as_bytes()), member("/0", bytes), bsd].concat()
}

fn gzip(bytes: &[u8], level: flate2::Compression) -> Result<Vec<u8>> {
    let mut encoder = flate2::GzBuilder::new().filename("name").comment("note").extra(*b"ab").write(Vec::new(), level);
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// No sample has one. Its only block is stored plain.
fn fatbin_with_lz4_frame(ptx: &[u8]) -> Vec<u8> {
    let block = (ptx.len() as u32 | 1 << 31).to_le_bytes();
    let frame = [b"\x04\x22\x4d\x18\x60\x40\x82".as_slice(), &block, ptx, &[0; 4]].concat();
    let (stored, decoded) = (frame.len() as u64, ptx.len() as u64);
    let (signature, kind_and_header_size, sm_90, lz4_frame) = (0x0010_0001_ba55_ed50, 1 | 64 << 32, 90 << 32, 0x4000);
    let words = [signature, 64 + stored, kind_and_header_size, stored, stored, sm_90, 0, lz4_frame, 0, decoded];
    [words.map(u64::to_le_bytes).concat(), frame].concat()
}
