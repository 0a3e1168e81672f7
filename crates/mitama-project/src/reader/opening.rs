//! Finds the game among a player's files, and lays its translation over it.

use super::patching::{Translated, absent_lenders, apply, find_package};
use super::{Patched, pairing};
use crate::game::{Game, Location};
use crate::{Error, Options};
use mitama_cp932::Scheme;
use mitama_files::{File, Source, extension, is_litter};
use mitama_l10n::TextBox;
use mitama_patch::{Installed, ORIGINALS, Package};
use mitama_vm::{Op, TextOp};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

const WHAT_TO_GIVE: &str =
    "Choose the folder that has `text.arc`, for Mitama, or `Scenario.dat`, for Tropical Kiss.";

pub(crate) struct Opened {
    pub game: Arc<Game>,
    pub patched: Option<Patched>,
    pub notes: Vec<String>,
}

pub(crate) fn open(files: &[File], patch: Option<&File>) -> Result<Opened, Error> {
    let mut notes = Vec::new();
    let Folder { as_it_is, original, is_patched, installed } = Folder::among(files, &mut notes)?;
    let applied = find_package(patch, &as_it_is, &mut notes).and_then(|package| {
        notes.extend(absent_lenders(&package, &original));
        let what = if package.about().is_mod { "mod" } else { "translation" };
        let left_out = |error| notes.push(format!("The {what}'s zip is left out, since {error}."));
        apply(package, &original).map_err(left_out).ok()
    });
    if patch.is_some() && applied.is_none() && is_patched {
        notes.push("The translation that is installed in this folder is shown instead.".into());
    }
    let in_folder =
        || Translated { source: Source::files(as_it_is), edits: Vec::new(), package: None };
    let mut opened = match applied.or_else(|| is_patched.then(in_folder)) {
        Some(translated) => {
            let patch = translated.package.as_ref().map_or(installed, Package::as_installed);
            lay_over(original, translated, patch, notes)?
        }
        None => Opened { game: open_game(original)?.into(), patched: None, notes },
    };
    opened.note_what_is_lacking()?;
    Ok(opened)
}

pub(crate) fn open_original(files: &[File]) -> Result<Arc<Game>, Error> {
    open_game(Folder::among(files, &mut Vec::new())?.original).map(Arc::new)
}

/// A game's folder, and the same before any patch was applied to it.
struct Folder {
    as_it_is: Vec<File>,
    original: Source,
    is_patched: bool,
    installed: Installed,
}

impl Folder {
    fn among(files: &[File], notes: &mut Vec<String>) -> Result<Self, Error> {
        let folder = game_folder(files)?;
        let as_it_is = without_damaged_table(files_in(files, folder), notes);
        let originals = files_in(files, &folder.join(ORIGINALS));
        let listed = |files: &[File]| Source::files(files.to_vec()).list().unwrap_or_default();
        let installed = mitama_patch::installed(&listed(&as_it_is), &listed(&originals));
        Ok(Self {
            installed: installed.unwrap_or_default(),
            is_patched: originals.iter().any(|file| extension(file.path()) != "json"),
            original: Source::files(originals).over(Source::files(as_it_is.clone())),
            as_it_is,
        })
    }
}

/// The topmost folder that has a game.
fn game_folder(files: &[File]) -> Result<&Path, Error> {
    let topmost = |is_sign: &dyn Fn(&File) -> bool| {
        let signs = files.iter().filter(|file| is_sign(file));
        let folders = BTreeSet::from_iter(signs.filter_map(|file| file.path().parent()));
        let depth = folders.iter().map(|folder| folder.iter().count()).min();
        Vec::from_iter(folders.into_iter().filter(|folder| Some(folder.iter().count()) == depth))
    };
    let is_named = |file: &File, names: &[&str]| names.contains(&&*file.name().to_lowercase());
    let mut folders = topmost(&|file| is_named(file, &["text.arc", "scenario.dat", "mitama.ini"]));
    if folders.is_empty() {
        folders = topmost(&|file| is_named(file, &["yr1_00.txt", "os1_00.txt"]));
    }
    match folders[..] {
        [folder] => Ok(folder),
        [] => Err(Error::NoGame(format!("There is no game here. {WHAT_TO_GIVE}"))),
        [first, second, ..] => Err(Error::NoGame(format!(
            "There are several games here, such as `{}` and `{}`. Choose the folder of just one.",
            first.display(),
            second.display()
        ))),
    }
}

fn files_in(files: &[File], folder: &Path) -> Vec<File> {
    let is_inside = |file: &&File| file.path().parent() == Some(folder) && !is_litter(file.path());
    files.iter().filter(is_inside).cloned().collect()
}

fn without_damaged_table(files: Vec<File>, notes: &mut Vec<String>) -> Vec<File> {
    let is_table = |file: &File| {
        let mut names = [Scheme::Substitute, Scheme::Tunnel].map(Scheme::file_name).into_iter();
        names.any(|name| file.name().eq_ignore_ascii_case(name))
    };
    let (tables, others): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_table);
    match mitama_game::Game::from_source(Source::files(tables), None) {
        Err(error @ mitama_game::Error::Characters { .. }) => {
            notes.push(format!("Some letters may be wrong. {error}."));
            others
        }
        _ => files,
    }
}

fn lay_over(
    original: Source,
    translated: Translated,
    Installed { about, fingerprint, .. }: Installed,
    mut notes: Vec<String>,
) -> Result<Opened, Error> {
    let Translated { source, edits, package } = translated;
    // Only its program is kept, so that the scripts of two games are never in memory at once.
    let (program, assets) = {
        let (files, _) = mitama_game::Game::salvage_from(source.clone(), None)?;
        (files.program(), files.assets(&edits)?)
    };
    drop(edits);
    let captions = package.as_ref().map(Package::captions).cloned().unwrap_or_default();
    let untranslated = match about.is_mod {
        true => package.as_ref().and_then(Package::untranslated).and_then(|package| {
            apply(package.clone(), &original).ok().map(|untranslated| untranslated.source)
        }),
        false => Some(original),
    };
    let open = |source| {
        open_game(source).map(|mut game| {
            game.is_marked_by_text = about.is_mod;
            Arc::new(game)
        })
    };
    let paired = untranslated.and_then(|source| open(source).ok()).and_then(|game| {
        let words = pairing::words(&game, &program, &captions)?;
        Some((game, words))
    });
    let has_original = paired.is_some();
    if about.is_mod {
        notes.push("This mod changes the story, so it has saves of its own.".into());
    } else if !has_original {
        let remedy =
            if package.is_none() { " Adding the translation's zip may cure that." } else { "" };
        notes.push(format!(
            "The original cannot be shown beside this translation, since their pages do not match one \
             by one. It has saves of its own.{remedy}"
        ));
    }
    let (game, words) = match paired {
        Some(paired) => paired,
        None => {
            let game = open(source)?;
            let names = pairing::names(&game, &captions);
            (game, names)
        }
    };
    let pages = program.ops().iter().filter_map(|op| match op {
        Op::Say { text, .. } | Op::Text(TextOp::Append(text)) => Some(text.as_str()),
        _ => None,
    });
    let patched = Patched {
        words,
        assets,
        has_original,
        text_box: TextBox::around(pages),
        release: fingerprint,
        about,
    };
    Ok(Opened { game, patched: Some(patched), notes })
}

fn open_game(source: Source) -> Result<Game, Error> {
    let options = Options { salvage: true, ..Options::default() };
    let game = Game::open(Location::Source(source), options).map_err(|error| match error {
        Error::Game(mitama_game::Error::NoGame { .. }) => {
            Error::NoGame(format!("This game has no scripts. {WHAT_TO_GIVE}"))
        }
        other => other,
    })?;
    if let Some(damage) = game.damage.first().filter(|_| game.program().scripts().is_empty()) {
        return Err(Error::NoGame(format!(
            "The game's text is damaged, so copy it from the disc again. {damage}."
        )));
    }
    Ok(game)
}

impl Opened {
    fn note_what_is_lacking(&mut self) -> Result<(), Error> {
        let Self { game, patched, notes } = self;
        let assets =
            patched.as_ref().map_or_else(|| game.assets(), |patched| Ok(&patched.assets))?;
        let damage = game.damage.iter().chain(assets.damaged());
        notes.extend(
            damage.map(|error| format!("A file is damaged, and play goes on without it. {error}.")),
        );
        let used = game.program().ops().iter().filter_map(Op::asset).map(|(kind, _)| kind);
        let seen_or_heard = used.filter(|&kind| kind != mitama_vm::AssetKind::Party);
        for kind in BTreeSet::from_iter(seen_or_heard) {
            notes.extend(assets.absent_archives(kind).map(|archives| {
                format!("There is no usable `{}`, so play goes on without any {kind}.", archives[0])
            }));
        }
        Ok(())
    }
}
