//! The listing model. Expected values follow from the PTX ISA and LLVM's AMDGPU syntax, read by hand.

use fatlens_core::frontend::{
    Dialect, Direction, Highlight, Joint, Link, Listing, Mark, OperationFilter, RegisterRef, Role, SourceLine, View,
    Work,
};

use crate::support::{read, sample};

const PTX: &str = "\
.version 8.0
.target sm_90
.func (.reg .f32 %out) twice(.reg .f32 %in) { add.f32 %out, %in, %in; ret; }
.entry _Z14a_long_examplePfi(.param .u64 _Z14a_long_examplePfi_param_0)
{
 .reg .b32 %r<11>; .reg .pred %p<2>; .reg .b64 %rd<2>; .reg .v2 .f32 %v;
 .loc 1 5 1
 ld.param.u64 %rd1, [_Z14a_long_examplePfi_param_0];
 mov.u32 %r1, %tid.x;
 mov.u32 %r10, 0;
OUTER:
 { .reg .b32 %r1; mov.u32 %r1, 7; }
INNER:
 .loc 2 40 3, function_name $L__name, inlined_at 1 5 1
 ld.global.v2.f32 %v, [%rd1];
 add.u32 %r10, %r10, %r1;
 @%p1 bra INNER;
 @!%p1 bra RARE;
BACK:
 .loc 1 9 1
 @%p1 bra OUTER;
 call (%v.x), twice, (%v.y);
 frobnicate.b32 %r2, %r10;
 ret;
RARE:
 bra BACK;
}
.file 1 \"/src/a.cu\"
.file 2 \"/src/b.h\"
.section .debug_str
{
.b8 1,2
}
";

fn ptx(text: &str) -> Listing {
    Listing::new(text.into(), Dialect::Ptx)
}

/// Rows as text: line, block, loop depth, arrows, then the segments with their marks.
fn snapshot(listing: &Listing, view: &View, rows: std::ops::Range<usize>) -> String {
    let mut text = String::from("\n");
    for row in listing.rows(view, rows) {
        let mut lanes = [' '; 3];
        for piece in &row.arrows {
            lanes[2 - usize::from(piece.lane)] = match piece.joint {
                Some(Joint::Target) => '>',
                Some(Joint::Branch) => '+',
                None => {
                    if piece.is_loop {
                        ':'
                    } else {
                        '|'
                    }
                }
            };
        }
        let segments = row.segments.iter().map(|segment| match segment.mark {
            Some(Mark::Write) => format!("<w {}>", segment.text),
            Some(Mark::Read) => format!("<r {}>", segment.text),
            _ => segment.text.clone(),
        });
        let block = row.block.map_or("-".into(), |block| block.to_string());
        text += &format!(
            "{:2} b{block} d{} {}{}\n",
            row.line,
            row.loop_depth,
            String::from_iter(lanes),
            segments.collect::<String>()
        );
    }
    text
}

fn link(listing: &Listing, line: usize, text: &str) -> Link {
    listing
        .segments(&View::default(), line, usize::MAX)
        .iter()
        .find_map(|segment| segment.link.filter(|_| segment.text == text))
        .unwrap()
}

fn register(listing: &Listing, line: usize, text: &str) -> RegisterRef {
    let Link::Register(register) = link(listing, line, text) else { panic!("{text} is no register") };
    register
}

fn uses(listing: &Listing, line: usize, text: &str) -> (Vec<usize>, Vec<usize>) {
    let uses = listing.register_uses(register(listing, line, text));
    (uses.writes, uses.reads)
}

#[test]
fn blocks_loops_arrows_and_columns() {
    let listing = ptx(PTX);
    let view = View { highlight: Some(Highlight::Register(register(&listing, 9, "%r1"))), ..listing.first_view() };
    // The jump from RARE goes to an earlier line, and closes no loop.
    let expected = "
 8 b0 d0            ld.param.u64     %rd1, [param_0];
 9 b0 d0            mov.u32          <w %r1>, %tid.x;
10 b0 d0            mov.u32          %r10, 0;
11 b1 d1 >  OUTER:
12 b1 d1 :    { .reg .b32 %r1; mov.u32 %r1, 7; }
13 b2 d2 : >INNER:
14 b2 d2 : :  .loc 2 40 3, function_name $L__name, inlined_at 1 5 1
15 b2 d2 : :        ld.global.v2.f32 %v, [%rd1];
16 b2 d2 : :        add.u32          %r10, %r10, <r %r1>;
17 b2 d2 : +  @%p1  bra              INNER;
18 b3 d1 :+   @!%p1 bra              RARE;
19 b4 d1 :|>BACK:
20 b4 d1 :||  .loc 1 9 1
21 b4 d1 +||  @%p1  bra              OUTER;
22 b5 d0  ||        call             (%v.x), twice, (%v.y);
23 b5 d0  ||        frobnicate.b32   %r2, %r10;
24 b5 d0  ||        ret;
25 b6 d1  >|RARE:
26 b6 d1   +        bra              BACK;
";
    assert_eq!(snapshot(&listing, &view, 7..26), expected);
}

#[test]
fn registers_are_told_apart_by_meaning() {
    let listing = ptx(PTX);
    assert_eq!(uses(&listing, 9, "%r1"), (vec![9], vec![16]));
    assert_eq!(uses(&listing, 10, "%r10"), (vec![10, 16], vec![16, 23]));
    assert_eq!(uses(&listing, 15, "%v"), (vec![15, 22], vec![22]));
    assert_eq!(uses(&listing, 22, "%v.y"), (vec![15], vec![22]));
    assert_eq!(uses(&listing, 3, "%out").0, [3]);
}

#[test]
fn a_value_is_followed_to_its_parameter_or_special_register() {
    let listing = ptx(PTX);
    let follow = |line, text| {
        let trace = listing.trace(register(&listing, line, text), line);
        (
            trace.steps.iter().map(|step| step.line).collect::<Vec<_>>(),
            trace.origins.iter().map(|origin| origin.describe()).collect::<Vec<_>>(),
        )
    };
    assert_eq!(follow(23, "%r10"), (vec![16, 10, 9], vec!["special register %tid.x".into()]));
    assert_eq!(follow(22, "%v.y"), (vec![15, 8], vec!["parameter param_0".into()]));
}

#[test]
fn links_folds_search_and_positions() {
    let listing = ptx(PTX);
    assert_eq!([link(&listing, 18, "RARE"), link(&listing, 22, "twice")], [Link::Line(25), Link::Line(3)]);
    let mut view = listing.first_view();
    assert_eq!(listing.row_count(&view), 30, "the debug section starts folded");
    view.folded.insert(13);
    assert_eq!(listing.rows(&view, 12..14).iter().map(|row| row.line).collect::<Vec<_>>(), [13, 18]);
    assert_eq!((listing.row_of(&view, 16), listing.reveal(&mut view, 16), listing.row_count(&view)), (12, 15, 30));

    let hits = [(0, Direction::Next), (17, Direction::Next), (13, Direction::Previous)]
        .map(|(from, to)| listing.search("inner", from, to).unwrap().line);
    assert_eq!(hits, [13, 13, 17]);
    let position = listing.position(PTX.find("add.u32").unwrap() as u64);
    assert_eq!((position.line, position.function, position.block), (16, Some(1), Some(2)));
    assert_eq!(
        listing.outline("LONG ex").iter().map(|entry| (&*entry.short_name, entry.is_kernel)).collect::<Vec<_>>(),
        [("a_long_example", true)]
    );
}

#[test]
fn a_source_line_has_the_code_that_is_inlined_there() {
    let listing = ptx(PTX);
    let source = listing.rows(&View::default(), 14..15).remove(0).source.unwrap();
    assert_eq!((source.label(), source.inlined_at[0].label()), ("b.h:40".into(), "a.cu:5".into()));
    assert_eq!(listing.lines_from(1, SourceLine { file: 1, line: 5 }), [8, 9, 10, 12, 15, 16, 17, 18]);
    assert_eq!(listing.lines_from(1, SourceLine { file: 2, line: 40 }), [15, 16, 17, 18]);
}

#[test]
fn an_unknown_opcode_shows_and_counts() {
    let listing = ptx(PTX);
    let unknown = listing.mix(1).into_iter().find(|row| row.work == Work::Unknown).unwrap();
    assert_eq!((unknown.count, &*unknown.opcodes[0].opcode), (1, "frobnicate"));
    let load = listing.segments(&View::default(), 15, usize::MAX);
    let roles: Vec<_> = load[1..4].iter().map(|segment| (&*segment.text, segment.role)).collect();
    assert_eq!(
        roles,
        [
            ("ld.global", Role::Opcode(Work::Global)),
            (".v2", Role::Opcode(Work::Packed)),
            (".f32", Role::Opcode(Work::Global))
        ]
    );
    assert_eq!(load[1].help.as_deref(), Some("Loads: global memory, 2 at once, 32-bit float."));
}

fn operations(listing: &Listing) -> Vec<String> {
    let shown = |space: Option<_>| space.map_or("-", <&str>::from);
    let rows = listing.operations(0, &OperationFilter::default()).rows;
    rows.iter()
        .map(|one| {
            format!(
                "{} {} {} {}",
                one.kind,
                shown(one.from),
                shown(one.to),
                one.bytes.map_or("-".into(), |bytes| bytes.to_string())
            )
        })
        .collect()
}

#[test]
fn each_ptx_operation_has_its_spaces_and_bytes() {
    for (instruction, expected) in [
        ("ld.f64 %d, [%a]", "load generic register 8"),
        ("ld.global.nc.L2::128B.v4.b32 {%a,%b,%c,%d}, [%a]", "load global register 16"),
        ("st.shared::cluster.v2.f16x2 [%a], {%b,%c}", "store register shared 8"),
        ("st.local.u8 [%a+1], %b", "store register local 1"),
        ("cp.async.ca.shared::cta.global [%a], [%b], 8, %c", "copy global shared 8"),
        ("cp.async.bulk.global.shared::cta.bulk_group [%a], [%b], %n", "copy shared global -"),
        (
            "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%a], [%m, {%x, %y}], [%b]",
            "copy global shared -",
        ),
        ("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%a], [%b], 64", "atomic shared global 64"),
        ("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%a,%b,%c,%d}, [%e]", "load shared register 16"),
        ("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%e], {%a,%b}", "store register shared 8"),
        ("atom.acquire.gpu.global.cas.b64 %a, [%b], %c, %d", "atomic global global 8"),
        ("red.shared.add.noftz.bf16x2 [%b], %c", "atomic shared shared 4"),
        ("tcgen05.ld.sync.aligned.32x32b.x2.b32 {%a,%b}, [%c]", "load tensor register 8"),
        ("mbarrier.try_wait.parity.shared::cta.b64 %p, [%a], %b", "sync - - -"),
        ("fence.proxy.async.shared::cta", "sync - - -"),
        ("cp.async.wait_group 1", "sync - - -"),
        ("barrier.cluster.arrive", "sync - - -"),
    ] {
        let listing =
            ptx(&format!(".entry k {{ cvta.to.global.u64 %a, %b; prefetch.global.L2 [%a];\n{instruction}; }}"));
        assert_eq!(operations(&listing), [expected], "{instruction}");
    }
}

#[test]
fn repeated_labels_are_found_by_scope() {
    let listing = ptx(".entry k {\n{ WAIT:\n@%p bra WAIT; }\n{ WAIT:\n@%p bra WAIT; }\nret; }");
    assert_eq!([link(&listing, 3, "WAIT"), link(&listing, 5, "WAIT")], [Link::Line(2), Link::Line(4)]);
}

const DUMP: &str = "
k.hsaco:\tfile format elf64-amdgpu

0000000000001000 <k>:
\ts_load_dwordx2 s[0:1], s[4:5], 0x0      // 000000001000: C0060002 00000000
\tglobal_load_dwordx4 v[4:7], v0, s[0:1]  // 000000001008: DC5C8000 04000000
\tv_fmac_f32_e32 v5, v4, v50              // 000000001010: 760A6504
\tds_write2_b32 v1, v5, v6 offset1:1      // 000000001014: D81C0100 00060501
\ts_cbranch_execnz 65530                  // 00000000101C: BF89FFFA <k+0x8>
\tglobal_atomic_add v0, v5, s[0:1]        // 000000001020: DD088000 00000500
\ts_endpgm                                // 000000001028: BF810000
";

#[test]
fn a_dump_has_blocks_by_address_and_ranges_that_overlap() {
    let listing = Listing::new(DUMP.into(), Dialect::Amdgpu);
    assert_eq!(uses(&listing, 7, "v5"), (vec![6, 7], vec![7, 8, 10]));
    assert_eq!(link(&listing, 9, "65530"), Link::Line(6));
    assert_eq!(
        listing.rows(&View::default(), 4..11).iter().map(|row| row.loop_depth).collect::<Vec<_>>(),
        [0, 1, 1, 1, 1, 0, 0]
    );
    assert_eq!(
        operations(&listing),
        ["load const register 8", "load global register 16", "store register shared 8", "atomic global global 4"]
    );
    assert_eq!(read(DUMP.as_bytes()).kernels().map(|found| found.kernel.name.stored()).collect::<Vec<_>>(), ["k"]);
}

#[test]
fn every_sample_lexes_losslessly_with_every_kernel_and_no_unknown_opcode() {
    for name in [
        "nvidia/kernels_sm80.ptx",
        "nvidia/features_sm90_lineinfo.ptx",
        "nvidia/layout_sm90.ptx",
        "amd/v5-gfx90a.s",
        "amd/v6-gfx1201.s",
    ] {
        let text = String::from_utf8(sample(name)).unwrap();
        for saved in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let report = read(saved.as_bytes());
            let listing = Listing::new(saved.clone().into(), report.entries[0].dialect().unwrap());
            let line = |line| {
                listing
                    .segments(&View::default(), line, usize::MAX)
                    .into_iter()
                    .map(|segment| segment.text)
                    .collect::<String>()
            };
            assert_eq!((1..=listing.line_count()).map(line).collect::<Vec<_>>(), saved.lines().collect::<Vec<_>>());
            let kernels: Vec<_> =
                listing.functions().filter(|function| function.2).map(|function| function.1).collect();
            assert_eq!(kernels, report.kernels().map(|found| &found.kernel.name).collect::<Vec<_>>());
            assert!(
                listing
                    .functions()
                    .all(|(function, ..)| listing.mix(function).iter().all(|row| row.work != Work::Unknown)),
                "{name}"
            );
        }
    }
}
