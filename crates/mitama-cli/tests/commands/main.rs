//! The binaries, run as users run them, on the sample games and on files made here.

mod archives;
mod asking;
mod backups;
mod borrowing;
mod defaults;
mod drafting;
mod drafting_faults;
mod games;
mod git;
mod guides;
mod limits;
mod messy_folders;
mod model_server;
mod mods;
mod named_releases;
mod players;
mod previews;
mod programs;
mod released;
mod releasing;
mod replacements;
mod small_files;
mod teams;
mod untouched;
mod windows;
mod writing;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for child in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&child.path(), &to.join(child.file_name()));
    }
}

/// A folder to work in, with a copy of `docs/sample`.
struct Desk(tempfile::TempDir);

struct Said {
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self::with("docs/sample", "docs/sample")
    }

    /// A desk with a copy of a folder of the repository at `place`.
    fn with(folder: &str, place: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        copy(&repository().join(folder), &desk.path(place));
        desk
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    fn write(&self, relative: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), bytes).unwrap();
    }

    fn write_script(&self, relative: &str, text: &str) {
        self.write(relative, tssystem::encode_text(text).unwrap());
    }

    fn read(&self, relative: &str) -> Vec<u8> {
        fs::read(self.path(relative)).unwrap()
    }

    fn text(&self, relative: &str) -> String {
        String::from_utf8(self.read(relative)).unwrap()
    }

    fn list(&self, relative: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(relative))
            .unwrap()
            .map(|file| file.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// A command line, in which double quotes group and `@` stands for `docs/sample`.
    fn command(&self, line: &str) -> Command {
        let line = line.replace('@', "docs/sample");
        let mut words = line.split('"').enumerate().flat_map(|(index, part)| {
            if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
        });
        let mut command = Command::new(
            Path::new(env!("CARGO_BIN_EXE_mitama")).with_file_name(words.next().unwrap()),
        );
        command
            .args(words)
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .env_remove("MITAMA_API_KEY");
        command
    }

    #[track_caller]
    fn exits(&self, status: i32, line: &str) -> Said {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "{line}\n{err}");
        Said { out, err }
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        self.exits(0, line).out
    }

    /// The command must fail, and its messages must hold every one of `words`.
    #[track_caller]
    fn refuses(&self, line: &str, words: &[&str]) {
        let Said { err, .. } = self.exits(1, line);
        assert!(words.iter().all(|word| err.contains(word)), "{line}\n{err}");
    }
}
