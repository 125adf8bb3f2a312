//! SASS in the code viewer.

use fatlens_core::frontend::query::viewer::{Lines, Modules, RegisterAt};
use fatlens_core::frontend::{Link, Options, View};

use crate::support::{inspector, sample, try_read};

/// Where the last register on the line with `text` has its value from.
fn origins(text: &str) -> Vec<String> {
    let bytes = sample("nvidia/sass/names_sm90.cubin");
    let mut file = inspector(try_read(&bytes, Options::default()).unwrap(), &bytes);
    let module = file.ask(Modules).unwrap().remove(0).object;
    let rows = file.ask(Lines { module: module.clone(), view: View::default(), rows: 0..99 }).unwrap().rows;
    let row = rows.iter().find(|row| row.segments.iter().map(|one| &*one.text).collect::<String>().contains(text));
    let row = row.unwrap();
    let mut registers = row.segments.iter().filter_map(|one| match one.link? {
        Link::Register(register) => Some(register),
        Link::Line(_) => None,
    });
    let trace =
        file.ask(RegisterAt { module, register: registers.next_back().unwrap(), line: row.line }).unwrap().trace;
    trace.origins.iter().map(|origin| origin.describe()).collect()
}

#[test]
fn a_trace_ends_at_parameters_launch_values_and_special_registers() {
    assert_eq!(origins("BRX"), ["special register SR_TID.X", "parameter param_1"]);
    let stored = origins("STG.E desc[UR36][R2.64], R5");
    assert!(["parameter param_2+8", "launch value blockDim.x"].iter().all(|one| stored.contains(&(*one).into())));
}

#[test]
fn a_trace_names_a_call_that_may_write_its_register() {
    assert!(origins("STG.E desc[UR36][R2.64], R5").iter().any(|origin| origin.starts_with("perhaps the call")));
    assert_eq!(origins("STS"), [""; 0]);
}
