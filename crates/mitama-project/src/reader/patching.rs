//! Finds a player's patch, and applies it in memory.

use mitama_arc::{Archive, Name, Payload, Writer};
use mitama_files::{File, Source, extension};
use mitama_pack::Edits;
use mitama_patch::{Change, EXTENSION, Package};
use std::io::Cursor;

/// The files of a translated game, and what a patch changes in its archives of pictures and sounds.
pub(super) struct Translated {
    pub source: Source,
    pub edits: Vec<(File, Edits)>,
    pub package: Option<Package>,
}

/// A player unzips a patch into the game's folder, or picks its zip together with the game's files.
pub(super) fn find_package(
    given: Option<&File>,
    folder: &[File],
    notes: &mut Vec<String>,
) -> Option<Package> {
    let ending_in = |wanted| folder.iter().filter(move |file| extension(file.path()) == wanted);
    let mut read = |file: &File| {
        let unread = |error| notes.push(format!("`{}` is left out, since {error}.", file.name()));
        Package::read(file).map_err(unread).ok()
    };
    if let Some(file) = given {
        return read(file);
    }
    let mut found =
        Vec::from_iter(ending_in(EXTENSION).chain(ending_in("zip")).filter_map(&mut read));
    found.sort_by_cached_key(Package::fingerprint);
    found.dedup_by_key(|package| package.fingerprint());
    if found.len() > 1 {
        notes.push(
            "This folder has several translations. Choose the zip of the one you want.".into(),
        );
        return None;
    }
    found.pop()
}

/// A note for each file that the patch copies from, and that the game lacks.
pub(super) fn absent_lenders(package: &Package, original: &Source) -> Vec<String> {
    let listing = original.list().unwrap_or_default();
    let absent = package.lenders().into_iter().filter(|name| listing.get(name).is_none());
    absent
        .map(|name| format!("Some of the zip's changes are left out, since they need `{name}`."))
        .collect()
}

/// An archive of pictures or sounds may be absent, as long as the patch fits some other file.
pub(super) fn apply(package: Package, original: &Source) -> Result<Translated, String> {
    let listing = original.list().map_err(|error| error.to_string())?;
    let (mut files, mut edits, mut absent) = (Vec::new(), Vec::new(), None);
    for outcome in package.changes_to(&listing) {
        match outcome {
            Ok((file, Change::Edits(text))) if file.name().eq_ignore_ascii_case("text.arc") => {
                let bytes = with_edits(&file, text).map_err(|error| error.to_string())?;
                files.push(File::in_memory(file.path(), bytes));
            }
            Ok((file, Change::Edits(assets))) => edits.push((file, assets)),
            Ok((file, Change::Bytes(bytes) | Change::New(bytes))) => {
                files.push(File::in_memory(file.path(), bytes))
            }
            Ok((file, _)) => return Err(format!("its change to `{}` is unknown", file.name())),
            Err(mitama_patch::Error::Missing { name, .. }) => absent = absent.or(Some(name)),
            Err(mitama_patch::Error::OtherEdition { path }) => {
                return Err(format!(
                    "it was made for another `{}`. This is another edition of the game, or that file \
                     is damaged or already patched",
                    path.display()
                ));
            }
            Err(error) => return Err(error.to_string()),
        }
    }
    if let Some(name) = absent.filter(|_| files.is_empty()) {
        return Err(format!("it is for a game that has `{name}`, which this one lacks"));
    }
    if let Some((scheme, table)) = package.table() {
        let bytes = table.to_file(scheme, None).map_err(|error| error.to_string())?;
        files.push(File::in_memory(scheme.file_name(), bytes));
    }
    Ok(Translated {
        source: Source::files(files).over(original.clone()),
        edits,
        package: Some(package),
    })
}

/// The archive is read once and dropped, so its new entries are not compressed.
fn with_edits(file: &File, edits: Edits) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let base = Archive::open(file.open()?)?;
    let mut writer = Writer::over(&base, file.open()?, Cursor::new(Vec::new()), edits.added.len())?;
    for (index, bytes) in edits.replaced {
        writer.replace(index, &Payload::raw(bytes))?;
    }
    for (name, bytes) in edits.added {
        writer.add(Name::new(&name)?, &Payload::raw(bytes))?;
    }
    Ok(writer.finish()?.into_inner())
}
