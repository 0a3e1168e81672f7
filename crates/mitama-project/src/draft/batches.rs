//! Decides what is asked for, and groups it along the routes that players take.

use super::ToDraft;
use crate::game::Game;
use crate::workspace::Workspace;
use crate::{Cover, Error};
use mitama_l10n::{Catalog, Entry, EntryKind, Id, Save};
use std::collections::{HashMap, HashSet};

const MOST_LINES: usize = 20;
const MOST_CHARACTERS: usize = 1200;

/// How many earlier lines a model is shown.
pub(super) const CONTEXT: usize = 8;

/// A batch goes on past this many lines that need no draft.
const LONGEST_GAP: usize = 3;

/// A line or, after all the lines, a speaker's name.
pub(super) type Number = usize;

pub(super) fn entry(catalog: &Catalog, number: Number) -> &Entry {
    let lines = catalog.entries();
    lines.get(number).unwrap_or_else(|| &catalog.names()[number - lines.len()])
}

/// What one request is about.
#[derive(Clone, Debug, Default)]
pub(super) struct Batch {
    /// As a player reads them.
    pub lines: Vec<Number>,
    /// The positions among those of the lines to translate.
    pub asked: Vec<usize>,
    pub party: Vec<String>,
}

impl Batch {
    pub fn asked_lines(&self) -> impl Iterator<Item = Number> {
        self.asked.iter().map(|&at| self.lines[at])
    }

    /// The same scene with fewer lines to translate, and `context` lines before them.
    pub fn part(&self, asked: &[usize], context: usize) -> Self {
        let (first, last) = (asked[0].saturating_sub(context), asked[asked.len() - 1]);
        Self {
            lines: self.lines[first..=last].into(),
            asked: asked.iter().map(|at| at - first).collect(),
            party: self.party.clone(),
        }
    }
}

/// All that a run has to do.
#[derive(Debug, Default)]
pub(super) struct Jobs {
    /// The saves that fill lines from the team's own work.
    pub repeats: Vec<Save>,
    /// Lines whose passage has a text elsewhere.
    pub copies: Vec<(Number, String)>,
    /// By the line that is asked for, all the lines that get its answer.
    pub heirs: HashMap<Number, Vec<Number>>,
    pub names: Vec<Batch>,
    /// Each script's batches, which wait for one another's answers.
    pub scripts: Vec<Vec<Batch>>,
}

impl Jobs {
    pub fn new(workspace: &Workspace, wanted: &ToDraft) -> Result<Self, Error> {
        let mut jobs = Self::default();
        let passages = match wanted {
            ToDraft::Scripts(scripts) => jobs.vacant_in(workspace, scripts)?,
            ToDraft::Line(id) => vec![vec![redraftable(workspace, id)?]],
        };
        let lines = workspace.game.catalog().entries().len();
        let (passages, names): (Vec<_>, Vec<_>) =
            passages.into_iter().partition(|passage| passage[0] < lines);
        for names in names.concat().chunks(MOST_LINES) {
            jobs.heirs.extend(names.iter().map(|&name| (name, vec![name])));
            jobs.names.push(Batch {
                lines: names.into(),
                asked: (0..names.len()).collect(),
                party: Vec::new(),
            });
        }
        if !passages.is_empty() {
            jobs.group(&workspace.game, passages)?;
        }
        Ok(jobs)
    }

    /// How many lines and names get a draft.
    pub fn len(&self) -> usize {
        self.copies.len() + self.heirs.values().map(Vec::len).sum::<usize>()
    }

    /// The lines without text, by passage, and the names without one. It notes those that need no model.
    fn vacant_in(
        &mut self,
        workspace: &Workspace,
        scripts: &[String],
    ) -> Result<Vec<Vec<Number>>, Error> {
        let (catalog, translation) = (workspace.game.catalog(), workspace.translation());
        self.repeats = workspace.repeats(scripts)?;
        self.repeats.retain(|save| !save.mine.fuzzy);
        let repeated = HashSet::<_>::from_iter(self.repeats.iter().map(|save| &save.id));
        let scripts = HashSet::<_>::from_iter(scripts.iter().map(|script| script.to_lowercase()));
        let is_wanted = |entry: &Entry| scripts.is_empty() || scripts.contains(&entry.script);
        let work = |entry: &Entry| translation.work(&entry.id).unwrap_or_default();
        let is_vacant = |entry: &Entry| {
            !work(entry).has_text()
                && workspace.outdated(&entry.id).is_none()
                && !repeated.contains(&entry.id)
        };
        let text = |&line: &Number| {
            let (entry, work) = (entry(catalog, line), work(entry(catalog, line)));
            let text = work.text(&entry.source).filter(|_| !work.fuzzy || work.is_machine())?;
            (text != entry.source || work.is_machine()).then(|| (work.fuzzy, text.to_owned()))
        };

        let mut passages = Vec::new();
        for passage in catalog.passages() {
            let is_due =
                |&line: &Number| is_wanted(entry(catalog, line)) && is_vacant(entry(catalog, line));
            let due = Vec::from_iter(passage.iter().copied().filter(is_due));
            if due.is_empty() {
                continue;
            }
            match passage.iter().filter_map(text).min_by_key(|&(is_draft, _)| is_draft) {
                Some((_, text)) => {
                    self.copies.extend(due.into_iter().map(|line| (line, text.clone())))
                }
                None => passages.push(due),
            }
        }
        let speakers = catalog.entries().iter().filter(|entry| is_wanted(entry));
        let speakers =
            HashSet::<_>::from_iter(speakers.filter_map(|entry| entry.speaker.as_deref()));
        let is_due = |(_, name): &(Number, &Entry)| {
            speakers.contains(&*name.source)
                && is_vacant(name)
                && translation.get(&name.id).is_none()
                && !follows_from_others(&name.source, &speakers)
        };
        let names = (catalog.entries().len()..).zip(catalog.names()).filter(is_due);
        passages.extend(names.map(|(name, _)| vec![name]));
        Ok(passages)
    }

    /// What no run comes to, such as battle text, is taken in the order of its file.
    fn group(&mut self, game: &Game, passages: Vec<Vec<Number>>) -> Result<(), Error> {
        let entries = game.catalog().entries();
        let passage_of = passages
            .iter()
            .enumerate()
            .flat_map(|(at, lines)| lines.iter().map(move |&line| (line, at)));
        let mut grouper = Grouper {
            game,
            passage_of: passage_of.collect(),
            passages,
            jobs: self,
            chains: HashMap::new(),
        };
        for itinerary in game.itineraries(Cover::Messages)? {
            let lines =
                Vec::from_iter(itinerary.readings.iter().map(|reading| reading.line as usize));
            grouper.follow(&lines, |at| itinerary.party_at(at));
        }
        let in_files = Vec::from_iter(0..entries.len());
        for lines in in_files.chunk_by(|&one, &next| entries[one].script == entries[next].script) {
            grouper.follow(lines, |_| &[]);
        }
        Ok(())
    }
}

/// `→八` and `楓・篝` get their names from those of `八`, `楓` and `篝`.
fn follows_from_others(speaker: &str, speakers: &HashSet<&str>) -> bool {
    let mut parts = speaker.split('・').map(|part| part.trim_start_matches('→'));
    parts.all(|part| part != speaker && speakers.contains(part))
}

fn redraftable(workspace: &Workspace, id: &Id) -> Result<Number, Error> {
    let catalog = workspace.game.catalog();
    let number = catalog.entries().iter().chain(catalog.names()).position(|entry| entry.id == *id);
    let refusal = match number.zip(workspace.translation().work(id)) {
        Some((number, work)) if !work.has_text() || work.is_machine() => return Ok(number),
        Some(_) => "this line has a person's text, which a draft never replaces".into(),
        None => format!("the game has no entry with the id `{id}`"),
    };
    Err(Error::Draft(refusal))
}

struct Grouper<'a> {
    game: &'a Game,
    /// Each is emptied when one of its lines is put in a batch.
    passages: Vec<Vec<Number>>,
    passage_of: HashMap<Number, usize>,
    jobs: &'a mut Jobs,
    /// By script, its place among those of the jobs.
    chains: HashMap<&'a str, usize>,
}

impl<'a> Grouper<'a> {
    fn follow<'p>(&mut self, lines: &[Number], party_at: impl Fn(usize) -> &'p [String]) {
        let (entries, story) = (self.game.catalog().entries(), self.game.story());
        let scene = |at: usize| {
            let Entry { id, script, .. } = &entries[lines[at]];
            (script, story.reached_by.get(id), party_at(at))
        };
        let route = Batch { lines: lines.into(), ..Batch::default() };
        let (mut asked, mut characters) = (Vec::<usize>::new(), 0);
        let mut batches = Vec::new();
        for (at, &line) in lines.iter().enumerate() {
            let passage = self
                .passage_of
                .get(&line)
                .map(|&passage| std::mem::take(&mut self.passages[passage]));
            let Some(heirs) = passage.filter(|heirs| !heirs.is_empty()) else { continue };
            self.jobs.heirs.insert(line, heirs);
            let length = entries[line].source.chars().count();
            if let Some(&last) = asked.last() {
                // The options of one menu are best worded together.
                let is_same_menu =
                    [last, at].iter().all(|&one| entries[lines[one]].kind == EntryKind::Option);
                let is_full = asked.len() >= MOST_LINES || characters + length > MOST_CHARACTERS;
                if at - last > LONGEST_GAP + 1
                    || scene(last) != scene(at)
                    || is_full && !(is_same_menu && asked.len() < 2 * MOST_LINES)
                {
                    batches.push(std::mem::take(&mut asked));
                    characters = 0;
                }
            }
            asked.push(at);
            characters += length;
        }
        for asked in batches.into_iter().chain([asked]).filter(|asked| !asked.is_empty()) {
            let (script, _, party) = scene(asked[0]);
            let chain = *self.chains.entry(script).or_insert(self.jobs.scripts.len());
            self.jobs.scripts.resize_with(self.jobs.scripts.len().max(chain + 1), Vec::new);
            self.jobs.scripts[chain]
                .push(Batch { party: party.into(), ..route.part(&asked, CONTEXT) });
        }
    }
}
