use crate::assets::{self, Routing};
use crate::scripts::{Candidates, script_name};
use crate::size::{Tally, check_len, scenario_parts, script_parts};
use crate::{Assets, Error, Origin, Role, ScriptFile, characters};
use mitama_cp932::CharacterTable;
use mitama_cp932::names::NameMap;
use mitama_files::{File, Source, extension};
use mitama_pack::Edits;
use mitama_script::{Encoding, Script};
use mitama_vm::Program;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tssystem::scenario::Scenario;

/// A game, with its scripts parsed. Assets are opened only when asked for.
#[derive(Clone, Debug)]
pub struct Game {
    source: Source,
    content: Content,
    archive: Option<File>,
    demo_script: Option<String>,
    litter: Vec<PathBuf>,
    characters: CharacterTable,
    /// It was opened as a whole folder, and not by one of its files.
    pub(crate) is_folder: bool,
}

/// What holds a game's text and logic.
#[derive(Clone, Debug)]
pub enum Content {
    /// Mitama's scripts, in order of name.
    Scripts(Arc<[ScriptFile]>),
    /// The scenario of Tropical Kiss, and its file.
    Scenario(Arc<Scenario>, PathBuf),
}

impl Game {
    /// Opens a game folder, a `text.arc`, a folder of scripts, one script, or a `Scenario.dat`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        whole(Self::salvage(path, None)?)
    }

    /// The same, except that what cannot be read is left out, and comes back as a list of errors.
    /// Scripts without a byte-order mark are in `encoding`, or else in CP932.
    ///
    /// # Errors
    /// If there is no game, or it is over a limit.
    pub fn salvage(
        path: impl AsRef<Path>,
        encoding: Option<Encoding>,
    ) -> Result<(Self, Vec<Error>), Error> {
        let path = path.as_ref();
        if fs::metadata(path).map_err(Error::io(path))?.is_dir() {
            return Self::salvage_from(Source::folder(path), encoding);
        }
        let file = File::on_disk(path);
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let source = Source::folder(folder.unwrap_or(Path::new(".")));
        // A file can be read even where its folder cannot be listed.
        let characters = characters::beside(&source.list().unwrap_or_default())?;
        let mut candidates = Candidates {
            path,
            archive: None,
            loose: Vec::new(),
            opening: None,
            encoding,
            characters,
        };
        match extension(path).as_str() {
            "arc" => candidates.archive = Some(&file),
            "txt" => candidates.loose.push(&file),
            _ => return Self::of_scenario(source, &file, candidates.characters),
        }
        Self::of_scripts(source, &candidates)
    }

    /// Opens the game in a source: a folder, files in memory, or one laid over another.
    ///
    /// ```
    /// use mitama_files::Source;
    /// use mitama_vm::AssetKind;
    ///
    /// let original = Source::memory([("yr1_00.txt", "Hello."), ("sea.bmp", "grey")]);
    /// let edited = Source::memory([("SEA.BMP", "blue")]);
    /// let game = mitama_game::Game::from_source(edited.over(original), None)?;
    /// let assets = game.assets(&[])?;
    /// let sea = assets.find(AssetKind::Image, "sea").unwrap();
    /// assert_eq!(assets.read(sea)?.unwrap(), b"blue");
    /// # Ok::<(), mitama_game::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it holds no game, or a script cannot be read, or the game is over a limit.
    pub fn from_source(source: Source, encoding: Option<Encoding>) -> Result<Self, Error> {
        whole(Self::salvage_from(source, encoding)?)
    }

    /// [Salvages](Self::salvage) the game in a source.
    ///
    /// # Errors
    /// If there is no game, or it is over a limit.
    pub fn salvage_from(
        source: Source,
        encoding: Option<Encoding>,
    ) -> Result<(Self, Vec<Error>), Error> {
        let files = source.list()?;
        let archive = files.get("text.arc");
        let characters = characters::beside(&files)?;
        if let (None, Some(scenario)) = (archive, files.get("scenario.dat")) {
            return Self::of_scenario(source, scenario, characters);
        }
        let opening = files.get("mitama.ini").map(demo_script).transpose()?;
        let loose = files.iter().filter(|file| extension(file.path()) == "txt").collect();
        let path = source.home().unwrap_or(Path::new("(memory)")).to_owned();
        let candidates = Candidates {
            path: &path,
            archive,
            loose,
            opening: opening.as_deref(),
            encoding,
            characters,
        };
        let (game, damage) = Self::of_scripts(source, &candidates)?;
        Ok((Self { litter: files.litter().into(), is_folder: true, ..game }, damage))
    }

    fn of_scripts(
        source: Source,
        candidates: &Candidates<'_>,
    ) -> Result<(Self, Vec<Error>), Error> {
        let mut damage = Vec::new();
        let scripts = candidates.gather(&mut damage)?;
        if scripts.is_empty() && damage.is_empty() {
            return Err(Error::NoGame { path: candidates.path.into() });
        }
        let demo_script = candidates.opening.and_then(|opening| {
            let names: NameMap<_> = scripts.iter().map(|file| (&file.name, &file.name)).collect();
            names.get(opening).map(|&name| name.clone())
        });
        let archive = candidates.archive.cloned();
        let game =
            Self::new(source, Content::Scripts(scripts.into()), candidates.characters.clone());
        Ok((Self { archive, demo_script, ..game }, damage))
    }

    fn new(source: Source, content: Content, characters: CharacterTable) -> Self {
        Self {
            source,
            content,
            characters,
            archive: None,
            demo_script: None,
            litter: Vec::new(),
            is_folder: false,
        }
    }

    fn of_scenario(
        source: Source,
        file: &File,
        characters: CharacterTable,
    ) -> Result<(Self, Vec<Error>), Error> {
        let path = file.path();
        let bytes = file.read()?;
        let (scenario, damage) = match Scenario::parse(&bytes) {
            Ok(mut scenario) => {
                scenario.set_characters(&characters);
                check_len(bytes.len() as u64, path)?;
                Tally::default().add(scenario_parts(&scenario), path)?;
                (scenario, Vec::new())
            }
            Err(error) => (Scenario::default(), vec![Error::Scenario { path: path.into(), error }]),
        };
        Ok((Self::new(source, Content::Scenario(scenario.into(), path.into()), characters), damage))
    }

    /// The game with these scripts in place of its own of the same names, or beside those. Each comes
    /// with its name, without `.txt`. A scenario has no scripts, and stays as it is.
    ///
    /// # Errors
    /// If a script cannot be read, or the game would be over a limit.
    pub fn with_scripts(&self, scripts: Vec<(String, Script)>) -> Result<Self, Error> {
        let Content::Scripts(own) = &self.content else { return Ok(self.clone()) };
        let places: NameMap<usize> = own.iter().map(|file| &file.name).zip(0..).collect();
        let mut all = own.to_vec();
        for (name, mut script) in scripts {
            script.set_characters(&self.characters);
            match places.get(&name) {
                Some(&place) => {
                    all[place] = ScriptFile { script, ..all[place].clone() }.readable()?
                }
                None => {
                    let name = name.to_lowercase();
                    let origin = Origin::Added(format!("{name}.txt"));
                    all.push(ScriptFile { name, origin, script, role: Role::Own }.readable()?);
                }
            }
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        check_len(all.iter().map(|file| file.script.as_bytes().len() as u64).sum(), self.folder())?;
        Tally::default().add(
            all.iter().map(|file| script_parts(&file.name, &file.script)).sum(),
            self.folder(),
        )?;
        Ok(Self { content: Content::Scripts(all.into()), ..self.clone() })
    }

    /// The game with this scenario in place of its own. A game of scripts stays as it is.
    ///
    /// # Errors
    /// If the scenario is over a limit.
    pub fn with_scenario(&self, mut scenario: Scenario) -> Result<Self, Error> {
        let Content::Scenario(own, path) = &self.content else { return Ok(self.clone()) };
        scenario.set_characters(&self.characters);
        scenario.set_encrypted(own.is_encrypted());
        Tally::default().add(scenario_parts(&scenario), path)?;
        Ok(Self { content: Content::Scenario(scenario.into(), path.clone()), ..self.clone() })
    }

    /// The folder that the game's files are in. It is empty for a game that is all in memory.
    pub fn folder(&self) -> &Path {
        self.source.home().unwrap_or(Path::new(""))
    }

    /// The game's files.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The archive that holds the game's scripts, if it has one.
    pub fn script_archive(&self) -> Option<&File> {
        self.archive.as_ref()
    }

    /// What was passed over as [litter](mitama_files::is_litter) in looking for scripts.
    pub fn litter(&self) -> &[PathBuf] {
        &self.litter
    }

    /// What the text is read through: the `uif_config.json` or `sjis_ext.bin` beside the game.
    pub fn characters(&self) -> &CharacterTable {
        &self.characters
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

    /// Opens the tables of the archives. The `edited` ones are as they would be with their edits.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn assets(&self, edited: &[(File, Edits)]) -> Result<Assets, Error> {
        let routing: Routing = match self.content {
            Content::Scripts(_) => Some(assets::mitama::route),
            Content::Scenario(..) => None,
        };
        Ok(Assets::open(&self.source.list()?, routing, edited))
    }
}

fn whole((game, damage): (Game, Vec<Error>)) -> Result<Game, Error> {
    damage.into_iter().next().map_or(Ok(game), Err)
}

/// The whole content of `mitama.ini` is a script's name.
fn demo_script(ini: &File) -> Result<String, Error> {
    let bytes = ini.read()?;
    let text = encoding_rs::SHIFT_JIS.decode(&bytes).0;
    Ok(script_name(text.trim_matches(|c: char| c.is_whitespace() || c.is_control())))
}
