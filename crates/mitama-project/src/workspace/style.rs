//! Turns settings into a style, by measuring the game and counting its characters.

use super::settings::{Settings, Size};
use crate::game::Game;
use mitama_cp932::{Census, NoRoom, Scheme};
use mitama_l10n::{Problem, Style, TextBox, Translation};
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

impl Styled {
    /// `mapping` is a style with nothing in it but the settings' map.
    pub fn new(
        game: &Game,
        settings: &Settings,
        mapping: &Style,
        translation: &Translation,
    ) -> Self {
        let measured = game.text_box();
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
        let mut style = mapping.clone();
        style.wrap = size("wrap", "cell", settings.wrap, measured.cells);
        style.lines = size("lines", "line", settings.lines, measured.lines);
        style.full_width = settings.full_width.unwrap_or(false);
        style.keep_speakers = settings.keep_speakers.unwrap_or(false);

        let mut styled = Self { style, measured, census: None, notes, problems: Vec::new() };
        match (settings.characters, game.options.encoding.filter(|&other| other != Encoding::CP932))
        {
            (None, _) => styled.style.characters = game.files.characters().clone(),
            (Some(_), Some(other)) => {
                let message = format!(
                    "a character table serves only CP932, and the scripts are read as {other}"
                );
                styled.problems.push(Problem::error("wrong-encoding", "`characters`", message));
            }
            (Some(scheme), None) => {
                let mut census = game.census().clone();
                translation.take_census(&styled.style, &mut census);
                styled.census = Some((scheme, census));
                let outcome = styled.make_table(game);
                styled.problems.extend(
                    outcome
                        .err()
                        .map(|error| Problem::error("no-room", "`characters`", error.to_string())),
                );
            }
        }
        styled
    }

    /// The style with stand-ins for `text` too, if it lacks any and there is room for them.
    pub fn grown_for(&self, text: &str, game: &Game) -> Option<Self> {
        if self.census.is_none() || self.style.characters.encode(text).is_ok() {
            return None;
        }
        let mut grown = self.clone();
        let letters = text.nfc().map(mitama_cp932::twin);
        grown.census.as_mut()?.1.add_translation(letters);
        grown.make_table(game).ok().map(|()| grown)
    }

    fn make_table(&mut self, game: &Game) -> Result<(), NoRoom> {
        if let Some((scheme, census)) = &self.census {
            self.style.characters =
                census.table(*scheme, game.files.characters(), !self.style.full_width)?;
        }
        Ok(())
    }
}
