use std::time::Duration;

use serde_json::json;

use crate::support::{Broker, input, root};

#[test]
fn a_crash_keeps_results_and_replays_nothing() {
    let root = root();
    let broker = Broker::serve(&root, &["--max-running=1"]);
    broker.run("done");
    broker.complete("done", "answer");
    broker.result("done");
    broker.run("running");
    broker.admit("queued");
    drop(broker);

    let broker = Broker::serve(&root, &[]);
    assert_eq!(broker.result("done").body["result"]["output"], "answer");
    for id in ["running", "queued"] {
        assert_eq!(broker.call("start", input(id)).body["job"]["state"], "outcome_unknown");
        assert_eq!(broker.call("cancel", json!({ "requestId": id })).body["job"]["state"], "outcome_unknown");
    }
    broker.finish();
}

#[test]
fn the_hosts_death_saves_what_is_known() {
    let root = root();
    let broker = Broker::serve(&root, &["--max-running=1"]);
    broker.run("running");
    broker.admit("queued");
    let waiting = broker.client().send("start", input("unchecked"));
    broker.hear("check");
    broker.write(r#"{"type":"settle","requestId":"running","sta"#);
    let socket = broker.socket.clone();
    broker.finish();
    assert_eq!(waiting.reply().error(), (503, "stopping"));
    assert!(!socket.exists());

    let broker = Broker::serve(&root, &[]);
    assert_eq!(["running", "queued"].map(|id| broker.state(id)), ["outcome_unknown", "cancelled"]);
    assert_eq!(broker.result("unchecked").error(), (404, "unknown_job"));
    broker.run("last");
    broker.complete("last", "last words");
    broker.finish();
    assert_eq!(Broker::serve(&root, &[]).result("last").body["result"]["output"], "last words");
}

#[test]
fn an_old_result_is_stale_and_its_id_stays_used() {
    let root = root();
    let broker = Broker::serve(&root, &["--retention-ms=1"]);
    broker.run("a");
    broker.complete("a", "answer");
    broker.result("a");
    std::thread::sleep(Duration::from_millis(3));
    let outcome = broker.result("a").body;
    assert_eq!((&outcome["stale"], outcome.get("result")), (&json!(true), None));
    broker.finish();

    // A start purges, so a longer retention doesn't bring the output back.
    Broker::serve(&root, &["--retention-ms=1"]).finish();
    let broker = Broker::serve(&root, &[]);
    assert_eq!(broker.result("a").body["stale"], true);
    assert_eq!(broker.call("start", input("a")).body["job"]["state"], "completed");
    broker.finish();
}

#[test]
fn prompts_stay_off_the_disk() {
    let root = root();
    let broker = Broker::serve(&root, &[]);
    broker.run("a");
    broker.finish();
    let journal = std::fs::read(root.path().join("demo/journal.db")).unwrap();
    let text = String::from_utf8_lossy(&journal);
    assert!(text.contains("local/echo") && !text.contains("private"));
}

#[test]
fn a_full_disk_refuses_starts_and_loses_nothing_acknowledged() {
    let root = root();
    let broker = Broker::serve(&root, &["--max-journal-bytes=1", "--max-running=1000"]);
    let mut admitted = 0;
    loop {
        let reply = broker.admit(&format!("job-{admitted}"));
        if reply.status != 200 {
            assert_eq!(reply.error(), (507, "disk_full"));
            break;
        }
        broker.hear("dispatch");
        admitted += 1;
    }
    assert!(admitted > 0);
    drop(broker);

    let broker = Broker::serve(&root, &["--max-journal-bytes=1"]);
    let jobs = broker.call("list", json!({ "limit": 200 })).body["jobs"].take();
    assert_eq!(jobs.as_array().unwrap().len(), admitted);
    broker.finish();
    Broker::serve(&root, &[]).run(&format!("job-{admitted}"));
}

#[test]
fn a_result_that_does_not_fit_is_reported_and_holds_the_queue() {
    let root = root();
    let broker = Broker::serve(&root, &["--max-journal-bytes=65536", "--max-running=2"]);
    broker.run("large");
    broker.run("small");
    broker.admit("queued");
    broker.complete("large", &"x".repeat(100_000));
    broker.complete("small", "fits");
    assert_eq!(broker.result("large").error(), (507, "disk_full"));
    assert_eq!(broker.result("small").body["result"]["output"], "fits");
    let job = broker.call("status", json!({ "requestId": "large" })).body["job"].take();
    assert_eq!([&job["state"], &job["error"]["code"]], ["dispatched", "disk_full"]);
    assert_eq!(broker.state("queued"), "pending");
    broker.finish();
    assert_eq!(Broker::serve(&root, &[]).state("large"), "outcome_unknown");
}
