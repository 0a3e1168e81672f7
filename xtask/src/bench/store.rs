//! The jobs on a whole translation, beside another release's and beside `msgmerge`.

use super::{Cost, cost, times};
use crate::commands::{Arguments, Commands};
use crate::conformance::{latin, pseudo_translate};
use anyhow::{Result, ensure};
use std::fs;
use std::path::Path;
use std::process::Command;

pub(super) fn run(
    commands: &Commands,
    earlier: Option<&Commands>,
    scratch: &Path,
    game: &Path,
) -> Result<()> {
    let [ours, theirs, out] =
        ["store", "store-earlier", "store-out"].map(|name| scratch.join(name));
    translate(commands, game, &ours)?;
    earlier.map(|earlier| translate(earlier, game, &theirs)).transpose()?;
    let time = |commands: &Commands, arguments: Arguments<'_>| {
        cost(&mut commands.command("mitama", arguments), || drop(fs::remove_dir_all(&out)))
    };
    let zip = out.join("patch.zip");
    for format in ["json", "po", "xlsx"] {
        for job in ["export", "export --from", "status", "patch", "release", "find --translation"] {
            // Each release works on files that it wrote itself.
            let run = |commands, folder: &Path| {
                let work = folder.join(format);
                match job {
                    "export" => time(commands, &[&job, &game, &out, &"--format", &format]),
                    "export --from" => time(
                        commands,
                        &[&"export", &game, &out, &"--format", &format, &"--from", &work],
                    ),
                    "status" => time(commands, &[&job, &game, &work]),
                    "patch" => time(commands, &[&job, &game, &work, &"-o", &out]),
                    "release" => time(commands, &[&job, &game, &work, &"-o", &zip]),
                    _ => time(commands, &[&"find", &game, &"abc", &"--translation", &work]),
                }
            };
            let (name, now) = (format!("`mitama {job}`, {format}"), run(commands, &ours)?);
            match earlier {
                Some(earlier) => times(&name, now, "the earlier release", run(earlier, &theirs)?),
                None => println!("| {name} | {now} | | |"),
            }
        }
    }
    let merging =
        time(commands, &[&"export", &game, &out, &"--format=po", &"--from", &ours.join("po")])?;
    let gettext = msgmerge(commands, game, &ours, &out)?;
    println!(
        "| `mitama export --from`, po | {merging} | `msgmerge` on each file, two at a time: {:.2} s | {:.1}× the speed |",
        gettext.seconds,
        gettext.seconds / merging.seconds
    );
    Ok(())
}

/// Translates every line, in each format.
fn translate(commands: &Commands, game: &Path, folder: &Path) -> Result<()> {
    let typed = folder.join("typed");
    commands.run("mitama", &[&"export", &game, &typed, &"--format=json"])?;
    pseudo_translate(&typed, latin)?;
    for format in ["json", "po", "xlsx"] {
        commands.run(
            "mitama",
            &[&"export", &game, &folder.join(format), &"--format", &format, &"--from", &typed],
        )?;
    }
    Ok(())
}

fn msgmerge(commands: &Commands, game: &Path, folder: &Path, out: &Path) -> Result<Cost> {
    ensure!(Command::new("msgmerge").arg("--version").output().is_ok(), "gettext is needed");
    commands.run("mitama", &[&"export", &game, &folder.join("templates"), &"--format=po"])?;
    let mut each = Command::new("sh");
    each.args(["-c", r#"ls po | xargs -P 2 -I {} msgmerge --quiet po/{} templates/{} -o "$0"/{}"#]);
    cost(each.arg(out).current_dir(folder), || drop(fs::create_dir_all(out)))
}
