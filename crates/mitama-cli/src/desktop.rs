//! Being started from Windows' Explorer, by a double click or by dropping files on the program.

use crate::console::{self, Console};
use crate::{Command, Usage};
use anyhow::Result;
use std::ffi::OsStr;
use std::io;
use std::path::PathBuf;

/// The files that were dropped, which are none for a double click. `None` if the command was typed,
/// or started by another program.
pub(crate) fn dropped() -> Option<Vec<PathBuf>> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let are_dropped = || paths.iter().all(|path| path.has_root() && path.exists());
    (has_own_window() && are_dropped()).then_some(paths)
}

/// A program that starts this one with a hidden console, or reads its output, must never wait for a
/// key that nobody can press.
#[cfg(windows)]
fn has_own_window() -> bool {
    use std::io::IsTerminal;
    use win32console::console::WinConsole;

    let processes = WinConsole::get_process_list().unwrap_or_default();
    processes.iter().filter(|&&id| id != 0).count() == 1
        && WinConsole::get_window().is_some()
        && io::stdin().is_terminal()
        && io::stdout().is_terminal()
}

#[cfg(not(windows))]
fn has_own_window() -> bool {
    false
}

/// Runs a command as if these arguments had been typed.
pub(crate) fn run<C: Command>(arguments: &[impl AsRef<OsStr>], console: &Console) -> Result<()> {
    let name = C::command().get_name().to_owned();
    let line = [name.as_ref()].into_iter().chain(arguments.iter().map(AsRef::as_ref));
    let refusal =
        |error: clap::Error| Usage(error.to_string().trim_start_matches("error: ").into());
    C::try_parse_from(line).map_err(refusal)?.run(console)
}

/// Prints a command's help, and then what to do in place of a double click.
pub(crate) fn explain<C: Command>(advice: &str) -> Result<()> {
    console::print(|out| writeln!(out, "{}\n{advice}", C::command().render_help()))
}

/// Waits for a line, and gives it in lower case.
pub(crate) fn ask(question: &str, console: &Console) -> String {
    console.say(question);
    io::stdin().lines().next().and_then(Result::ok).unwrap_or_default().trim().to_lowercase()
}

/// The folder that the program lies in. Explorer does not always start it there.
#[cfg(feature = "games")]
pub(crate) fn home() -> Result<PathBuf> {
    let mut path = std::env::current_exe()?;
    path.pop();
    Ok(path)
}
