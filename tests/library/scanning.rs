//! Code outside the usual sections, hosts of every shape, and sections that are not CUDA's or HIP's.

use fatlens_core::frontend::{Analysis, Completeness, Finding, Inspection, ObjectKind, Options, Overview, Selection};
use object::write::{Object, Symbol, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, SectionKind, SymbolFlags, SymbolKind, SymbolScope};

use crate::support::{figures, limitations, put, read, sample, try_read};

fn host_with(format: BinaryFormat, architecture: Architecture, sections: &[(&str, &[u8])]) -> Vec<u8> {
    let mut host = Object::new(format, architecture, Endianness::Little);
    for (name, bytes) in sections {
        let section = host.add_section(Vec::new(), name.as_bytes().to_vec(), SectionKind::ReadOnlyData);
        host.append_section_data(section, bytes, 8);
    }
    host.write().unwrap()
}

fn host(sections: &[(&str, &[u8])]) -> Vec<u8> {
    host_with(BinaryFormat::Elf, Architecture::X86_64, sections)
}

#[test]
fn every_kind_of_unit_is_found_in_plain_data_at_any_offset() {
    let names = [
        "nvidia/tiny_concat.fatbin",
        "nvidia/kernels_sm80.ptx",
        "nvidia/features_sm100f.cubin",
        "amd/plain.hipfb",
        "amd/ccob1.hipfb",
        "amd/ccob2-zlib.hipfb",
        "amd/v5-gfx90a.hsaco",
    ];
    for name in names {
        let blob = sample(name);
        // The last offsets put the magic across the end of the scanner's first chunk.
        for offset in [1, (256 << 10) - 65, (256 << 10) - 66] {
            let report = read(&host(&[(".rodata", &[vec![1; offset], blob.clone(), vec![0, 1, 2]].concat())]));
            assert_eq!(figures(&report), figures(&read(&blob)), "{name} at {offset}");
            assert!(report.units.len() == 1 && report.units[0].found_by_scanning && !report.coverage().is_partial());
        }
    }
}

/// A zstd frame of plain blocks, the first two of which hold `cubin`. Its last block cannot be decoded.
fn frame_with_a_bad_end(cubin: &[u8]) -> Vec<u8> {
    let block = |flags: u32, bytes: &[u8]| [&((bytes.len() as u32) << 3 | flags).to_le_bytes()[..3], bytes].concat();
    let (first, second) = cubin.split_at(64);
    let header = [b"\x28\xb5\x2f\xfd\xa0".as_slice(), &(cubin.len() as u32 + 100).to_le_bytes()].concat();
    [header, block(0, first), block(0, second), block(0b101, &[0xff; 9])].concat()
}

#[test]
fn a_framed_cubin_that_is_not_asked_for_gives_its_target_from_its_first_blocks() {
    for (name, target) in [("features_sm100f", "sm_100f"), ("tiny_sm120a", "sm_120a"), ("kernels_sm90_abi8", "sm_90")] {
        let file = host(&[(".rodata", &frame_with_a_bad_end(&sample(&format!("nvidia/{name}.cubin"))))]);
        let found = |options| {
            let object = try_read(&file, options).unwrap().entries.remove(0).object;
            (object.target, object.inspection)
        };
        let only = |target: &str| Options {
            selection: Selection { targets: vec![target.into()], ..Selection::default() },
            ..Options::default()
        };
        let inventory = Options { analysis: Analysis::Inventory, ..Options::default() };
        assert_eq!(found(inventory), (Some(target.into()), Inspection::Inventory));
        assert_eq!(found(only("sm_80")), (Some(target.into()), Inspection::NotSelected));
        assert_eq!(found(only(target)).1, Inspection::Malformed);
    }
}

#[test]
fn a_stray_magic_gives_no_row() {
    let starts = ["nvidia/kernels_lz4.fatbin", "amd/plain.hipfb", "amd/ccob3.hipfb", "nvidia/tiny_sm120a.cubin"]
        .map(|name| sample(name)[..24].to_vec());
    let others = [
        &b"\x28\xb5\x2f\xfd"[..],
        b"\x10\xff\x10\xad",
        b".version 8.0\n.target sm_%d\n",
        b".version 8.0\n.target sm_80\n\0",
    ];
    let strays = starts
        .iter()
        .map(Vec::as_slice)
        .chain(others)
        .flat_map(|magic| [[magic, &[0; 200]].concat(), [magic, &[0x5a; 200]].concat()]);
    let report = read(&host(&[(".rodata", &strays.flatten().collect::<Vec<u8>>())]));
    assert_eq!((report.entries.len(), Overview::of(&report).finding), (0, Finding::NoGpuCode));
}

#[test]
fn a_host_without_its_section_table_gives_the_same_kernels() {
    for name in ["nvidia/libdemo.so", "amd/libtwo-zstd.so", "amd/libopenmp.so"] {
        let (whole, mut stripped) = (sample(name), sample(name));
        let table = u64::from_le_bytes(whole[40..48].try_into().unwrap()) as usize;
        let cut = read(&whole[..table]);
        assert!(cut.coverage().discovery == Completeness::Partial && limitations(&cut).contains("cut short"));
        put(&mut stripped, 40, &[0; 8]);
        put(&mut stripped, 60, &[0; 4]);
        assert!(!read(&stripped).coverage().is_partial());
        assert_eq!([figures(&cut), figures(&read(&stripped))], [figures(&read(&whole)), figures(&read(&whole))]);
    }
}

#[test]
fn hosts_of_32_bits_are_read_by_section() {
    let fatbin = sample("nvidia/kernels_lz4.fatbin");
    for format in [BinaryFormat::Elf, BinaryFormat::Coff] {
        let report = read(&host_with(format, Architecture::I386, &[(".text", b"code"), (".nv_fatbin", &fatbin)]));
        assert_eq!(figures(&report), figures(&read(&fatbin)));
        assert_eq!(report.units[0].location.section_name.as_deref(), Some(".nv_fatbin"));
    }
}

#[test]
fn damage_between_units_loses_neither_neighbour() {
    for (section, name) in [(".nv_fatbin", "nvidia/kernels_lz4.fatbin"), (".hip_fatbin", "amd/ccob3.hipfb")] {
        let unit = sample(name);
        let report = read(&host(&[(section, &[&unit[..], &[0xee; 40], &unit[..]].concat())]));
        assert_eq!(figures(&report), [figures(&read(&unit)), figures(&read(&unit))].concat());
        let damaged: Vec<_> = report
            .entries
            .iter()
            .filter(|entry| entry.object.inspection.is_gap())
            .map(|entry| (entry.object.kind, entry.object.encoded_size))
            .collect();
        assert_eq!(damaged, [(ObjectKind::NativeSection, 40)]);
    }
}

#[test]
fn a_kpack_reference_says_that_the_code_is_elsewhere() {
    let report = read(&host(&[(".hip_fatbin", b""), (".rocm_kpack_ref", b"\x81\xabkernel_name\xa1x")]));
    assert!(limitations(&report).contains("device code is in another file"));
    assert_eq!(Overview::of(&report).finding, Finding::PartlyRead);
}

/// A zstd frame that states its size, as SYCL's do, of one block that is stored as it is.
fn sized_zstd(bytes: &[u8]) -> Vec<u8> {
    let size = u32::try_from(bytes.len()).unwrap();
    [b"\x28\xb5\x2f\xfd\xa0".as_slice(), &size.to_le_bytes(), &(size << 3 | 1).to_le_bytes()[..3], bytes].concat()
}

#[test]
fn a_sycl_section_has_plain_and_compressed_modules_and_code_that_is_not_read() {
    let module = sample("packages/k.spv");
    let section = [&module[..], &module, &[0; 8], &sized_zstd(&module), &[0; 3], b"!<arch>\n"].concat();
    let report = read(&host(&[("__CLANG_OFFLOAD_BUNDLE__sycl-spir64", &section)]));
    let found = report.entries.iter().map(|entry| (entry.object.inspection, entry.kernels.len()));
    let (whole, other) = ((Inspection::Complete, 2), (Inspection::Unsupported, 0));
    assert_eq!(Vec::from_iter(found), [whole, whole, whole, other]);
    assert!(report.entries.iter().all(|entry| entry.object.target.as_deref() == Some("spir64")));
}

#[test]
fn intel_code_is_told_by_its_header_where_the_section_names_no_target() {
    let elf = |machine: u16| [b"\x7fELF\x02\x01\x01".as_slice(), &[0; 11], &machine.to_le_bytes(), &[0; 44]].concat();
    let archived = [b"!<arch>\n".as_slice(), &[b' '; 60], &elf(205)].concat();
    let section = [elf(205), archived, elf(190)].map(|image| sized_zstd(&image)).concat();
    let report = read(&host(&[("__CLANG_", &section)]));
    let targets = Vec::from_iter(report.entries.iter().map(|entry| entry.object.target.as_deref()));
    assert_eq!(targets, [Some("spir64_gen"), Some("spir64_gen"), None]);
}

#[test]
fn ascend_kernels_are_the_global_functions() {
    let mut image = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
    let text = image.add_section(Vec::new(), b".text".to_vec(), SectionKind::Text);
    image.append_section_data(text, &[1; 96], 4);
    for (name, value, size, weak) in
        [("add_mix_aiv", 0, 40, false), ("helper", 40, 8, true), ("add_mix_aic", 48, 48, false)]
    {
        let (kind, scope, section) = (SymbolKind::Text, SymbolScope::Dynamic, SymbolSection::Section(text));
        image.add_symbol(Symbol {
            name: name.into(),
            value,
            size,
            kind,
            scope,
            weak,
            section,
            flags: SymbolFlags::None,
        });
    }
    let mut image = image.write().unwrap();
    put(&mut image, 18, &0x1029u16.to_le_bytes());
    let library = host(&[(".ascend.kernel.ascend910b1.demo", &[&[1; 20], &image[..]].concat())]);
    for (file, chip) in [(image, None), (library, Some("ascend910b1"))] {
        let report = read(&file);
        let kernels: Vec<_> = report
            .kernels()
            .map(|found| (found.kernel.name.stored(), found.kernel.code_bytes, found.entry.object.target.as_deref()))
            .collect();
        assert_eq!(kernels, [("add_mix_aiv", Some(40), chip), ("add_mix_aic", Some(48), chip)]);
        assert!(!report.coverage().is_partial());
    }
}
