//! `--globals`: the `g_` variables, to and from a `global.sav`.

use crate::files;
use crate::mitama::sav;
use anyhow::Result;
use mitama_vm::{Machine, Program};
use std::path::Path;
use tssystem::save::GlobalSave;

fn global_variables(program: &Program) -> impl Iterator<Item = (usize, &String)> {
    program.variables().iter().enumerate().filter(|&(variable, _)| program.is_global(variable))
}

pub(super) fn load(
    path: &Path,
    program: &Program,
    machine: &mut Machine<'_>,
) -> Result<GlobalSave> {
    let save = if path.exists() { sav::read(path)? } else { GlobalSave::default() };
    for (variable, name) in global_variables(program) {
        if let Some(value) = save.get(name) {
            machine.variables_mut()[variable] = value;
        }
    }
    Ok(save)
}

pub(super) fn store(
    path: &Path,
    old: GlobalSave,
    program: &Program,
    machine: &Machine<'_>,
) -> Result<()> {
    let mut save = old.clone();
    for (variable, name) in global_variables(program) {
        if machine.variables()[variable] != old.get(name).unwrap_or(0) {
            save.set(name, machine.variables()[variable])?;
        }
    }
    if save == old && path.exists() { Ok(()) } else { files::write(path, &save.to_bytes()) }
}
