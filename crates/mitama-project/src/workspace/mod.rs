//! A team's folder: its translation, settings, glossary, assets and history.

mod assets;
mod folder;
mod glossary;
mod journal;
mod merging;
mod reading;
mod saving;
mod settings;
mod settings_file;
mod spelling;
mod style;
mod three_way;

pub(crate) use folder::file_name;
pub(crate) use reading::Workspace;
pub use saving::Saved;
pub use settings::{Settings, Size};
pub use spelling::UnknownWord;
pub(crate) use style::Styled;
pub use three_way::merge;
