//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Error, Result};

#[derive(Clone)]
pub struct Options {
    pub project_id: String,
    pub root_dir: PathBuf,
    pub token_ttl: Duration,
    pub max_journal_bytes: Option<u64>,
    pub limits: Limits,
}

#[derive(Clone, Copy)]
pub struct Limits {
    pub max_running: usize,
    pub max_queued: usize,
    pub retention_ms: i64,
}

impl Options {
    pub fn parse(args: impl Iterator<Item = OsString>) -> Result<Self> {
        let args: std::result::Result<Vec<_>, _> = args.map(OsString::into_string).collect();
        let mut args = args.map_err(|_| Error::invalid("Arguments must be UTF-8."))?.into_iter();
        let mut options = Self {
            project_id: String::new(),
            root_dir: PathBuf::new(),
            token_ttl: Duration::from_secs(60),
            max_journal_bytes: None,
            limits: Limits { max_running: 4, max_queued: 256, retention_ms: 7 * 24 * 60 * 60 * 1000 },
        };
        while let Some(arg) = args.next() {
            match arg.split_once('=') {
                Some((flag, value)) => options.set(flag, value)?,
                None => options.set(&arg, &args.next().unwrap_or_default())?,
            }
        }
        if !is_project_id(&options.project_id) {
            return Err(Error::invalid(
                "--project-id must be 1 to 96 letters, digits, dots, dashes or underscores, and not . or ..",
            ));
        }
        if options.root_dir.as_os_str().is_empty() {
            return Err(Error::invalid("--root-dir is required."));
        }
        Ok(options)
    }

    fn set(&mut self, flag: &str, value: &str) -> Result<()> {
        match flag {
            "--project-id" => self.project_id = value.to_owned(),
            "--root-dir" => self.root_dir = value.into(),
            "--max-running" => self.limits.max_running = at_least(1, flag, value)?,
            "--max-queued" => self.limits.max_queued = at_least(0, flag, value)?,
            "--retention-ms" => self.limits.retention_ms = at_least(1, flag, value)?,
            "--token-ttl-ms" => self.token_ttl = Duration::from_millis(at_least(1, flag, value)?),
            "--max-journal-bytes" => self.max_journal_bytes = Some(at_least(1, flag, value)?),
            _ => {
                return Err(Error::invalid(format!("There is no flag {flag}."))
                    .hint("Run the broker through: northstar broker serve"));
            }
        }
        Ok(())
    }
}

fn at_least<T: std::str::FromStr + PartialOrd + std::fmt::Display>(
    min: T,
    flag: &str,
    value: &str,
) -> Result<T> {
    let number = value.parse().ok().filter(|number| *number >= min);
    number.ok_or_else(|| Error::invalid(format!("{flag} must be a whole number of at least {min}.")))
}

fn is_project_id(id: &str) -> bool {
    (1..=96).contains(&id.len())
        && !matches!(id, "." | "..")
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}
