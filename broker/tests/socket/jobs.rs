use serde_json::json;

use crate::support::{Broker, root};

#[test]
fn runs_a_job_and_wakes_whoever_waits() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    assert_eq!(broker.admit("a").body["job"]["state"], "pending");
    let dispatch = json!({
        "type": "dispatch", "requestId": "a", "model": "local/echo", "prompt": "a private question",
        "maxOutputTokens": 1024, "timeoutMs": 120_000,
    });
    assert_eq!(broker.hear("dispatch"), dispatch);
    let waiting = broker.client().send("result", json!({ "requestId": "a", "waitMs": 600_000 }));
    let early = broker.call("result", json!({ "requestId": "a", "waitMs": 1 })).body;
    assert_eq!((&early["job"]["state"], early.get("result")), (&json!("dispatched"), None));
    broker.complete("a", "né\n\0");
    let done = waiting.reply().body;
    assert_eq!(done["result"], json!({ "output": "né\n\0", "outputTokens": 3, "truncated": false }));
    assert_eq!((&done["job"]["state"], &done["stale"]), (&json!("completed"), &json!(false)));
}

#[test]
fn keeps_the_first_ending() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    broker.run("a");
    let error = json!({ "code": "timeout", "message": "Too slow." });
    broker.say(json!({ "type": "settle", "requestId": "a", "state": "failed", "error": error }));
    broker.complete("a", "late");
    broker.run("b");
    let outcome = broker.result("a").body;
    assert_eq!((&outcome["job"]["state"], &outcome["job"]["error"]), (&json!("failed"), &error));
    assert_eq!((outcome.get("result"), &outcome["stale"]), (None, &json!(false)));
}

#[test]
fn cuts_a_long_output_and_mends_a_broken_one() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    broker.run("long");
    broker.complete("long", &"€".repeat(100_000));
    let result = broker.result("long").body["result"].take();
    assert!(result["output"] == "€".repeat(87_381) && result["truncated"] == true);
    broker.run("half");
    broker.write(r#"{"type":"settle","requestId":"half","state":"completed","result":{"output":"a\ud83d"}}"#);
    broker.write("\n");
    assert!(broker.result("half").body["result"]["output"].as_str().unwrap().starts_with("a\u{fffd}"));
}

#[test]
fn a_job_cancelled_in_the_queue_never_reaches_the_host() {
    let root = root();
    let broker = Broker::serve(&root, &["--max-running=1"]);
    broker.run("a");
    broker.admit("b");
    let cancelled = broker.call("cancel", json!({ "requestId": "b", "settlementWindowMs": 10_000 }));
    assert_eq!(cancelled.body["job"]["state"], "cancelled");
    broker.complete("a", "done");
    broker.result("a");
    broker.finish();
}

#[test]
fn a_running_job_is_cancelled_only_when_the_host_says_so() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    broker.run("a");
    let job = broker.call("cancel", json!({ "requestId": "a", "settlementWindowMs": 1 })).body["job"].take();
    assert_eq!((&job["state"], &job["cancelRequested"]), (&json!("dispatched"), &json!(true)));
    assert_eq!(broker.hear("cancel")["requestId"], "a");
    let again = broker.client().send("cancel", json!({ "requestId": "a", "settlementWindowMs": 10_000 }));
    broker.say(json!({ "type": "settle", "requestId": "a", "state": "cancelled" }));
    assert_eq!(again.reply().body["job"]["state"], "cancelled");
    broker.finish();
}

#[test]
fn a_result_that_beats_the_cancel_is_kept() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    broker.run("a");
    let cancel = broker.client().send("cancel", json!({ "requestId": "a", "settlementWindowMs": 10_000 }));
    broker.hear("cancel");
    broker.complete("a", "done");
    assert_eq!(cancel.reply().body["job"]["state"], "completed");
}

#[test]
fn only_its_own_client_cancels_a_job() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    broker.run("a");
    let reply = broker.client_named("other").send("cancel", json!({ "requestId": "a" })).reply();
    assert_eq!(reply.error(), (403, "not_owner"));
    assert_eq!(broker.call("cancel", json!({ "requestId": "b" })).error(), (404, "unknown_job"));
    broker.finish();
}

#[test]
fn lists_newest_first_in_pages() {
    let root = root();
    let broker = Broker::serve(&root, &["--max-running=1"]);
    broker.run("a");
    broker.admit("b");
    broker.admit("c");
    let first = broker.call("list", json!({ "limit": 2 })).body;
    assert_eq!([&first["jobs"][0]["requestId"], &first["jobs"][1]["requestId"]], ["c", "b"]);
    let last = broker.call("list", json!({ "limit": 1, "before": first["nextBefore"] })).body;
    assert_eq!([&last["jobs"][0]["requestId"], &last["jobs"][0]["state"]], ["a", "dispatched"]);
    assert_eq!(last.get("nextBefore"), None);
}
