use serde_json::json;

use crate::build::fatbin::{ZLIB, ZSTD, ptx_and_cubin};
use crate::build::ptx::Ptx;
use crate::harness::*;

#[test]
fn a_saved_report_answers_without_its_binary() {
    let answers = |input: &Input| {
        let mut overview = input.run("--json").json();
        overview.as_object_mut().unwrap().retain(|field, _| !["artifact", "is_saved"].contains(&field.as_str()));
        json!([input.run("kernels --json").json(), input.run("report --ptx-text").json(), overview])
    };
    let binary = Input::new(ptx_and_cubin(ZSTD));
    let (from_binary, saved) = (answers(&binary), Input::new(binary.report_with("--ptx-text").to_string()));
    drop(binary);
    assert_eq!(answers(&saved), from_binary);

    let text = Ptx::default().text();
    let artifacts = &saved.run("report --ptx-text").json()["ptx_artifacts"];
    assert_has(artifacts, json!([{"text": text, "sha256": sha256(&text)}]));
}

#[test]
fn a_saved_report_that_does_not_hold_together_is_refused_by_field() {
    let report = Input::new(ptx_and_cubin(ZSTD)).report_with("--ptx-text");
    let (first, second) = (&report["objects"][0]["id"], &report["objects"][1]["id"]);
    for (pointer, value, field) in [
        ("/objects/1/id", first.clone(), "objects[1].id"),
        ("/kernels/0/location/container_id", second.clone(), "kernels[0].location.container_id"),
        ("/objects/0/location/container_id", second.clone(), "objects[0].location.container_id"),
        ("/kernels/1/location/offset", json!(1 << 20), "kernels[1].location"),
        ("/objects/0/location/size", json!(1 << 20), "objects[0].location"),
        ("/ptx_artifacts/0/text", json!(Ptx::default().text().replace("ret", "brk")), "ptx_artifacts[0].text"),
        ("/format_version", json!(2), "format_version"),
    ] {
        let mut changed = report.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        let error = Input::new(changed.to_string()).run("report").error(2, "invalid_request");
        assert_eq!(error["details"]["field"], field);
    }
}

#[test]
fn a_saved_report_pairs_only_with_its_own_binary() {
    let (binary, other) = (Input::new(ptx_and_cubin(ZSTD)), Input::new(ptx_and_cubin(ZLIB)));
    let report = binary.report();
    let saved = Input::new(report.to_string());
    assert_eq!(fatlens(&["report", &saved.path, &binary.path]).json(), report);
    assert_eq!(fatlens(&["report", &binary.path, &saved.path]).json(), report);
    let error = fatlens(&["report", &saved.path, &other.path]).error(2, "invalid_request");
    assert_eq!(error["details"]["field"], "artifact.sha256");
}

/// The files in `reports/` are never written again. Later releases may add fields, and must keep all of these.
#[test]
fn a_report_of_each_released_version_opens_whole() {
    let saved = Input::at(concat!(env!("CARGO_MANIFEST_DIR"), "/reports/version-1.json").as_ref());
    crate::harness::assert_has(&saved.report_with("--ptx-text"), serde_json::from_slice(&saved.bytes()).unwrap());
}

#[test]
fn a_report_opens_whichever_key_comes_first() {
    let saved = Input::sample("nvidia/libdemo.so").run("report --ptx-text").text();
    let report: serde_json::Map<String, serde_json::Value> = serde_json::from_str(&saved).unwrap();
    let mut pairs: Vec<String> = report.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
    for _ in 0..pairs.len() {
        pairs.rotate_left(1);
        assert!(
            Input::new(format!("{{{}}}", pairs.join(","))).run("report --ptx-text").text() == saved,
            "{:.20}",
            pairs[0]
        );
    }
    Input::new(r#"{"targets": ["all"], "kernels": []}"#).run("report").error(1, "unsupported_target");
    let error = Input::new(saved.replace("\"complete\"", "\"DONE\"")).run("report").error(2, "invalid_request");
    assert_eq!(error["details"]["field"], "JSON");
}
