//! Ciel's ARCANA: scripts of text, loose or in `text.arc`.

mod assumptions;
mod modding;
mod private;
mod vocabulary;

use super::Engine;
use crate::Error;
use crate::survey::Survey;
use crate::survey::files::Oddities;
use mitama_cp932::Census;
use mitama_cp932::names::key;
use mitama_files::File;
use mitama_game::{Origin, Role, ScriptFile};
use mitama_l10n::{Catalog, Problem, Style, Translation};
use mitama_script::{Code, Encoding, Script, Token};
use mitama_vm::Program;
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug)]
pub(super) struct Mitama {
    scripts: Arc<[ScriptFile]>,
    is_demo: bool,
}

impl Mitama {
    pub fn new(scripts: Arc<[ScriptFile]>, files: &mitama_game::Game) -> Self {
        Self { scripts, is_demo: files.demo_script().is_some() }
    }
}

impl Engine for Mitama {
    fn title(&self) -> &'static str {
        "Mitama"
    }

    fn catalog(&self) -> Catalog {
        Catalog::of_scripts(self.scripts.iter().map(|file| (file.name.as_str(), &file.script)))
    }

    fn loose_files(&self) -> Vec<PathBuf> {
        self.loose_scripts().into_iter().map(|(_, path, _)| path.into()).collect()
    }

    fn loose_scripts(&self) -> Vec<(&str, &Path, &Role)> {
        let loose = self.scripts.iter().filter_map(|file| match &file.origin {
            Origin::Loose(path) => Some((file.name.as_str(), path.as_path(), &file.role)),
            Origin::Archived { .. } | Origin::Added(_) => None,
        });
        loose.collect()
    }

    fn lines(&self, script: usize) -> Vec<String> {
        self.scripts[script].script.text().lines().map(Into::into).collect()
    }

    fn take_census(&self, census: &mut Census) {
        self.scripts.iter().for_each(|file| census.add_game(file.script.as_bytes()));
    }

    fn write_in(
        &self,
        translation: &Translation,
        style: &Style,
        problems: &mut Vec<Problem>,
    ) -> Vec<(Origin, Vec<u8>)> {
        let patch = |file: &ScriptFile| {
            let patched = translation.patch_script(&file.name, &file.script, style);
            let mut homes = vec![file.origin.clone()];
            if let Role::Extracted(entry) = &file.role {
                homes.push(entry.clone());
            }
            let with_bytes = |home| Some((home, patched.result.as_ref()?.as_bytes().to_vec()));
            (Vec::from_iter(homes.into_iter().filter_map(with_bytes)), patched.problems)
        };
        let (files, found): (Vec<_>, Vec<_>) = self.scripts.par_iter().map(patch).unzip();
        problems.extend(found.into_iter().flatten());
        files.into_iter().flatten().collect()
    }

    fn modded(
        &self,
        game: &mitama_game::Game,
        files: &[File],
        encoding: Encoding,
    ) -> Result<Option<mitama_game::Game>, Error> {
        let scripts = modding::changed_scripts(&self.scripts, files, encoding, game)?;
        Ok((!scripts.is_empty()).then(|| game.with_scripts(scripts)).transpose()?)
    }

    fn unread<'f>(&self, files: &'f [File]) -> Vec<&'f File> {
        let names = HashSet::<_>::from_iter(self.scripts.iter().map(|file| key(&file.name)));
        files.iter().filter(|file| !names.contains(&key(&modding::stem(file)))).collect()
    }

    fn round_trips(&self) -> Vec<(&str, bool)> {
        self.scripts.iter().map(|file| (file.name.as_str(), round_trips(&file.script))).collect()
    }

    fn describe(&self, program: &Program, oddities: &Oddities, survey: &mut Survey) {
        survey.engine = "mitama";
        (survey.commands, survey.tokens) = vocabulary::of_scripts(&self.scripts);
        survey.assumptions =
            assumptions::of_scripts(program, &self.scripts, self.is_demo, oddities);
    }

    fn problems(&self) -> Vec<Problem> {
        let first_sign = |file: &ScriptFile| {
            let found = file.script.diagnostics().iter().find(|diagnostic| {
                matches!(diagnostic.code, Code::InvalidBytes | Code::LineEnds)
            })?;
            let place = format!("{}:{}", file.name, found.line);
            Some(found.placed(place))
        };
        self.scripts.iter().filter_map(first_sign).collect()
    }

    /// A loose script with a byte-order mark is somebody's source. In an archive, it is for the game.
    fn unreadable_scripts(&self) -> Vec<(usize, String)> {
        let cause = |(index, ScriptFile { origin, script, .. }): (usize, &ScriptFile)| {
            let has_mark = encoding_rs::Encoding::for_bom(script.as_bytes()).is_some();
            (has_mark && matches!(origin, Origin::Archived { .. })).then(|| {
                let (real, read) = (script.encoding(), Encoding::CP932);
                (index, format!("this script is {real}, but the game reads its archive as {read}"))
            })
        };
        self.scripts.iter().enumerate().filter_map(cause).collect()
    }

    fn lead(&self, opening: &str) -> Option<&'static str> {
        match opening {
            "yr1_00" => Some("八尋"),
            "os1_00" => Some("朧"),
            _ => None,
        }
    }

    fn is_replay(&self, script: &str) -> bool {
        script.starts_with('e')
    }

    /// `CG01_2` is a variant of `CG01`, and `CG01s` is only its thumbnail.
    fn gallery_name<'n>(&self, picture: &'n str) -> Option<&'n str> {
        let is_shown =
            picture.get(..2)?.eq_ignore_ascii_case("cg") && !picture.ends_with(['s', 'S']);
        let variant = picture.rsplit_once('_').filter(|(name, _)| name.len() > 2);
        is_shown.then(|| variant.map_or(picture, |(name, _)| name))
    }

    fn syntax(&self, script: usize) -> Option<&Script> {
        Some(&self.scripts[script].script)
    }
}

/// Its tokens must follow one another to its very end, and hold no byte that its encoding lacks.
fn round_trips(script: &Script) -> bool {
    let follow = |end, token: Token| (token.span.start == end).then_some(token.span.end);
    script.tokens().into_iter().try_fold(0, follow) == Some(script.text().len() as u32)
        && !script.text().contains(char::REPLACEMENT_CHARACTER)
}
