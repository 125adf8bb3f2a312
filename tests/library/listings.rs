//! The listing model. Expected values follow from the PTX ISA and LLVM's AMDGPU syntax, read by hand.

use fatlens_core::frontend::{
    BlockId, Dialect, Direction, FunctionId, Highlight, Joint, Link, Listing, Mark, OperationFilter, Origin,
    RegisterRef, SourceLine, SyntaxKind, View, Work,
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
pub fn snapshot(listing: &Listing, view: &View, rows: std::ops::Range<usize>) -> String {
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

pub fn link(listing: &Listing, line: usize, text: &str) -> Link {
    listing
        .segments(&View::default(), line, usize::MAX)
        .iter()
        .find_map(|segment| segment.link.filter(|_| segment.text == text))
        .unwrap()
}

pub fn register(listing: &Listing, line: usize, text: &str) -> RegisterRef {
    let Link::Register(register) = link(listing, line, text) else { panic!("{text} is no register") };
    register
}

pub fn uses(listing: &Listing, line: usize, text: &str) -> (Vec<usize>, Vec<usize>) {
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

/// The lines that a value depends on, and where they start from.
pub fn follow(listing: &Listing, line: usize, text: &str) -> (Vec<usize>, Vec<String>) {
    let trace = listing.trace(register(listing, line, text), line);
    (trace.steps.iter().map(|step| step.line).collect(), trace.origins.iter().map(Origin::describe).collect())
}

#[test]
fn a_value_is_followed_to_its_parameter_or_special_register() {
    let listing = ptx(PTX);
    assert_eq!(follow(&listing, 23, "%r10"), (vec![16, 10, 9], vec!["special register %tid.x".into()]));
    assert_eq!(follow(&listing, 22, "%v.y"), (vec![15, 8], vec!["parameter param_0".into()]));
}

#[test]
fn a_register_that_is_written_once_has_that_value_only_afterwards() {
    let listing = ptx(".func f(.reg .b32 %x) { .reg .b32 %y;\nmov.b32 %y, %x;\nmov.b32 %x, 1;\nret; }");
    assert_eq!(follow(&listing, 2, "%y"), (vec![2], vec!["%x, as set on entry".into()]));
    let listing = assembly("v_mov_b32 v1, s0\ns_mov_b32 s0, 1\nv_mov_b32 v2, s0");
    assert_eq!(follow(&listing, 3, "v1"), (vec![3], vec!["s0, as set on entry".into()]));
    assert_eq!(follow(&listing, 5, "v2"), (vec![5, 4], vec![]));
}

#[test]
fn a_carry_is_followed_though_no_operand_names_it() {
    let listing = ptx(".entry k { .reg .b32 %r<2>;\nadd.cc.u32 %r0, %laneid, 1;\naddc.u32 %r1, 0, 0; }");
    assert_eq!(follow(&listing, 3, "%r1"), (vec![3, 2], vec!["special register %laneid".into()]));
}

#[test]
fn a_listing_can_move_to_another_thread() {
    let listing = ptx(PTX);
    assert_eq!(std::thread::spawn(move || listing.line_count()).join().unwrap(), PTX.lines().count());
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
    assert_eq!((position.line, position.function, position.block), (16, Some(FunctionId(1)), Some(BlockId(2))));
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
    assert_eq!(
        listing.lines_from(FunctionId(1), Highlight::Source(SourceLine { file: 1, line: 5 })),
        [8, 9, 10, 12, 15, 16, 17, 18]
    );
    assert_eq!(
        listing.lines_from(FunctionId(1), Highlight::Source(SourceLine { file: 2, line: 40 })),
        [15, 16, 17, 18]
    );
}

#[test]
fn an_unknown_opcode_shows_and_counts() {
    let listing = ptx(PTX);
    let unknown = listing.mix(FunctionId(1)).into_iter().find(|row| row.work == Work::Unknown).unwrap();
    assert_eq!((unknown.count, &*unknown.opcodes[0].opcode), (1, "frobnicate"));
    let load = listing.segments(&View::default(), 15, usize::MAX);
    let kinds: Vec<_> = load[1..4].iter().map(|segment| (&*segment.text, segment.kind)).collect();
    assert_eq!(
        kinds,
        [
            ("ld.global", SyntaxKind::Opcode(Work::Global)),
            (".v2", SyntaxKind::Opcode(Work::Packed)),
            (".f32", SyntaxKind::Opcode(Work::Global))
        ]
    );
    assert_eq!(load[1].help.as_deref(), Some("Loads: global memory, 2 at once, 32-bit float."));
}

pub fn operations(listing: &Listing) -> Vec<String> {
    let shown = |space: Option<_>| space.map_or("-", <&str>::from);
    let rows = listing.operations(FunctionId(0), &OperationFilter::default()).rows;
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
        ("fabric.try_get.async.shared::cta.relaxed.sys.b128 [%a], [%e, %o], 256, [%b]", "copy global shared 256"),
        ("fabric.try_put.async.shared::cta.relaxed.sys.b128 [%e, %o], [%a], %n, [%b]", "copy shared global -"),
        ("fabric.try_red.async.shared::cta.relaxed.sys.add.u32 [%e, %o], [%a], 16, [%b]", "atomic shared global 16"),
        ("fabric.submit.commit_group", "sync - - -"),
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

#[test]
fn every_instruction_of_ptx_9_5_is_known() {
    let opcodes = "abs activemask add addc alloca and applypriority applypriority.async.bulk.tensor atom bar.warp.sync bar
        barrier barrier.cluster bfe bfi bfind bmsk bra brev brkpt brx.idx call clmad clusterlaunchcontrol.query_cancel
        clusterlaunchcontrol.try_cancel clz cnot copysign cos cp.async cp.async.bulk cp.async.bulk.prefetch.tensor
        cp.async.bulk.tensor cp.async.mbarrier.arrive cp.reduce.async.bulk.tensor createpolicy cvt cvt.pack cvta discard
        div dp2a dp4a elect.sync ex2 exit fabric.submit fabric.try_atom fabric.try_get fabric.try_pullred fabric.try_put
        fabric.try_red fabric.wait fence fma fns getctarank griddepcontrol isspacep istypep ld ldmatrix ldu lg2 lop3 mad
        mad24 madc mapa match.any.sync max mbarrier.check_layout membar min mma.sp mov movmatrix mul mul24
        multimem.cp.async.bulk multimem.cp.reduce.async.bulk multimem.ld_reduce multimem.red.async multimem.st.async
        nanosleep neg not or pmevent popc prefetch prefetchu prmt rcp red red.async redux.sync rem ret rsqrt sad selp set
        setmaxnreg setp shf shfl.sync shl shr sin slct spcompress spdecompress sqrt st st.async st.bulk stackrestore
        stacksave stmatrix sub subc suld suq sured sust szext tanh tcgen05.alloc tcgen05.commit tcgen05.cp tcgen05.dealloc
        tcgen05.fence::after_thread_sync tcgen05.ld tcgen05.mma tcgen05.relinquish_alloc_permit tcgen05.shift tcgen05.st
        tcgen05.wait::ld tensormap.cp_fenceproxy tensormap.query tensormap.replace testp tex tld4 trace.mark trap txq
        vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vote.sync vset
        vset2 vset4 vshl vshr vsub vsub2 vsub4 wgmma.commit_group wgmma.fence wgmma.mma_async wgmma.wait_group wmma.load
        wmma.mma wmma.store xor";
    for opcode in opcodes.split_whitespace() {
        assert_ne!(ptx(&format!(".entry k {{ {opcode}; }}")).mix(FunctionId(0))[0].work, Work::Unknown, "{opcode}");
    }
    let listing = ptx(".entry k { .reg .b32 %r<9>;\nspcompress.b8.b2.sp::2:4.x1 {%r0}, {%r1}, {%r2, %r3}, %r4; }");
    assert_eq!([uses(&listing, 2, "%r1"), uses(&listing, 2, "%r2")], [(vec![2], vec![]), (vec![], vec![2])]);
}

#[test]
fn a_directive_without_a_semicolon_swallows_no_instruction() {
    for directive in [".loc_intermediate 2 9 4", ".target texmode_unified", "@@DWARF .byte 1", ".novel 1, \"a\""] {
        let listing = ptx(&format!(".entry k {{\n.loc 1 6 2\n{directive}\nst.shared.u16 [%a], %b; }}"));
        assert_eq!(operations(&listing), ["store register shared 2"], "{directive}");
        assert_eq!(
            listing.lines_from(FunctionId(0), Highlight::Source(SourceLine { file: 1, line: 6 })),
            [4],
            "{directive}"
        );
    }
}

#[test]
fn a_jump_table_leads_to_each_of_its_labels() {
    let listing = ptx(".entry k {\nA:\nT: .branchtargets A, B;\nbrx.idx %i, T;\nB:\nret; }");
    assert_eq!([link(&listing, 3, "A"), link(&listing, 3, "B")], [Link::Line(2), Link::Line(5)]);
    assert_eq!(Vec::from_iter(listing.rows(&View::default(), 3..6).iter().map(|row| row.loop_depth)), [1, 0, 0]);
}

#[test]
fn damage_loses_only_its_own_line() {
    let listing = ptx("junk\n.entry a {\n.reg .b32 <;\nld.u8 %x, [%y];\n.entry b {\nret; }\n.entry c {\nret;\nst");
    let lines: Vec<_> = listing.outline("").into_iter().map(|entry| (entry.name, entry.lines)).collect();
    assert_eq!(lines, [("a".into(), 2..5), ("b".into(), 5..7), ("c".into(), 7..10)]);
    assert_eq!(operations(&listing), ["load generic register 1"]);
}

#[test]
fn a_line_inside_a_comment_is_one() {
    let listing = ptx(".file 1 \"/*\" // /*\n.entry k { /* a\nexit;\nb */ ret; }");
    let kinds = |line| Vec::from_iter(listing.segments(&View::default(), line, usize::MAX).iter().map(|one| one.kind));
    assert_eq!((kinds(2)[0], kinds(3)), (SyntaxKind::Directive, vec![SyntaxKind::Comment]));
    assert_eq!(kinds(4)[..3], [SyntaxKind::Comment, SyntaxKind::Plain, SyntaxKind::Opcode(Work::Control)]);
}

/// Its instructions start on line 3.
fn assembly(instructions: &str) -> Listing {
    Listing::new(format!(".type k,@function\nk:\n{instructions}\n").into(), Dialect::Amdgpu)
}

/// As LLVM 22's instruction tables have it.
#[test]
fn scc_comes_from_the_last_instruction_that_sets_it() {
    let setting =
        "s_and_saveexec_b64 s_orn2_saveexec_b32 s_and_not1_wrexec_b32 s_min_u32 s_max_i32 s_ashr_i64 s_bfe_u32
        s_abs_i32 s_absdiff_i32 s_addk_i32 s_add_co_i32 s_lshl2_add_u32 s_nand_b32 s_nor_b64 s_xnor_b32 s_orn2_b32
        s_not_b32 s_bcnt1_i32_b64 s_wqm_b64 s_quadmask_b32 s_bitcmp1_b32 s_cmpk_lt_u32 s_cmp_lt_f32 s_barrier_leave";
    let sparing = "s_mov_b32 s_mul_i32 s_mulk_i32 s_bfm_b32 s_brev_b32 s_ff1_i32_b32 s_sext_i32_i8 s_pack_ll_b32_b16
        s_add_f32 s_sub_f16 s_min_num_f32 s_add_nc_u64 s_sub_u64 s_atomic_add v_min_u32";
    for (opcodes, source) in [(setting, 4), (sparing, 3)] {
        for opcode in opcodes.split_whitespace() {
            let listing = assembly(&format!("s_cmp_eq_u32 0, 1\n{opcode} s2, 3\ns_cselect_b32 s9, 1, 0"));
            assert_eq!(follow(&listing, 5, "s9").0, [5, source], "{opcode}");
        }
    }
}

#[test]
fn saving_exec_writes_it_too() {
    let listing = assembly("s_and_saveexec_b64 s[0:1], vcc\ns_mov_b64 s[2:3], exec");
    assert_eq!(uses(&listing, 4, "exec"), (vec![3], vec![3, 4]));
}

#[test]
fn a_sparse_matrix_instruction_reads_its_accumulator() {
    for opcode in ["v_smfmac_f32_16x16x32_f16", "v_swmmac_f32_16x16x32_f16"] {
        let listing = assembly(&format!("v_mov_b32 v2, 0\n{opcode} v[0:3], v[4:5], v[6:9], v10"));
        assert_eq!(uses(&listing, 3, "v2"), (vec![3, 4], vec![4]), "{opcode}");
    }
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
