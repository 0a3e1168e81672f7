//! Builds the release binaries, and runs them as a user would.

use anyhow::{Result, ensure};
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

pub type Arguments<'a> = &'a [&'a dyn AsRef<OsStr>];

pub struct Commands {
    folder: PathBuf,
}

impl Commands {
    pub fn build() -> Result<Self> {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--quiet", "--release", "--package", "mitama-cli"])
            .current_dir(crate::workspace());
        ensure!(cargo.status()?.success(), "the commands do not build");
        Ok(Self { folder: crate::target_folder()?.join("release") })
    }

    /// Those that somebody else has built.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn command(&self, name: &str, arguments: Arguments<'_>) -> Command {
        let mut command = Command::new(self.folder.join(name));
        command.args(arguments).stdin(Stdio::null());
        command
    }

    /// Runs a command that must exit with `status`.
    pub fn expect(&self, status: i32, name: &str, arguments: Arguments<'_>) -> Result<Output> {
        let mut command = self.command(name, arguments);
        let output = command.output()?;
        ensure!(
            output.status.code() == Some(status),
            "{command:?} gave {}: {}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(output)
    }

    /// Runs a command that must succeed, and gives what it printed.
    pub fn run(&self, name: &str, arguments: Arguments<'_>) -> Result<String> {
        Ok(String::from_utf8(self.expect(0, name, arguments)?.stdout)?)
    }
}
