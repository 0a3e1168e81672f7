use crate::folder::{Folder, folded_name};
use crate::scripts::{self, script_name};
use crate::{Assets, Error, ScriptFile};
use mitama_script::Encoding;
use mitama_vm::Program;
use std::fs;
use std::path::{Path, PathBuf};
use tssystem::scenario::Scenario;

/// A game on disk, with its scripts parsed. Assets are opened only when asked for.
#[derive(Clone, Debug)]
pub struct Game {
    folder: PathBuf,
    content: Content,
    demo_script: Option<String>,
}

/// What holds a game's text and logic.
#[derive(Clone, Debug)]
pub enum Content {
    /// Mitama's scripts, in order of name.
    Scripts(Vec<ScriptFile>),
    /// The scenario of Tropical Kiss, and its file.
    Scenario(Scenario, PathBuf),
}

impl Game {
    /// Opens a game folder, a `text.arc`, a folder of scripts, one script, or a `Scenario.dat`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_as(path, None)
    }

    /// The same, for scripts that may be in another encoding than CP932.
    pub fn open_as(path: impl AsRef<Path>, encoding: Option<Encoding>) -> Result<Self, Error> {
        let path = path.as_ref();
        let game = if fs::metadata(path).map_err(Error::io(path))?.is_dir() {
            Self::from_folder(path, encoding)?
        } else {
            Self::from_file(path, encoding)?
        };
        match &game.content {
            Content::Scripts(scripts) if scripts.is_empty() => {
                Err(Error::NoGame { path: path.into() })
            }
            _ => Ok(game),
        }
    }

    fn from_folder(path: &Path, encoding: Option<Encoding>) -> Result<Self, Error> {
        let folder = Folder::list(path)?;
        let archive = folder.get("text.arc");
        if let (None, Some(scenario)) = (archive, folder.get("scenario.dat")) {
            return Self::from_file(scenario, encoding);
        }
        let named = folder.get("mitama.ini").map(demo_script).transpose()?;
        let scripts = scripts::gather(archive, &folder, named.as_deref(), encoding)?;
        let demo_script = named.filter(|name| scripts.iter().any(|file| file.name == *name));
        Ok(Self { folder: path.into(), content: Content::Scripts(scripts), demo_script })
    }

    fn from_file(path: &Path, encoding: Option<Encoding>) -> Result<Self, Error> {
        let content = match folded_name(path).rsplit_once('.') {
            Some((_, "arc")) => {
                Content::Scripts(scripts::gather(Some(path), &Folder::default(), None, encoding)?)
            }
            Some((_, "txt")) => Content::Scripts(vec![scripts::single(path, encoding)?]),
            _ => {
                let scenario = Scenario::parse(&fs::read(path).map_err(Error::io(path))?);
                Content::Scenario(
                    scenario.map_err(|error| Error::Scenario { path: path.into(), error })?,
                    path.into(),
                )
            }
        };
        let folder =
            path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Ok(Self { folder: folder.into(), content, demo_script: None })
    }

    /// The folder that the game's files are in.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The scripts or the scenario.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The script that the shop demo's `mitama.ini` names, if this is that layout.
    pub fn demo_script(&self) -> Option<&str> {
        self.demo_script.as_deref()
    }

    /// Lowers the game for the machine.
    pub fn program(&self) -> Program {
        match &self.content {
            Content::Scripts(files) => {
                Program::from_scripts(files.iter().map(|file| (file.name.as_str(), &file.script)))
            }
            Content::Scenario(scenario, _) => Program::from_scenario(scenario),
        }
    }

    /// The script where a new game starts: the demo's, the engine's usual one, or the only one.
    pub fn start(&self, program: &Program) -> Option<usize> {
        let only = (program.scripts().len() == 1).then_some(0);
        self.demo_script()
            .and_then(|name| program.script(name))
            .or(program.openings().first().copied())
            .or(only)
    }

    /// Opens the tables of the asset archives. Nobody knows how Tropical Kiss finds its assets, so
    /// it has none.
    pub fn assets(&self) -> Result<Option<Assets>, Error> {
        match self.content {
            Content::Scripts(_) => Ok(Some(Assets::open(Folder::list(&self.folder)?))),
            Content::Scenario(..) => Ok(None),
        }
    }
}

/// The whole content of `mitama.ini` is a script's name.
fn demo_script(ini: &Path) -> Result<String, Error> {
    let bytes = fs::read(ini).map_err(Error::io(ini))?;
    let text = encoding_rs::SHIFT_JIS.decode(&bytes).0.to_lowercase();
    Ok(script_name(text.trim_matches(|c: char| c.is_whitespace() || c.is_control())).into())
}
