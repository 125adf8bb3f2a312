//! `fatlens mcp`, through the protocol's own client. The samples' figures are those of their README.

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::transport::TokioChildProcess;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};

use crate::build::fatbin::{ZSTD, ptx_and_cubin};
use crate::build::ptx::Ptx;
use crate::harness::*;

const INSPECT: &str = "inspect_gpu_code_objects";
const VIEW: &str = "inspect_analysis_view";

struct Client(RunningService<RoleClient, ()>);

impl Client {
    async fn start(options: &[&str]) -> Self {
        let server = tokio::process::Command::from(command(&[&["mcp"], options].concat()));
        Self(().serve(TokioChildProcess::new(server).unwrap()).await.unwrap())
    }

    async fn call(&self, tool: &'static str, arguments: Value) -> Result<Value, Value> {
        let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
        let result = self.0.call_tool(request).await.unwrap();
        let value = result.structured_content.unwrap();
        assert_eq!(result.content[0].as_text().unwrap().text, value.to_string());
        if result.is_error == Some(true) { Err(value) } else { Ok(value) }
    }

    async fn keep(&self, input: &Input) -> Value {
        self.call(INSPECT, json!({"path": input.path, "analysis": "kernels"})).await.unwrap()["report_id"].take()
    }

    async fn view(&self, id: &Value, view: Value) -> Result<Value, Value> {
        self.call(VIEW, json!({"report_id": id, "view": view})).await
    }
}

#[tokio::test]
async fn the_tools_describe_their_arguments_and_only_read() {
    let tools = json!(Client::start(&[]).await.0.list_all_tools().await.unwrap());
    let names = [INSPECT, VIEW, "check_gpu_compatibility", "measure_gpu_code_size", "diff_gpu_code"];
    let more = [
        "list_gpu_operations",
        "compute_gpu_occupancy",
        "decode_amdgpu_descriptors",
        "list_gpu_api_use",
        "diagnose_gpu_environment",
        "disassemble_gpu_code",
        "search_gpu_code",
        "list_gpu_kernel_uses",
        "explain_gpu_instructions",
        "find_gpu_register_peaks",
        "graph_gpu_control_flow",
        "diff_gpu_kernel",
        "run_gpu_code_gate",
    ];
    assert_eq!(column(&tools, "name"), json!([&names[..], &more].concat()));
    let arguments = json!({"path": {}, "gpus": {}, "driver": {}, "offset": {}, "limit": {}});
    let schema = json!({"required": ["path", "gpus"], "properties": arguments, "additionalProperties": false});
    assert_has(&tools[2]["inputSchema"], schema);
    let arguments = json!({"path": {}, "analysis": {"default": "inventory"}, "targets": {}, "view": {}});
    assert_has(&tools[0]["inputSchema"], json!({"type": "object", "required": ["path"], "properties": arguments}));
    rows(&tools).iter().for_each(|tool| assert_eq!(tool["annotations"]["readOnlyHint"], true));
}

#[tokio::test]
async fn a_file_gives_an_inventory_unless_kernels_are_asked_for() {
    let (client, path) = (Client::start(&[]).await, Input::sample("nvidia/before.so").path);
    let inventory = client.call(INSPECT, json!({"path": path})).await.unwrap();
    let targets = ["sm_75", "sm_80", "sm_90"].map(|target| json!({"row": {"target": target}}));
    assert_has(
        &inventory,
        json!({"summary": {"targets": targets, "compiled_kernels": null, "coverage": {"payloads": "not-requested"}}}),
    );
    let kernels = client.view(&inventory["report_id"], json!({"collection": "kernels"})).await.unwrap();
    assert_mentions(&kernels["notes"], &["analysis `kernels`"]);

    let view = json!({"collection": "kernels", "sort": ["-registers"], "fields": ["name", "registers"], "limit": 1});
    let request = json!({"path": path, "analysis": "kernels", "targets": ["sm_80"], "view": view});
    let page = client.call(INSPECT, request).await.unwrap();
    assert_has(&page, json!({"total": 3, "rows": [{"name": "mirror", "registers": {"physical": 48}}]}));
    assert!(page["report_id"].is_string() && page["rows"][0].get("parameters").is_none());
}

#[tokio::test]
async fn pages_have_32_rows_and_are_the_commands_rows_once_the_file_is_gone() {
    let (client, input) = (Client::start(&[]).await, Input::new(Input::sample("nvidia/libdemo.so").bytes()));
    let (id, expected) = (client.keep(&input).await, input.run("kernels --json").json());
    drop(input);
    let first = client.view(&id, json!({"collection": "kernels"})).await.unwrap();
    let second = client.view(&id, json!({"collection": "kernels", "offset": 32})).await.unwrap();
    assert_eq!((rows(&first["rows"]).len(), &first["total"]), (32, &json!(41)));
    assert_eq!([rows(&first["rows"]), rows(&second["rows"])].concat(), rows(&expected["rows"]));
}

#[tokio::test]
async fn ptx_is_paged_between_characters_once_the_file_is_gone() {
    let text = Ptx { body: "// größer → 😀\n", ..Ptx::default() }.text();
    let client = Client::start(&[]).await;
    let id = client.keep(&Input::new(&text)).await;
    for limit in [1, 3, 50] {
        let (mut joined, mut offset) = (String::new(), json!(0));
        while !offset.is_null() {
            let mut page =
                client.view(&id, json!({"collection": "ptx", "offset": offset, "limit": limit})).await.unwrap();
            assert_has(
                &page,
                json!({"offset": offset, "total": text.len(), "sha256": sha256(&text), "encoding": null}),
            );
            joined += page["text"].as_str().unwrap();
            offset = page["next_offset"].take();
        }
        assert_eq!(joined, text);
    }
    let inside = json!({"collection": "ptx", "offset": text.find('😀').unwrap() + 2, "limit": 4});
    assert_eq!(client.view(&id, inside).await.unwrap()["text"], "😀");
    for filter in [json!({"collection": "ptx", "names": ["kernel"]}), json!({"collection": "ptx", "ids": ["0.0.0"]})] {
        assert_eq!(client.view(&id, filter).await.unwrap()["text"], text[text.find(".entry").unwrap()..].trim_end());
    }
}

#[tokio::test]
async fn a_choice_of_ptx_is_asked_for_and_not_made() {
    let client = Client::start(&[]).await;
    let id = client.keep(&Input::sample("nvidia/features_zstd.fatbin")).await;
    let error = client.view(&id, json!({"collection": "ptx"})).await.unwrap_err();
    assert_mentions(&error["message"], &["2 PTX texts match"]);
    let page = client.view(&id, json!({"collection": "ptx", "targets": ["sm_120"]})).await.unwrap();
    assert_mentions(&page["text"], &[".target sm_120"]);
}

#[tokio::test]
async fn an_inline_report_is_validated_and_paged() {
    let (client, input) = (Client::start(&[]).await, Input::new(ptx_and_cubin(ZSTD)));
    let (saved, ptx) = (input.run("report --ptx-text").text(), json!({"collection": "ptx"}));
    let mut report: Value = serde_json::from_str(&saved).unwrap();
    for inline in [json!(saved), report.clone()] {
        let page = client.call(VIEW, json!({"report": inline, "view": ptx})).await.unwrap();
        assert_eq!(page["text"], Ptx::default().text());
        let targets = client.view(&page["report_id"], json!({"collection": "targets"})).await.unwrap();
        assert_eq!(column(&targets["rows"], "target"), json!(["sm_80", "sm_90"]));
    }
    report["ptx_artifacts"][0]["text"] = "changed".into();
    let error = client.call(VIEW, json!({"report": report})).await.unwrap_err();
    assert_has(&error, json!({"code": "invalid_request", "details": {"field": "ptx_artifacts[0].text"}}));
    let without = client.call(VIEW, json!({"report": input.run("report").json(), "view": ptx})).await.unwrap_err();
    assert_mentions(&without["message"], &["--ptx-text"]);
}

#[tokio::test]
async fn the_least_recently_used_report_goes_first() {
    // The bytes hold two modules of this size, and not three.
    let module = Input::new(Ptx { body: &" ".repeat(40_000), ..Ptx::default() }.text());
    for bound in [["--keep-reports", "2"], ["--keep-bytes", "100000"]] {
        let client = Client::start(&bound).await;
        let (first, second) = (client.keep(&module).await, client.keep(&module).await);
        client.view(&first, json!({})).await.unwrap();
        client.keep(&module).await;
        client.view(&first, json!({})).await.unwrap();
        let error = client.view(&second, json!({})).await.unwrap_err();
        assert_has(&error, json!({"code": "invalid_request", "details": {"option": "report_id"}}));
    }
    for bytes in ["30000", "41000"] {
        let client = Client::start(&["--keep-bytes", bytes]).await;
        let error = client.call(INSPECT, json!({"path": module.path, "analysis": "kernels"})).await.unwrap_err();
        assert_eq!(error["code"], "capacity");
        assert_mentions(&error["message"], &["--keep-bytes"]);
    }
}

#[tokio::test]
async fn errors_have_the_commands_codes_and_a_bad_argument_is_found_before_the_file() {
    let (client, picture) = (Client::start(&[]).await, Input::new(b"\xff\xd8\xff\xe0"));
    for (path, code) in [(&*picture.path, "unsupported_target"), ("absent", "target_unavailable")] {
        assert_eq!(client.call(INSPECT, json!({"path": path})).await.unwrap_err()["code"], code);
    }
    if cfg!(unix) {
        let error = client.call(INSPECT, json!({"path": "/dev/stdin"})).await.unwrap_err();
        assert_mentions(&error["message"], &["neither a file nor a folder"]);
    }
    let with_view = |view| json!({"path": "absent", "view": view});
    for (tool, arguments, option) in [
        (INSPECT, json!({}), "arguments"),
        (INSPECT, json!({"path": "absent", "analysis": "all"}), "analysis"),
        (INSPECT, json!({"path": "absent", "target": "sm_90"}), "target"),
        (INSPECT, with_view(json!({"collection": "kernels", "sort": ["colour"]})), "sort"),
        (INSPECT, with_view(json!({"collection": "kernels", "limit": 1001})), "limit"),
        (INSPECT, with_view(json!({"collection": "kernels", "offset": -1})), "view.offset"),
        (INSPECT, with_view(json!({"names": ["gemm"]})), "view.collection"),
        (VIEW, json!({}), "report_id"),
        ("check_gpu_compatibility", json!({"path": "absent", "gpus": ["h1000"]}), "gpus"),
        ("check_gpu_compatibility", json!({"path": "absent", "gpus": ["h100"], "driver": "new"}), "driver"),
    ] {
        let error = client.call(tool, arguments).await.unwrap_err();
        assert_has(&error, json!({"code": "invalid_request", "details": {"option": option}}));
    }
    assert!(client.0.call_tool(CallToolRequestParams::new("absent")).await.is_err());
}

#[tokio::test]
async fn check_size_and_diff_answer_as_the_commands_do() {
    let client = Client::start(&[]).await;
    let [before, after] = ["nvidia/before.so", "nvidia/after.so"].map(Input::sample);

    let request = json!({"path": after.path, "gpus": ["T4", "A100", "RTX 5090"]});
    let check = client.call("check_gpu_compatibility", request).await.unwrap();
    assert_eq!(column(&check["results"], "verdict"), json!(["none", "native", "jit"]));
    assert_eq!(column(&check["results"], "missing_kernel_count"), json!([3, 0, 0]));

    let size = client.call("measure_gpu_code_size", json!({"path": before.path, "drop": ["sm_75"]})).await.unwrap();
    assert_eq!(size["total_bytes"], before.bytes().len());
    assert_has(&size, before.run("size --drop sm_75 --json").json());

    let compare = async |offset, limit| {
        let request = json!({"old": before.path, "new": after.path, "offset": offset, "limit": limit});
        client.call("diff_gpu_code", request).await.unwrap()
    };
    let (whole, page) = (compare(0, 32).await, compare(1, 2).await);
    let worst = json!({"name": "mirror", "before": {"registers": {"physical": 48}}, "after": {"private_bytes": 56}});
    assert_has(&whole["rows"][0], worst);
    assert!(whole["rows"][0]["before"].get("sources").is_none() && whole["total"] == rows(&whole["rows"]).len());
    assert_has(&page, json!({"targets_lost": ["sm_75"], "total": whole["total"], "rows": rows(&whole["rows"])[1..3]}));
}

#[tokio::test]
async fn an_answer_that_could_mislead_has_a_note() {
    let (client, path) = (Client::start(&[]).await, Input::sample("nvidia/before.so").path);
    let read =
        async |target| client.call(INSPECT, json!({"path": path, "analysis": "kernels", "targets": [target]})).await;
    assert_mentions(&read("H100").await.unwrap()["notes"], &["sm_75, sm_80 and sm_90"]);
    let found = read("sm_90").await.unwrap();
    assert_eq!(found["notes"], json!([]));
    let unread =
        client.view(&found["report_id"], json!({"collection": "kernels", "targets": ["sm_80"]})).await.unwrap();
    assert_mentions(&unread["notes"], &["was not read"]);
    let request = json!({"path": path, "gpus": ["h100"], "members": ["absent"]});
    assert_mentions(&client.call("check_gpu_compatibility", request).await.unwrap()["notes"], &["matches absent"]);

    let id = client.keep(&Input::sample("nvidia/librdc.so")).await;
    let twice = client.view(&id, json!({"collection": "kernels"})).await.unwrap();
    assert_mentions(&twice["notes"], &["linked_only"]);
    let once = client.view(&id, json!({"collection": "kernels", "linked_only": true})).await.unwrap();
    assert_eq!(column(&once["rows"], "relocatable"), json!([false, false]));
}

#[tokio::test]
async fn every_page_of_a_latin_1_module_says_so() {
    let client = Client::start(&[]).await;
    let id = client.keep(&Input::new([Ptx::default().text().as_bytes(), b"// caf\xe9"].concat())).await;
    let first = client.view(&id, json!({"collection": "ptx", "limit": 8})).await.unwrap();
    assert_has(&first, json!({"text": ".version", "encoding": "latin1"}));
    let last = client.view(&id, json!({"collection": "ptx", "offset": Ptx::default().text().len()})).await.unwrap();
    assert_eq!(last["text"], "// café");
}

#[tokio::test]
async fn operations_instructions_occupancy_and_descriptors_are_pages_of_the_commands_rows() {
    let client = Client::start(&[]).await;
    for (tool, sample, line, mut arguments) in [
        ("list_gpu_operations", "nvidia/kernels_sm80.ptx", "ops --kind load", json!({"kinds": ["load"]})),
        ("list_gpu_operations", "amd/v5-gfx90a.s", "ops --mix", json!({"mix": true})),
        (
            "compute_gpu_occupancy",
            "nvidia/libdemo.so",
            "occupancy --block 96 --target sm_80",
            json!({"block": 96, "filters": {"targets": ["sm_80"]}}),
        ),
        ("disassemble_gpu_code", "amd/libtwo.so", "disasm", json!({})),
        ("disassemble_gpu_code", "nvidia/kernels.o", "disasm", json!({})),
        ("list_gpu_operations", "nvidia/kernels.o", "ops --sass", json!({"filters": {"kinds": ["cubin"]}})),
        ("decode_amdgpu_descriptors", "amd/libtwo.so", "descriptor", json!({})),
    ] {
        let input = Input::sample(sample);
        let all = input.run(&format!("{line} --json")).json();
        (arguments["path"], arguments["offset"], arguments["limit"]) = (json!(input.path), json!(1), json!(2));
        let page = client.call(tool, arguments).await.unwrap();
        assert_has(&page, json!({"total": all["total"], "offset": 1, "coverage": all["coverage"]}));
        assert_eq!(rows(&page["rows"]), &rows(&all["rows"])[1..3], "{line}");
    }
}

#[tokio::test]
async fn api_use_is_the_commands_with_a_page_of_its_apis() {
    let (input, header) = (Input::sample("runtime/libhost.so"), Input::sample("runtime/hip_runtime_api.h").path);
    let all = input.run(&format!("api --json --header {header}")).json();
    let client = Client::start(&[]).await;
    let page = client.call("list_gpu_api_use", json!({"path": input.path, "headers": [header], "limit": 2})).await;
    let page = page.unwrap();
    assert_has(
        &page,
        json!({"binaries": all["binaries"], "total": all["total"], "api_count": rows(&all["apis"]).len()}),
    );
    assert_eq!(rows(&page["apis"]), &rows(&all["apis"])[..2]);

    let error = client.call("list_gpu_api_use", json!({"path": input.path, "only": ["used"]})).await.unwrap_err();
    assert_mentions(&error["message"], &["only:", "`headers`"]);
}

#[tokio::test]
async fn a_question_names_the_argument_that_is_wrong() {
    let (client, path) = (Client::start(&[]).await, Input::sample("nvidia/libdemo.so").path);
    for (arguments, option) in [
        (json!({"path": path, "block": 0}), "block"),
        (json!({"path": path, "blocks": 32}), "blocks"),
        (json!({"path": path, "filters": {"name": ["k"]}}), "filters.name"),
        (json!({"path": path, "limit": 1001}), "limit"),
        (json!({}), "arguments"),
    ] {
        assert_eq!(client.call("compute_gpu_occupancy", arguments).await.unwrap_err()["details"]["option"], option);
    }
}

#[tokio::test]
async fn a_diagnosis_is_the_commands() {
    let (client, input) = (Client::start(&[]).await, Input::sample("nvidia/libdemo.so"));
    let answer =
        client.call("diagnose_gpu_environment", json!({"paths": [input.path], "gpus": ["A100"]})).await.unwrap();
    assert_has(&answer, input.run("doctor --json --gpu A100").json());
    assert_has(&answer, json!({"total": 1, "rows": [{"package": "libdemo.so", "verdict": "native"}]}));
}

#[tokio::test]
async fn answers_from_machine_code_are_the_commands() {
    let (client, input) = (Client::start(&[]).await, Input::sample("nvidia/features_sm86_lineinfo.cubin"));
    let asked = json!({"path": input.path, "filters": {"names": ["tensor_mma"]}});
    for (tool, words) in [("explain_gpu_instructions", "code"), ("find_gpu_register_peaks", "pressure")] {
        let printed = input.run(&format!("{words} --name tensor_mma --json")).json();
        assert_eq!(client.call(tool, asked.clone()).await.unwrap()["rows"], printed["rows"], "{tool}");
    }
    let uses = client.call("list_gpu_kernel_uses", asked.clone()).await.unwrap();
    assert_has(&uses["rows"][0], json!({"name": "tensor_mma", "uses": {"tensor_instructions": 1}}));
    let graph = client.call("graph_gpu_control_flow", asked).await.unwrap();
    assert!(!rows(&graph["rows"][0]["blocks"]).is_empty());
    let found = client.call("search_gpu_code", json!({"path": input.path, "regex": "HMMA"})).await.unwrap();
    assert_has(&found, json!({"rows": [{"name": "tensor_mma", "count": 1}]}));

    let asked = json!({"old": Input::sample("nvidia/libdemo.so").path, "name": "saxpy", "targets": ["sm_80", "sm_90"]});
    assert_mentions(&client.call("diff_gpu_kernel", asked).await.unwrap()["mix_sentence"], &["24 → 32"]);
}

#[tokio::test]
async fn a_page_keeps_to_its_bytes_unless_a_limit_is_named() {
    let entries: String =
        (0..40).map(|number| format!(".entry k{number}_{}() {{ ret; }}\n", "x".repeat(2000))).collect();
    let (client, input) = (Client::start(&[]).await, Input::new(format!(".version 8.8\n.target sm_80\n{entries}")));
    let (id, mut names) = (client.keep(&input).await, Vec::new());
    while names.len() < 40 {
        let page = client.view(&id, json!({"collection": "kernels", "offset": names.len()})).await.unwrap();
        names.extend_from_slice(rows(&column(&page["rows"], "name")));
        assert!(page.to_string().len() <= 48_000 && (names.len() == 40 || page["next_offset"] == names.len()));
    }
    let view = json!({"collection": "kernels", "limit": 40});
    assert_eq!(column(&client.view(&id, view.clone()).await.unwrap()["rows"], "name"), json!(names));
    let least = client.call(VIEW, json!({"report_id": id, "view": view, "max_bytes": 1})).await.unwrap();
    assert_eq!((rows(&least["rows"]).len(), &least["next_offset"]), (1, &json!(1)));
    let view = json!({"collection": "kernels", "where": ["name~k3"], "group_by": ["target"]});
    assert_has(&client.view(&id, view).await.unwrap(), json!({"rows": [{"target": "sm_80", "count": 11}]}));
}

#[test]
fn malformed_params_are_refused_under_their_id() {
    use std::io::{BufRead, BufReader, Write};
    let piped = std::process::Stdio::piped;
    let mut server = command(&["mcp"]).stdin(piped()).stdout(piped()).spawn().unwrap();
    let (mut input, mut output) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut ask = |id: Value, method: &str, params: Value| {
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})).unwrap();
        serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()
    };
    let client = json!({"name": "test", "version": "1"});
    ask(json!(0), "initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
    for (id, params) in [(json!(1), json!([1])), (json!("b"), json!("text")), (json!(3), json!({"name": 5}))] {
        assert_has(&ask(id.clone(), "tools/call", params), json!({"id": id, "error": {"code": -32602}}));
    }
    assert_has(&ask(json!(4), "nothing", json!({})), json!({"id": 4, "error": {"code": -32601}}));
    drop(input);
    assert!(server.wait().unwrap().success());
}

#[tokio::test]
async fn the_gate_gives_what_fails() {
    let (folder, [before, after]) = (Folder::new(), ["nvidia/before.so", "nvidia/after.so"].map(Input::sample));
    let config = folder.write("fatlens.toml", "").path("fatlens.toml");
    fatlens(&["gate", &before.path, "--update", "--config", config.to_str().unwrap()]).text();
    let answer = Client::start(&[])
        .await
        .call("run_gpu_code_gate", json!({"path": after.path, "config": config, "limit": 1}))
        .await;
    assert_has(&answer.unwrap(), json!({"passed": false, "rows": [{"rule": "card_lost"}]}));
}
