//! Turns settings into a style, by measuring the game and counting its characters.

use super::Size;
use crate::Project;
use mitama_cp932::{Census, NoRoom, Scheme};
use mitama_game::Content;
use mitama_l10n::{Problem, Style, TextBox};
use mitama_script::Encoding;
use std::num::NonZeroUsize;
use unicode_normalization::UnicodeNormalization;

/// A style, and how it came about.
#[derive(Clone, Debug)]
pub(crate) struct Styled {
    pub style: Style,
    pub measured: TextBox,
    /// The scheme in force, and the characters that its table was made for.
    pub census: Option<(Scheme, Census)>,
    pub notes: Vec<String>,
    pub problems: Vec<Problem>,
}

impl Project {
    pub(crate) fn styled(&self) -> &Styled {
        self.styled.get_or_init(|| self.make_style())
    }

    pub(super) fn make_style(&self) -> Styled {
        let (settings, measured) = (&self.settings, self.translation().catalog().measure());
        let mut notes = Vec::new();
        let mut size = |name: &str, unit: &str, size: Option<Size>, auto: NonZeroUsize| match size?
        {
            Size::Fixed(number) => Some(number),
            Size::Auto => {
                let (pages, s) = (measured.pages, if auto.get() == 1 { "" } else { "s" });
                notes.push(format!(
                    "`{name}` is auto, and chose {auto} {unit}{s} from the game's {pages} pages"
                ));
                Some(auto)
            }
        };
        let mut style = self.mapping.clone();
        style.wrap = size("wrap", "cell", settings.wrap, measured.cells);
        style.lines = size("lines", "line", settings.lines, measured.lines);
        style.full_width = settings.full_width.unwrap_or(false);
        style.keep_speakers = settings.keep_speakers.unwrap_or(false);

        let mut styled = Styled { style, measured, census: None, notes, problems: Vec::new() };
        match (settings.characters, self.options.encoding.filter(|&other| other != Encoding::CP932))
        {
            (None, _) => styled.style.characters = self.game.characters().clone(),
            (Some(_), Some(other)) => {
                let message = format!(
                    "a character table serves only CP932, and the scripts are read as {other}"
                );
                styled.problems.push(Problem::error("wrong-encoding", "`characters`", message));
            }
            (Some(scheme), None) => {
                let mut census = self.census_of_game();
                self.translation().take_census(&styled.style, &mut census);
                styled.census = Some((scheme, census));
                let outcome = styled.make_table(self);
                styled.problems.extend(
                    outcome
                        .err()
                        .map(|error| Problem::error("no-room", "`characters`", error.to_string())),
                );
            }
        }
        styled
    }

    fn census_of_game(&self) -> Census {
        let mut census = Census::default();
        match self.game.content() {
            Content::Scripts(files) => {
                files.iter().for_each(|file| census.add_game(file.script.as_bytes()))
            }
            Content::Scenario(scenario, _) => {
                scenario
                    .instructions()
                    .for_each(|instruction| census.add_game(instruction.argument));
            }
        }
        self.battle_files().iter().for_each(|file| census.add_game(&file.bytes));
        census
    }
}

impl Styled {
    /// The style with stand-ins for `text` too, if it lacks any and there is room for them.
    pub fn grown_for(&self, text: &str, project: &Project) -> Option<Self> {
        if self.census.is_none() || self.style.characters.encode(text).is_ok() {
            return None;
        }
        let mut grown = self.clone();
        let letters = text.nfc().map(mitama_cp932::twin);
        grown.census.as_mut()?.1.add_translation(letters);
        grown.make_table(project).ok().map(|()| grown)
    }

    fn make_table(&mut self, project: &Project) -> Result<(), NoRoom> {
        if let Some((scheme, census)) = &self.census {
            self.style.characters =
                census.table(*scheme, project.game.characters(), !self.style.full_width)?;
        }
        Ok(())
    }
}
