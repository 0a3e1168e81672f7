//! Folders as players have them.

use crate::{Folder, after, files, pages, reader, release, scenario, script, scripts};
use mitama_pack::{Archive, Edits};
use mitama_patch::{Change, Package};
use mitama_project::{File, Project, Slices};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

fn folder_at(path: &str) -> Folder {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path);
    let listing = mitama_files::Source::folder(folder).list().unwrap();
    listing.iter().map(|file| (file.name().into(), file.read().unwrap())).collect()
}

fn sample() -> Folder {
    folder_at("docs/sample/game")
}

fn inside(parent: &str, folder: Folder) -> Folder {
    folder.into_iter().map(|(name, bytes)| (format!("{parent}/{name}"), bytes)).collect()
}

fn first_page(folder: &Folder, patch: Option<&File>) -> (String, String) {
    let (project, notes) = Project::open_to_read(&files(folder), patch).unwrap();
    (pages(&project, &after(&project, &[])).remove(0), notes.join("\n"))
}

fn refusal(folder: &Folder) -> String {
    Project::open_to_read(&files(folder), None).unwrap_err().to_string()
}

fn with(mut folder: Folder, name: &str, bytes: &[u8]) -> Folder {
    folder.retain(|(other, _)| other != name);
    folder.push((name.into(), bytes.into()));
    folder
}

fn saying(words: &str) -> File {
    release(&sample(), "", |source| source.starts_with("日が").then(|| words.into())).zip
}

#[test]
fn the_game_is_found_below_what_was_chosen_in_any_letter_case() {
    let shouted = sample().into_iter().map(|(name, bytes)| (name.to_uppercase(), bytes)).collect();
    let folder = with(inside("Games/御魂", shouted), "Games/readme.txt", b"Hello.");
    assert_eq!(first_page(&folder, Some(&saying("Dusk"))), ("Dusk".into(), String::new()));
}

#[test]
fn a_folder_with_no_game_or_several_is_refused_with_advice() {
    assert!(
        refusal(&with(vec![], "Documents/notes.txt", b"Hello."))
            .starts_with("There is no game here.")
    );
    let both = [inside("all/a", sample()), inside("all/b", sample())].concat();
    assert!(refusal(&both).contains("`all/a` and `all/b`"));
    for name in ["text.arc", "Scenario.dat"] {
        assert!(
            refusal(&with(vec![], name, b"nonsense")).starts_with("The game's text is damaged")
        );
    }
}

#[test]
fn a_patch_in_the_folder_is_used_unless_another_is_given_or_they_differ() {
    let folder = with(sample(), "en.zip", &saying("Dusk").read().unwrap());
    assert_eq!(first_page(&folder, None).0, "Dusk");
    assert_eq!(first_page(&folder, Some(&saying("Sunset"))).0, "Sunset");
    let (page, notes) =
        first_page(&with(folder, "other.zip", &saying("Sunset").read().unwrap()), None);
    assert!(page.starts_with("日が") && notes.contains("several translations"), "{notes}");
}

#[test]
fn a_newer_patch_applies_to_the_originals_of_a_patched_folder() {
    let installed =
        release(&sample(), "", |source| source.starts_with("日が").then(|| "Old".into())).patched;
    let folder = [installed, inside("mitama-originals", sample())].concat();
    assert_eq!(first_page(&folder, None).0, "Old");
    assert_eq!(first_page(&folder, Some(&saying("New"))).0, "New");
    let (page, notes) = first_page(&folder, Some(&File::in_memory("bad.zip", &b"nonsense"[..])));
    assert!(page == "Old" && notes.contains("installed in this folder is shown"), "{notes}");
}

#[test]
fn what_can_still_be_played_is_played_and_the_rest_is_named() {
    let other_game = release(&scenario(r#"scene "a";text "一""#), "", |_| Some("One".into())).zip;
    let other_edition = Archive::open(files(&sample()).pop().unwrap()).unwrap();
    let mut edits = Edits::default();
    edits.added.push(("extra.txt".into(), script("一")));
    let other_edition = with(sample(), "text.arc", &other_edition.repack(&edits).unwrap());
    let cut_short = File::in_memory("cut.zip", &saying("Dusk").read().unwrap()[..200]);
    for (folder, patch, note) in [
        (sample(), Some(other_game), "for a game that has `Scenario.dat`"),
        (other_edition, Some(saying("Dusk")), "another edition"),
        (sample(), Some(cut_short), "`cut.zip` is left out"),
        (with(sample(), "bgm.arc", b"nonsense"), None, "bgm.arc"),
        (with(sample(), "uif_config.json", b"{"), None, "Some letters may be wrong"),
        (
            sample().into_iter().filter(|(name, _)| name != "mitama.arc").collect(),
            None,
            "`mitama.arc`",
        ),
    ] {
        let (page, notes) = first_page(&folder, patch.as_ref());
        assert!(page.starts_with("日が") && notes.contains(note), "{page}: {notes}");
    }
}

#[test]
fn the_patches_and_patched_games_of_the_last_release_are_read() {
    let released = |path: &str| folder_at(&format!("crates/mitama-cli/tests/released/{path}"));
    for name in ["game", "tropical"] {
        let zip =
            files(&released("team")).into_iter().find(|file| file.name() == format!("{name}.zip"));
        let kept =
            inside("mitama-originals", released(&format!("installed/{name}/mitama-originals")));
        let installed = released(&format!("installed/{name}"));
        let wanted = first_page(&installed, None).0;
        assert_ne!(wanted, first_page(&released(name), None).0);
        assert_eq!(first_page(&released(name), zip.as_ref()).0, wanted);
        assert_eq!(first_page(&[installed, kept].concat(), None).0, wanted);
    }
}

#[derive(Debug)]
struct Counted(Vec<u8>, Arc<AtomicU64>);

impl Slices for Counted {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
        self.1.fetch_add(buffer.len() as u64, Ordering::Relaxed);
        buffer.copy_from_slice(&self.0[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

#[test]
fn of_a_large_archive_only_the_entries_that_are_needed_are_read() {
    let (_, mut large) = sample().into_iter().find(|(name, _)| name == "se.arc").unwrap();
    large.resize(20 << 20, 0);
    let mut edits = Edits::default();
    edits.replaced.insert(0, b"RIFF edited".into());
    let mut package = Package::default();
    package.add(&File::in_memory("se.arc", large.clone()), &Change::Edits(edits)).unwrap();
    let game = scripts(&[("yr1_00", "一")]);
    package.add(&files(&game)[0], &Change::Bytes(script("One"))).unwrap();
    let zip = File::in_memory("en.zip", package.to_zip(None).unwrap());

    let read = Arc::new(AtomicU64::new(0));
    let all = [files(&game), vec![File::in_slices("se.arc", Counted(large.clone(), read.clone()))]]
        .concat();
    let (project, _) = Project::open_to_read(&all, Some(&zip)).unwrap();
    assert_eq!(project.media("se.arc/SE001.xa").unwrap().bytes, b"RIFF edited");
    assert!(read.load(Ordering::Relaxed) < 100_000, "{read:?}");
    assert_eq!(pages(&reader(&game, Some(&zip)), &project.opening().unwrap()), ["One"]);

    let mut other_sound = Edits::default();
    other_sound.replaced.insert(0, b"RIFF of another edition".into());
    large = Archive::open(File::in_memory("se.arc", large)).unwrap().repack(&other_sound).unwrap();
    large.resize(20 << 20, 0);
    let (page, notes) = first_page(&with(game, "se.arc", &large), Some(&zip));
    assert!(page == "一" && notes.contains("another `se.arc`"), "{page}: {notes}");
}

#[test]
fn an_absent_archive_that_the_patch_copies_from_is_named() {
    let (_, sounds) = sample().into_iter().find(|(name, _)| name == "se.arc").unwrap();
    let mut edits = Edits::default();
    let lender = File::in_memory("bgm.arc", sounds.clone());
    edits.added.push(("NEW.xa".into(), Archive::open(lender.clone()).unwrap().read(0).unwrap()));
    let (_, pictures) = sample().into_iter().find(|(name, _)| name == "mitama.arc").unwrap();
    let game = with(scripts(&[("yr1_00", "一")]), "se.arc", &pictures);
    let (own, change) = (File::in_memory("se.arc", pictures), Change::Edits(edits));
    let mut package = Package::default();
    package
        .add_all([(&own, &change)], &mitama_files::Source::files([lender]).list().unwrap())
        .unwrap();
    package
        .add(&File::in_memory("yr1_00.txt", script("一")), &Change::Bytes(script("One")))
        .unwrap();
    let zip = File::in_memory("en.zip", package.to_zip(None).unwrap());

    let (page, notes) = first_page(&game, Some(&zip));
    assert!(page == "One" && notes.contains("they need `bgm.arc`"), "{page}: {notes}");
    let (project, _) =
        Project::open_to_read(&files(&with(game, "bgm.arc", &sounds)), Some(&zip)).unwrap();
    assert!(project.media("se.arc/NEW.xa").is_ok());
}
