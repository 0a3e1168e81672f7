//! A team's folder: its translation, settings, glossary, assets and history.

mod additions;
mod assets;
mod builds;
mod folder;
mod glossary;
mod journal;
mod lists;
mod merging;
mod pictures;
mod reading;
mod saving;
mod settings;
mod settings_file;
mod spelling;
mod style;
mod subfolder;
mod three_way;
mod untouched;

pub(crate) use folder::file_name;
pub use pictures::Pictures;
pub(crate) use pictures::picture_key;
pub(crate) use reading::Workspace;
pub use saving::Saved;
pub(crate) use settings::decode;
pub use settings::{Settings, Size};
pub use spelling::UnknownWord;
pub(crate) use style::Styled;
pub use three_way::merge;
