//! A listing of a made-up instruction set that has no text, and so proves that the analyses need none.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use fatlens_core::frontend::{
    BlockId, Direction, FunctionId, Highlight, Link, Listing, MachineFunction, Name, OperationFilter, Row, SyntaxKind,
    View,
};
use fatlens_isa::Access::{Read, Write};
use fatlens_isa::RegisterFile::{General, Predicate};
use fatlens_isa::{
    Code, Effect, Flow, Guard, Instruction, InstructionSet, Item, Operand, Part, Register, RegisterUse, SourceLine,
    SourcePoint, StateSpace, Value, Work,
};

use crate::listings::{follow, link, operations, register, snapshot, uses};

/// A word is an opcode and three fields, a byte each. The opcode's top bit makes `P0` its guard.
#[derive(Default)]
struct Toy {
    spelled: Arc<AtomicUsize>,
}

const GUARDED: u8 = 0x80;
const MOV: u8 = 1;
const ADD: u8 = 2;
const LOAD: u8 = 3;
const TEST: u8 = 4;
const JUMP: u8 = 5;
const CALL: u8 = 6;
const RET: u8 = 7;
/// To either of two words, by a register.
const PICK: u8 = 8;

impl InstructionSet for Toy {
    fn open(&self, function: Code<'_>, visit: &mut dyn FnMut(Item<'_>)) {
        for (word, address) in function.bytes.chunks(4).zip((function.address..).step_by(4)) {
            let &[opcode, a, b, c] = word else {
                return visit(Item::Instruction(&Instruction::unknown(address, word)));
            };
            let used = |file, first: u8, count, access| {
                Value::Register(RegisterUse { register: Register::new(file, first.into(), count), access })
            };
            let (one, pair) = (|at, access| used(General, at, 1, access), |at, access| used(General, at, 2, access));
            let targets = [a, b].map(|word| 4 * u64::from(word));
            let (mnemonic, flow, values): (_, _, &[Value]) = match opcode & !GUARDED {
                MOV => ("MOV", Flow::Next, &[one(a, Write), Value::Integer(b.into())]),
                ADD => ("ADD", Flow::Next, &[one(a, Write), one(b, Read), one(c, Read)]),
                LOAD => ("LOAD", Flow::Next, &[pair(a, Write), one(b, Read)]),
                TEST => ("TEST", Flow::Next, &[used(Predicate, 0, 1, Write), one(a, Read)]),
                JUMP => ("JUMP", Flow::Jump, &[Value::Target(targets[0])]),
                CALL => ("CALL", Flow::Call, &[Value::Target(targets[0])]),
                PICK => ("PICK", Flow::IndirectJump, &[one(c, Read)]),
                RET => ("RET", Flow::Return, &[]),
                _ => {
                    visit(Item::Instruction(&Instruction::unknown(address, word)));
                    continue;
                }
            };
            let operands: [Operand; 3] =
                std::array::from_fn(|at| Operand::new(at as u16, values.get(at).copied().unwrap_or(Value::Symbol)));
            let effect = (mnemonic == "LOAD").then_some(Effect::load(StateSpace::Global, Some(8)));
            let work = effect.map_or(if flow == Flow::Next { Work::Scalar } else { Work::Control }, Effect::work);
            let predicate = Operand::new(0, used(Predicate, 0, 1, Read));
            let target_count = usize::from(matches!(mnemonic, "JUMP" | "CALL")) + 2 * usize::from(mnemonic == "PICK");
            visit(Item::Instruction(&Instruction {
                guard: (opcode & GUARDED != 0).then_some(Guard { predicate, is_negated: false }),
                operands: &operands[..values.len()],
                flow,
                targets: &targets[..target_count],
                effect,
                source: &[SourcePoint { at: SourceLine { file: 1, line: address as u32 / 8 }, column: 0 }],
                ..Instruction::new(address, word, mnemonic, work)
            }));
        }
    }

    fn spell(&self, instruction: &Instruction<'_>, write: &mut dyn FnMut(Part, &str)) {
        self.spelled.fetch_add(1, Ordering::Relaxed);
        if instruction.guard.is_some() {
            [(Part::Other, "@"), (Part::Guard, "P0"), (Part::Space, " ")]
                .into_iter()
                .for_each(|(part, text)| write(part, text));
        }
        write(Part::Opcode, instruction.mnemonic);
        for (index, operand) in instruction.operands.iter().enumerate() {
            if index > 0 {
                write(Part::Other, ",");
            }
            write(Part::Space, " ");
            let text = match operand.value {
                Value::Register(RegisterUse { register: Register { file: General, first, count }, .. }) => {
                    format!("R{first}{}", if count == 2 { ".64" } else { "" })
                }
                Value::Integer(number) => number.to_string(),
                Value::Target(address) => format!("{address:#x}"),
                _ => "P0".into(),
            };
            write(Part::Operand(index), &text);
        }
    }

    fn explain(&self, instruction: &Instruction<'_>) -> String {
        instruction.mnemonic.to_lowercase()
    }
}

/// At word 16.
const SUM: &[[u8; 4]] = &[
    [MOV, 1, 0, 0],
    [LOAD, 4, 0, 0],
    [ADD, 1, 1, 5],
    [TEST, 4, 0, 0],
    [GUARDED | JUMP, 17, 0, 0],
    [CALL, 32, 0, 0],
    [RET, 0, 0, 0],
];
/// At word 32.
const HELPER: &[[u8; 4]] =
    &[[MOV, 2, 7, 0], [0x7f, 0, 0, 0], [PICK, 35, 36, 2], [MOV, 2, 9, 0], [ADD, 3, 2, 2], [RET, 0, 0, 0]];

fn listing(toy: Toy) -> Listing {
    let functions = [("sum", 16, SUM), ("helper", 32, HELPER)].map(|(name, word, words)| MachineFunction {
        name: Name::new(name),
        is_kernel: name == "sum",
        offset: 4 * word,
        code: Code { address: 4 * word, bytes: words.as_flattened() },
    });
    Listing::of_machine_code(Box::new(toy), functions, [(1, "/src/sum.cu".into())])
}

#[test]
fn it_has_blocks_loops_labels_and_painted_lines() {
    let listing = listing(Toy::default());
    let view = View { highlight: Some(Highlight::Register(register(&listing, 5, "R5"))), ..listing.first_view() };
    let expected = "
 1 b- d0    sum:
 2 b0 d0            MOV                      R1, 0
 3 b1 d1   >L1:
 4 b1 d1   :        LOAD                     <w R4.64>, R0
 5 b1 d1   :        ADD                      R1, R1, <r R5>
 6 b1 d1   :        TEST                     P0, R4
 7 b1 d1   +  @P0   JUMP                     L1
 8 b2 d0            CALL                     helper
 9 b2 d0            RET
10 b- d0    helper:
11 b0 d0      MOV                      R2, 7
12 b0 d0      .unknown
13 b0 d0  ++  PICK                     R2  // L1, L2
14 b1 d0  |>L1:
15 b1 d0  |   MOV                      R2, 9
16 b2 d0  > L2:
17 b2 d0      ADD                      R3, R2, R2
18 b2 d0      RET
";
    assert_eq!(snapshot(&listing, &view, 0..99), expected);
    assert_eq!([link(&listing, 7, "0x44"), link(&listing, 8, "0x80")], [Link::Line(3), Link::Line(10)]);
    let load = &listing.segments(&View::default(), 4, usize::MAX)[1];
    assert_eq!((load.kind, load.help.as_deref()), (SyntaxKind::Opcode(Work::Global), Some("load")));
    assert_eq!(listing.search("add r3", 1, Direction::Next).map(|hit| (hit.line, hit.total)), Some((17, 1)));
    assert_eq!(listing.row_count(&View { folded: [3, 10].into(), ..view }), 6);
}

#[test]
fn a_value_is_traced_through_a_half_of_a_pair() {
    let listing = listing(Toy::default());
    assert_eq!(uses(&listing, 4, "R4.64"), (vec![4], vec![5, 6]));
    assert_eq!(uses(&listing, 7, "P0"), (vec![6], vec![7]));
    assert_eq!(follow(&listing, 5, "R1"), (vec![5, 2, 4], vec!["R0, as set on entry".into()]));
    assert_eq!(listing.trace(register(&listing, 5, "R5"), 5).steps[0].text, "LOAD R4.64, R0");
}

#[test]
fn a_trace_names_the_unknown_word_that_it_passes() {
    let listing = listing(Toy::default());
    let unknown = "perhaps the unknown instruction on line 12";
    assert_eq!(follow(&listing, 17, "R3"), (vec![17, 11, 15], vec![unknown.into()]));
    assert!(listing.mix(FunctionId(1)).iter().any(|row| (row.work, row.count) == (Work::Unknown, 1)));
}

#[test]
fn it_has_operations_and_source_lines() {
    let listing = listing(Toy::default());
    assert_eq!(operations(&listing), ["load global register 8"]);
    let load = listing.operations(FunctionId(0), &OperationFilter::default()).rows.remove(0);
    assert_eq!((&*load.opcode, load.line, load.block, load.loop_depth), ("LOAD", 4, BlockId(1), 1));
    assert_eq!((load.label, load.source.unwrap().label()), (Some("L1".into()), "sum.cu:8".into()));
    assert_eq!(listing.lines_from(FunctionId(0), Highlight::Source(SourceLine { file: 1, line: 9 })), [5, 6]);
}

#[test]
fn only_what_is_shown_is_spelled() {
    let spelled = Arc::<AtomicUsize>::default();
    let listing = listing(Toy { spelled: spelled.clone() });
    listing.mix(FunctionId(0));
    assert_eq!(listing.rows(&listing.first_view(), 3..5).len(), 2);
    assert_eq!(spelled.load(Ordering::Relaxed), 2);
}

#[test]
fn any_bytes_can_be_shown() {
    let mut random = fastrand::Rng::with_seed(1);
    for size in 0..200 {
        let bytes: Vec<u8> = (0..size).map(|_| random.u8(..10) | (GUARDED * u8::from(random.u8(..9) == 0))).collect();
        let code = Code { address: 0, bytes: &bytes };
        let functions =
            ["a", "b"].map(|name| MachineFunction { name: Name::new(name), is_kernel: true, offset: 0, code });
        let listing = Listing::of_machine_code(Box::new(Toy::default()), functions, []);
        let rows = listing.rows(&listing.first_view(), 0..listing.line_count());
        let has_opcode = |row: &&Row| row.segments.iter().any(|one| matches!(one.kind, SyntaxKind::Opcode(_)));
        assert_eq!(rows.iter().filter(has_opcode).count(), 2 * bytes.len().div_ceil(4));
        for (line, link) in
            rows.iter().flat_map(|row| row.segments.iter().filter_map(|one| Some((row.line, one.link?))))
        {
            match link {
                Link::Line(to) => assert_eq!(rows[to - 1].segments[1].text, ":", "line {line} leads to no label"),
                Link::Register(register) => assert!(!listing.trace(register, line).is_cut),
            }
        }
    }
}
