use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn root() -> TempDir {
    let root = tempfile::tempdir().unwrap();
    chmod(root.path(), 0o700);
    root
}

pub fn chmod(path: &Path, mode: u32) {
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

/// A broker process, seen from its host.
pub struct Broker {
    child: Child,
    lines: Receiver<Value>,
    pub socket: PathBuf,
}

impl Broker {
    fn spawn(root: impl AsRef<Path>, flags: &[&str]) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_northstar-broker"))
            .args(["--project-id=demo", "--root-dir"])
            .arg(root.as_ref())
            .args(flags)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            stdout.lines().try_for_each(|line| sender.send(serde_json::from_str(&line.unwrap()).unwrap()))
        });
        Self { child, lines, socket: root.as_ref().join("demo/broker.sock") }
    }

    pub fn serve(root: impl AsRef<Path>, flags: &[&str]) -> Self {
        let broker = Self::spawn(root, flags);
        assert_eq!(broker.hear("ready")["socket"], broker.socket.to_str().unwrap());
        broker
    }

    /// The code of the error with which it refuses to start.
    pub fn refusal(root: impl AsRef<Path>, flags: &[&str]) -> Value {
        let mut broker = Self::spawn(root, flags);
        let code = broker.hear("error")["error"]["code"].take();
        assert_eq!(broker.stop(), Some(1));
        code
    }

    pub fn hear(&self, kind: &str) -> Value {
        let line = self.lines.recv_timeout(PATIENCE).unwrap();
        assert_eq!(line["type"], kind, "{line}");
        line
    }

    /// Whether it closes stdout without another word.
    pub fn falls_silent(&self) -> bool {
        self.lines.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Disconnected)
    }

    pub fn write(&self, text: &str) {
        self.child.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
    }

    pub fn say(&self, message: Value) {
        self.write(&format!("{message}\n"));
    }

    pub fn approve(&self) {
        self.say(json!({ "type": "checked", "checkId": self.hear("check")["checkId"] }));
    }

    pub fn complete(&self, id: &str, output: &str) {
        let result = json!({ "output": output, "outputTokens": 3 });
        self.say(json!({ "type": "settle", "requestId": id, "state": "completed", "result": result }));
    }

    /// Starts a job and approves its model.
    pub fn admit(&self, id: &str) -> Reply {
        let pending = self.client().send("start", input(id));
        self.approve();
        pending.reply()
    }

    pub fn run(&self, id: &str) {
        assert_eq!(self.admit(id).status, 200);
        assert_eq!(self.hear("dispatch")["requestId"], id);
    }

    /// Closes stdin, as the host's death does, and returns the exit code.
    pub fn stop(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }

    /// Stops it, and fails if it had said anything that the test hasn't heard.
    pub fn finish(mut self) {
        assert_eq!(self.stop(), Some(0));
        assert!(self.falls_silent());
    }

    pub fn client(&self) -> Client {
        self.client_named("tester")
    }

    pub fn client_named(&self, id: &str) -> Client {
        let session =
            send(&self.socket, "POST /v1/session", "", &json!({ "clientId": id }).to_string()).reply();
        let token = session.body["token"].as_str().unwrap().to_owned();
        Client { socket: self.socket.clone(), token, sequence: 0 }
    }

    pub fn call(&self, verb: &str, body: Value) -> Reply {
        self.client().send(verb, body).reply()
    }

    pub fn state(&self, id: &str) -> Value {
        self.call("status", json!({ "requestId": id })).body["job"]["state"].take()
    }

    pub fn result(&self, id: &str) -> Reply {
        self.call("result", json!({ "requestId": id, "waitMs": 20_000 }))
    }

    pub fn health(&self) -> Value {
        send(&self.socket, "GET /v1/health", "", "").reply().body
    }
}

/// Dropping a broker is a crash: SIGKILL.
impl Drop for Broker {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub fn input(id: &str) -> Value {
    json!({ "requestId": id, "model": "local/echo", "prompt": "a private question" })
}

pub struct Client {
    socket: PathBuf,
    pub token: String,
    pub sequence: u64,
}

impl Client {
    pub fn send(&mut self, verb: &str, body: Value) -> Pending {
        self.sequence += 1;
        let headers = format!("Authorization: Bearer {}\r\nX-Sequence: {}\r\n", self.token, self.sequence);
        send(&self.socket, &format!("POST /v1/jobs/{verb}"), &headers, &body.to_string())
    }

    pub fn list(&mut self) -> Reply {
        self.send("list", json!({})).reply()
    }
}

pub fn send(socket: &Path, route: &str, headers: &str, body: &str) -> Pending {
    let mut stream = UnixStream::connect(socket).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let head =
        format!("{route} HTTP/1.1\r\nConnection: close\r\nContent-Length: {}\r\n{headers}", body.len());
    // The broker may answer an oversized body, and close, before it is all sent.
    let _ = stream.write_all(format!("{head}\r\n{body}").as_bytes());
    Pending(stream)
}

pub struct Pending(UnixStream);

impl Pending {
    pub fn reply(mut self) -> Reply {
        let mut text = String::new();
        let _ = self.0.read_to_string(&mut text);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head.split(' ').nth(1).unwrap().parse().unwrap(), body: body.parse().unwrap() }
    }
}

pub struct Reply {
    pub status: u16,
    pub body: Value,
}

impl Reply {
    pub fn error(&self) -> (u16, &str) {
        (self.status, self.body["error"]["code"].as_str().unwrap_or_default())
    }
}
