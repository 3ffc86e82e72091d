use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Broker, input, root, send};

#[test]
fn needs_a_live_token() {
    let root = root();
    let broker = Broker::serve(&root, &["--token-ttl-ms=1"]);
    assert_eq!(
        send(&broker.socket, "POST /v1/jobs/list", "", "{}").reply().error(),
        (401, "session_expired")
    );
    let mut client = broker.client();
    std::thread::sleep(Duration::from_millis(2));
    assert_eq!(client.list().error(), (401, "session_expired"));
}

#[test]
fn refuses_a_replayed_sequence() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    let mut client = broker.client();
    client.sequence = 4;
    assert_eq!(client.list().status, 200);
    for earlier in [4, 0] {
        client.sequence = earlier;
        assert_eq!(client.send("start", input("a")).reply().error(), (409, "replayed_sequence"));
    }
    let unnumbered = format!("Authorization: Bearer {}\r\n", client.token);
    assert_eq!(send(&broker.socket, "POST /v1/jobs/list", &unnumbered, "{}").reply().status, 400);
    broker.finish();
}

#[test]
fn drops_the_oldest_session_when_there_are_too_many() {
    let root = root();
    let broker = Broker::serve(&root, &["--token-ttl-ms=600000"]);
    let mut clients: Vec<_> = (0..1025).map(|_| broker.client()).collect();
    assert_eq!(clients[0].list().error(), (401, "session_expired"));
    assert_eq!(clients[1].list().status, 200);
}

#[test]
fn names_the_field_that_is_wrong() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    for (field, value) in [
        ("requestId", json!("../a")),
        ("model", json!("echo")),
        ("prompt", json!("")),
        ("prompt", json!("x".repeat(262_145))),
        ("maxOutputTokens", json!(16_385)),
        ("timeoutMs", json!(0)),
        ("tools", json!([])),
    ] {
        let reply = broker.call("start", with(input("a"), field, value));
        assert_eq!(reply.error(), (400, "invalid_input"));
        assert!(reply.body["error"]["message"].as_str().unwrap().contains(field));
    }
    let huge = with(input("a"), "prompt", json!("x".repeat(2 << 20)));
    assert_eq!(broker.call("start", huge).error(), (413, "body_too_large"));
    assert_eq!(broker.call("rerun", json!({})).error(), (404, "unknown_route"));
    broker.finish();
}

#[test]
fn the_same_input_gets_the_first_receipt_and_other_input_conflicts() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    let first = broker.admit("a").body;
    broker.hear("dispatch");
    let again = broker.call("start", with(input("a"), "maxOutputTokens", json!(1024))).body;
    assert_eq!([&first["duplicate"], &again["duplicate"]], [false, true]);
    assert_eq!(again["job"]["createdAt"], first["job"]["createdAt"]);
    for (field, value) in [
        ("prompt", json!("b")),
        ("model", json!("a/b")),
        ("maxOutputTokens", json!(1)),
        ("timeoutMs", json!(1)),
    ] {
        assert_eq!(broker.call("start", with(input("a"), field, value)).error(), (409, "conflict"));
    }
    broker.finish();
}

#[test]
fn simultaneous_starts_of_one_id_make_one_job() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    let starts: Vec<_> = (0..20).map(|_| broker.client().send("start", input("a"))).collect();
    broker.approve();
    let duplicates: Vec<_> =
        starts.into_iter().map(|start| start.reply().body["duplicate"] == true).collect();
    assert_eq!(duplicates.into_iter().filter(|&duplicate| duplicate).count(), 19);
    broker.hear("dispatch");
    broker.finish();
}

#[test]
fn a_client_that_hangs_up_finds_its_job_when_it_asks_again() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    let start = broker.client().send("start", input("a"));
    let check = broker.hear("check");
    drop(start);
    broker.say(json!({ "type": "checked", "checkId": check["checkId"] }));
    broker.hear("dispatch");
    assert_eq!(broker.call("start", input("a")).body["duplicate"], true);
    broker.finish();
}

#[test]
fn a_refused_model_leaves_no_receipt() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    let start = broker.client().send("start", input("a"));
    let error = json!({ "code": "no_key", "message": "No key.", "hint": "Set one." });
    broker.say(json!({ "type": "checked", "checkId": broker.hear("check")["checkId"], "error": error }));
    let reply = start.reply();
    assert_eq!((reply.status, &reply.body["error"]), (422, &error));
    assert_eq!(broker.result("a").error(), (404, "unknown_job"));
    broker.run("a");
}

#[test]
fn a_silent_host_leaves_no_receipt_even_if_it_answers_late() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    assert_eq!(broker.call("start", input("a")).error(), (503, "host_unavailable"));
    broker.approve();
    broker.run("b");
    assert_eq!(broker.result("a").error(), (404, "unknown_job"));
}

#[test]
fn the_queue_is_bounded_and_runs_in_order() {
    let root = root();
    let broker = Broker::serve(&root, &["--max-running=1", "--max-queued=2"]);
    broker.run("a");
    broker.admit("b");
    broker.admit("c");
    assert_eq!(broker.call("start", input("d")).error(), (429, "queue_full"));
    assert_eq!(broker.call("start", input("b")).body["job"]["state"], "pending");
    assert_eq!([&broker.health()["running"], &broker.health()["queued"]], [1, 2]);
    broker.complete("a", "done");
    assert_eq!(broker.hear("dispatch")["requestId"], "b");
    assert_eq!(broker.admit("d").body["duplicate"], false);
    broker.finish();
}

fn with(mut body: Value, field: &str, value: Value) -> Value {
    body[field] = value;
    body
}
