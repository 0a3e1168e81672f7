//! What a reader needs: a game with its patch, saves that outlast a release, and the solver's help.

mod around;
mod games;
mod mods;
mod opening;
mod saving;
mod text;

use mitama_project::{
    Beat, Bookmark, File, Format, Move, Options, Output, Project, Settings, Source,
};

/// Files in memory, by their paths.
type Folder = Vec<(String, Vec<u8>)>;

fn script(text: &str) -> Vec<u8> {
    mitama_project::Encoding::CP932.encode(&text.replace(';', "\r\n")).unwrap()
}

fn scripts(all: &[(&str, &str)]) -> Folder {
    all.iter().map(|(name, text)| (format!("{name}.txt"), script(text))).collect()
}

fn scenario(listing: &str) -> Folder {
    let scenario = tssystem::listing::assemble(&listing.replace(';', "\n"), &Default::default());
    vec![("Scenario.dat".into(), scenario.unwrap().to_bytes())]
}

fn files(folder: &Folder) -> Vec<File> {
    folder.iter().map(|(path, bytes)| File::in_memory(path, bytes.clone())).collect()
}

fn open(folder: &Folder) -> Project {
    Project::from_source(Source::memory(folder.clone()), Options::default()).unwrap()
}

struct Release {
    zip: File,
    /// The game's folder, with what `mitama patch` writes copied over it.
    patched: Folder,
    /// The game with the translation's own files.
    preview: Project,
}

/// `translate` gets each source and each speaker.
fn release(
    game: &Folder,
    toml: &str,
    mut translate: impl FnMut(&str) -> Option<String>,
) -> Release {
    let desk = tempfile::tempdir().unwrap();
    let (work, zip) = (desk.path().join("work"), desk.path().join("en.zip"));
    let mut project = open(game);
    project.export(Format::Json, &[]).unwrap().write(&work).unwrap();
    std::fs::write(work.join("mitama.toml"), toml).unwrap();
    project.read_translation(&Source::folder(&work), Settings::default()).unwrap();
    let rows = Vec::from_iter(project.entries());
    let mut speakers = Vec::from_iter(rows.iter().filter_map(|row| row.speaker.clone()));
    speakers.sort();
    speakers.dedup();
    let names = speakers.into_iter().map(|speaker| (format!("v1-speaker:{speaker}"), speaker));
    for (id, source) in rows.into_iter().map(|row| (row.id.to_string(), row.source)).chain(names) {
        project.set_entry(&id, translate(&source).as_deref()).unwrap();
    }
    let patch = project.patch().unwrap();
    project.write_release(&patch, &zip, &Output::without_backups()).unwrap();
    let written = Vec::from_iter(
        patch.files.into_iter().map(|(name, bytes)| (name.display().to_string(), bytes)),
    );
    let kept = game.iter().filter(|(name, _)| written.iter().all(|(other, _)| other != name));
    let patched = kept.cloned().chain(written.clone()).collect();
    Release {
        zip: File::in_memory("en.zip", std::fs::read(zip).unwrap()),
        patched,
        preview: project,
    }
}

/// Opens a game that has nothing wrong with it.
fn reader(folder: &Folder, patch: Option<&File>) -> Project {
    let (project, notes) = Project::open_to_read(&files(folder), patch).unwrap();
    assert!(notes.iter().all(|note| note.contains("no usable")), "{notes:?}");
    project
}

fn after(project: &Project, moves: &[Move]) -> Bookmark {
    moves.iter().fold(project.opening().unwrap(), |from, &step| project.after(&from, step).unwrap())
}

/// The translation's pages at a bookmark, or else the game's own.
fn pages(project: &Project, bookmark: &Bookmark) -> Vec<String> {
    match project.scene(bookmark).unwrap().beat {
        Beat::Page { text, .. } => text.pages.unwrap_or(vec![text.source]),
        other => panic!("{other:?}"),
    }
}
