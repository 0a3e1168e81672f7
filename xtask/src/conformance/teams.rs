//! Saved work in the hands of the real gettext and git.

use super::{Case, Check, same, tree};
use anyhow::{Context, Result, ensure};
use mitama_project::{Column, Format, Options, Project, Settings, Source};
use std::fs;
use std::path::Path;
use std::process::Command;

pub(super) const CHECKS: &[Check] = &[
    ("msgmerge keeps columns, a line's own name and a blank", columns_outlast_msgmerge),
    ("msgmerge moves no text to an equal line in silence", equal_lines_after_msgmerge),
    ("msgfmt accepts a save of a line that msgmerge made obsolete", obsolete_line),
    ("git merges two branches' histories", history_under_git),
];

/// `;` stands for a line end.
fn game(script: &str) -> Result<Project> {
    let files = Source::memory([("a.txt", format!("\u{FEFF}{}", script.replace(';', "\n")))]);
    Ok(Project::from_source(files, Options::default())?)
}

fn open(script: &str, folder: &Path) -> Result<Project> {
    let mut project = game(script)?;
    if !folder.exists() {
        project.export(Format::Po, &[])?.write(folder)?;
    }
    project.read_translation(&Source::folder(folder), Settings::default())?;
    Ok(project)
}

fn save(project: &mut Project, line: usize, column: Column, text: &str) -> Result<()> {
    let id = project.entries().nth(line).context("no such line")?.id;
    let base = project.line(&id).context("no such line")?.work;
    let mut mine = base.clone();
    mine[column] = Some(text.into());
    Ok(project.save_line(&id, &base, &mine).map(drop)?)
}

fn patched(project: &Project) -> Result<String> {
    let script = project.patch()?.files.into_values().next().context("no script")?;
    Ok(String::from_utf8(script)?
        .trim_start_matches('\u{FEFF}')
        .replace("\r\n", "\n")
        .replace('\n', ";"))
}

fn run(folder: &Path, line: &str) -> Result<()> {
    let mut words = line.split(' ');
    let output =
        Command::new(words.next().unwrap_or_default()).args(words).current_dir(folder).output();
    let output = output.with_context(|| format!("`{line}` cannot be run"))?;
    ensure!(
        output.status.success(),
        "{line}: {}",
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
    );
    Ok(())
}

fn msgmerge(folder: &Path, script: &str) -> Result<()> {
    let template = game(script)?.export(Format::Po, &[])?.files.remove(Path::new("a.po"));
    fs::write(folder.with_file_name("a.pot"), template.context("no template")?)?;
    run(folder, "msgmerge --quiet --no-fuzzy-matching a.po ../a.pot -o a.po")
}

fn columns_outlast_msgmerge(case: &Case<'_>) -> Result<()> {
    let (script, work) = ("澪「あ」;澪「い」", case.scratch("work"));
    let mut project = open(script, &work)?;
    save(&mut project, 0, Column::Tl, &"A long first draft, \"quoted\".\n".repeat(9))?;
    save(&mut project, 0, Column::Edit, "Final")?;
    save(&mut project, 0, Column::Name, "Girl")?;
    save(&mut project, 1, Column::Tl, "")?;
    let works = |project: &Project| {
        Vec::from_iter(project.entries().map(|entry| Some(project.line(&entry.id)?.work)))
    };
    msgmerge(&work, script)?;
    let merged = open(script, &work)?;
    same(works(&merged), works(&project))?;
    same(&*patched(&merged)?, "Girl「Final」;澪「」")
}

fn equal_lines_after_msgmerge(case: &Case<'_>) -> Result<()> {
    let (script, work) = ("はい;朝;はい", case.scratch("work"));
    let mut project = open("朝;はい", &work)?;
    save(&mut project, 0, Column::Tl, "Morning")?;
    save(&mut project, 1, Column::Tl, "Yes")?;
    msgmerge(&work, script)?;
    let merged = open(script, &work)?;
    ensure!(
        merged.status()?.findings.iter().any(|finding| finding.code == "equal-lines"),
        "it is not named"
    );
    same(&*patched(&merged)?, "はい;Morning;はい")
}

fn obsolete_line(case: &Case<'_>) -> Result<()> {
    let work = case.scratch("work");
    save(&mut open("朝;夜", &work)?, 1, Column::Tl, "Old")?;
    msgmerge(&work, "朝")?;
    let mut project = open("朝;夜", &work)?;
    save(&mut project, 1, Column::Tl, "New")?;
    run(&work, "msgfmt --check a.po -o ../a.mo")?;
    same(&*patched(&project)?, "朝;New")
}

/// One run of the toolkit stays open while the branches change under it.
fn history_under_git(case: &Case<'_>) -> Result<()> {
    let (script, work) = ("あ;い;う", case.scratch("work"));
    let mut project = open(script, &work)?;
    let git = |words: &str| {
        run(&work, &format!("git -c user.name=test -c user.email=test@invalid {words}"))
    };
    let commit = || git("add --all").and_then(|()| git("commit --message work"));
    git("init --initial-branch one")?;
    save(&mut project, 1, Column::Tl, "I")?;
    commit()?;
    git("branch two")?;
    save(&mut project, 0, Column::Tl, "A")?;
    commit()?;
    git("checkout two")?;
    save(&mut project, 2, Column::Tl, "U")?;
    commit()?;
    git("merge one --no-edit")?;
    same(tree(&work.join("mitama-history"))?.len(), 2)?;
    let merged = open(script, &work)?;
    same((&*patched(&merged)?, merged.missing()), ("A;I;U", &[]))
}
