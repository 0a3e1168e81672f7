use crate::console::Console;
use crate::options::InFile;
use crate::{Apply, ArcExtract, ArcPack, Mitama, ScrAsm, ScrDump, WavToXa, XaToWav};
use anyhow::Result;
use clap::{CommandFactory, ValueEnum};
use clap_complete::{Generator, Shell};
use mitama_files::{Keep, Output};
use std::path::{Path, PathBuf};

/// Write man pages and shell completions for all the commands
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  mitama manual share/")]
pub(super) struct Manual {
    /// Gets the folders man1 and completions
    dir: PathBuf,
}

fn commands() -> [clap::Command; 8] {
    [
        ArcExtract::command(),
        ArcPack::command(),
        XaToWav::command(),
        WavToXa::command(),
        ScrDump::command(),
        ScrAsm::command(),
        Mitama::command(),
        Apply::command(),
    ]
}

impl Manual {
    pub fn run(self, console: &Console) -> Result<()> {
        for mut command in commands() {
            let name = command.get_name().to_owned();
            for &shell in Shell::value_variants() {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut command.clone(), &name, &mut script);
                write(&self.dir.join("completions").join(shell.file_name(&name)), &script)?;
            }
            command = command.disable_help_subcommand(true);
            command.build();
            self.write_pages(command)?;
        }
        console.say(format_args!("wrote man pages and completions to {}", self.dir.display()));
        Ok(())
    }

    fn write_pages(&self, command: clap::Command) -> Result<()> {
        command
            .get_subcommands()
            .try_for_each(|subcommand| self.write_pages(subcommand.clone()))?;
        let man = clap_mangen::Man::new(command);
        let mut page = Vec::new();
        let path = self.dir.join("man1").join(man.get_filename());
        man.render(&mut page).in_file(&path)?;
        write(&path, &page)
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(Output::without_backups().write(path, bytes, Keep::Every)?)
}

#[test]
fn every_command_is_consistent_and_has_an_example() {
    let mut pending = Vec::from(commands());
    while let Some(command) = pending.pop() {
        assert!(
            command.get_after_help().is_some_and(|help| help.to_string().contains("Example")),
            "{}",
            command.get_name()
        );
        pending.extend(command.get_subcommands().cloned());
    }
    commands().into_iter().for_each(clap::Command::debug_assert);
}
