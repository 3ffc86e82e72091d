use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::{Broker, chmod, root};

#[test]
fn all_that_it_makes_is_owner_only() {
    let root = root();
    let runtime = root.path().join("new/runtime");
    let broker = Broker::serve(&runtime, &[]);
    let mode = |path: &str| fs::metadata(runtime.join(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!(["", "demo"].map(mode), [0o700; 2]);
    let files = ["demo/broker.sock", "demo/broker.lock", "demo/journal.db", "demo/journal.db-wal"];
    assert_eq!(files.map(mode), [0o600; 4]);
    assert_eq!(broker.health()["projectId"], "demo");
}

#[test]
fn a_second_broker_refuses_and_leaves_the_first_serving() {
    let root = root();
    let first = Broker::serve(&root, &[]);
    assert_eq!(Broker::refusal(&root, &[]), "already_running");
    assert_eq!(first.health()["protocol"], 1);
}

#[test]
fn replaces_a_stale_socket() {
    let root = root();
    let socket = Broker::serve(&root, &[]).socket.clone();
    assert!(socket.exists());
    assert_eq!(Broker::serve(&root, &[]).health()["protocol"], 1);
}

#[test]
fn refuses_symlinks() {
    for name in ["run", "run/demo", "run/demo/broker.sock", "run/demo/broker.lock", "run/demo/journal.db"] {
        let (root, elsewhere) = (root(), root());
        let link = root.path().join(name);
        for folder in link.ancestors().skip(1).take_while(|folder| *folder != root.path()) {
            fs::create_dir_all(folder).unwrap();
            chmod(folder, 0o700);
        }
        symlink(&elsewhere, link).unwrap();
        assert_eq!(Broker::refusal(root.path().join("run/"), &[]), "unsafe_path", "{name}");
        assert_eq!(fs::read_dir(&elsewhere).unwrap().count(), 0);
    }
}

#[test]
fn refuses_folders_that_are_open_to_others() {
    let root = root();
    chmod(root.path(), 0o777);
    assert_eq!(Broker::refusal(&root, &[]), "unsafe_path");
    chmod(root.path(), 0o755);
    Broker::serve(&root, &[]).finish();
    chmod(&root.path().join("demo"), 0o750);
    assert_eq!(Broker::refusal(&root, &[]), "unsafe_path");
}

#[test]
fn refuses_bad_arguments_before_making_anything() {
    let root = root();
    for flag in ["--project-id=..", "--project-id=a/b", "--project-id=", "--max-running=0", "--what"] {
        assert_eq!(Broker::refusal(&root, &[flag]), "invalid_input", "{flag}");
    }
    assert_eq!(Broker::refusal(root.path().join("x".repeat(110)), &[]), "socket_path_too_long");
    assert_eq!(fs::read_dir(&root).unwrap().count(), 0);
}

#[test]
fn leaves_a_newer_journal_untouched() {
    let root = root();
    Broker::serve(&root, &[]).finish();
    let journal = root.path().join("demo/journal.db");
    let db = rusqlite::Connection::open(&journal).unwrap();
    // As a crash leaves it: the new version is only in the log.
    db.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    db.pragma_update(None, "user_version", 99).unwrap();
    drop(db);
    let bytes = || [fs::read(&journal).unwrap(), fs::read(journal.with_extension("db-wal")).unwrap()];
    let before = bytes();
    assert_eq!(Broker::refusal(&root, &[]), "journal_too_new");
    assert!(bytes() == before);
}

#[test]
fn leaves_a_damaged_journal_untouched() {
    let root = root();
    Broker::serve(&root, &[]).finish();
    let journal = root.path().join("demo/journal.db");
    fs::write(&journal, "not a database").unwrap();
    assert_eq!(Broker::refusal(&root, &[]), "journal_error");
    assert_eq!(fs::read_to_string(&journal).unwrap(), "not a database");
}

#[test]
fn stops_on_a_signal() {
    let root = root();
    let mut broker = Broker::serve(&root, &[]);
    let pid = broker.health()["pid"].as_i64().unwrap();
    kill_process(Pid::from_raw(pid.try_into().unwrap()).unwrap(), Signal::TERM).unwrap();
    assert!(broker.falls_silent());
    assert_eq!(broker.stop(), Some(0));
    assert!(!broker.socket.exists());
}

#[test]
fn stops_on_a_line_that_it_cannot_read() {
    let root = root();
    let mut broker = Broker::serve(&root, &[]);
    broker.say(json!({ "type": "settle", "requestId": "a", "state": "completed" }));
    assert_eq!(broker.hear("error")["error"]["code"], "host_protocol");
    assert_eq!(broker.stop(), Some(1));
}
