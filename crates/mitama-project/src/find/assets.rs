use super::{Found, Hit, doubt};
use crate::{Error, Project};
use mitama_cp932::names;
use mitama_files::extension;
use mitama_pack::Archive;
use mitama_vm::{Effect, Op};
use std::collections::HashSet;
use std::path::Path;

/// What a picture, a sound, a film or a battle's party ends in.
const EXTENSIONS: [&str; 12] =
    ["bmp", "hse", "png", "jpg", "xa", "wav", "ogg", "mp3", "mpg", "wmv", "avi", "pty"];

impl Project {
    pub(super) fn find_asset(&self, name: &str) -> Result<Found, Error> {
        let (program, wanted) = (self.program(), key(name));
        let uses = || {
            let ops = program.ops().iter().enumerate();
            ops.flat_map(|(address, op)| named_by(op).map(move |name| (address, name)))
        };
        let hit = |(address, name)| {
            let place = program.place(address);
            Hit::new(Some((place.script, place.line)), "asset", name)
        };
        let mut hits = Vec::from_iter(uses().filter(|(_, name)| key(name) == wanted).map(hit));
        hits.dedup_by(|a, b| (&a.script, a.line) == (&b.script, b.line));
        if !hits.is_empty() {
            return Ok(Found { hits, ..Found::default() });
        }
        let (files, damaged) = self.asset_files()?;
        let known = uses().map(|(_, name)| name).chain(files.iter().map(|file| stem(file)));
        let doubt = match files.iter().find(|file| key(file) == wanted) {
            Some(file) => format!("`{file}` is there, but no script names it"),
            None => doubt("asset", stem(name), known),
        };
        Ok(Found { hits, doubts: vec![doubt], damaged })
    }

    pub(super) fn find_unused_assets(&self) -> Result<Found, Error> {
        let used: HashSet<String> =
            self.program().ops().iter().flat_map(named_by).map(key).collect();
        let (files, damaged) = self.asset_files()?;
        let unused = files.into_iter().filter(|file| !used.contains(&key(file)));
        let hit =
            |file: String| Hit { file: Some(file.clone()), ..Hit::new(None, "asset", stem(&file)) };
        Ok(Found { hits: unused.map(hit).collect(), damaged, ..Found::default() })
    }

    /// The path of every asset, loose or in an archive, and why some archives cannot be read.
    fn asset_files(&self) -> Result<(Vec<String>, Vec<String>), Error> {
        let (mut files, mut damaged) = (Vec::new(), Vec::new());
        for file in self.game.source().list()?.iter() {
            if !matches!(extension(file.path()).as_str(), "arc" | "pak") {
                files.push(file.name().into_owned());
                continue;
            }
            match Archive::open(file.clone()) {
                Ok(archive) => {
                    let entries = archive.select(&[]).list().entries.into_iter();
                    files.extend(entries.map(|entry| format!("{}/{}", file.name(), entry.name)));
                }
                Err(error) => damaged.push(error.to_string()),
            }
        }
        files.retain(|file| EXTENSIONS.contains(&extension(Path::new(file)).as_str()));
        Ok((files, damaged))
    }
}

/// The assets that an op names. Where the form of its argument is unknown, any word may be one.
fn named_by(op: &Op) -> impl Iterator<Item = &str> {
    let (plain, unknown): ([Option<&String>; 2], &[String]) = match op {
        Op::Battle { background, party, .. } => ([Some(background), Some(party)], &[]),
        Op::Effect(Effect::Music { track }) => ([track.as_ref(), None], &[]),
        Op::Effect(
            Effect::Image { name, .. }
            | Effect::Erase { name, .. }
            | Effect::Sound { name, .. }
            | Effect::Voice { name, .. }
            | Effect::Video { name },
        ) => ([Some(name), None], &[]),
        Op::Effect(Effect::Character { argument, .. }) => {
            ([None; 2], std::slice::from_ref(argument))
        }
        Op::Effect(Effect::Raw { arguments, .. }) => ([None; 2], arguments),
        _ => ([None; 2], &[]),
    };
    let words = unknown.iter().flat_map(|argument| argument.split([' ', ',', ';', '"']));
    plain.into_iter().flatten().map(String::as_str).chain(words).filter(|name| !name.is_empty())
}

/// A name without its folders, and without an extension that assets have.
fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let is_known =
        |(_, end): &(&str, &str)| EXTENSIONS.iter().any(|one| one.eq_ignore_ascii_case(end));
    name.rsplit_once('.').filter(is_known).map_or(name, |(stem, _)| stem)
}

fn key(path: &str) -> String {
    names::key(stem(path))
}
