//! Mitama scripts: their entries, and patching them.

use crate::style::unwritable;
use crate::translation::Written;
use crate::{Catalog, Entry, EntryKind, Patched, Problem, Style, Translation};
use mitama_script::{
    Command, EditError, Encoding, Message, Script, Statement, StatementKind, Word, narrow,
};

const PAGE_MARK: char = '￥';

/// Where an entry is in its script.
#[derive(Clone, Copy)]
struct Site {
    statement: usize,
    /// Which option, in a menu.
    option: usize,
}

/// What an entry is to become.
struct Change {
    site: Site,
    speaker: Option<Written>,
    /// An option or a title is one page.
    pages: Option<Vec<String>>,
    place: String,
}

impl Catalog {
    /// The text of Mitama scripts, each with its name without `.txt`.
    pub fn of_scripts<'a>(scripts: impl IntoIterator<Item = (&'a str, &'a Script)>) -> Self {
        let mut catalog = Self::default();
        scripts.into_iter().for_each(|(name, script)| {
            catalog.add_script(name, entries(script).into_iter().map(|(_, entry)| entry))
        });
        catalog
    }
}

fn entries(script: &Script) -> Vec<(Site, Entry)> {
    let mut found = Vec::new();
    for (index, statement) in script.statements().iter().enumerate() {
        let mut add = |option, entry: Entry| {
            found.extend(
                (!entry.text.is_empty()).then_some((Site { statement: index, option }, entry)),
            )
        };
        match (&statement.kind, statement.command()) {
            (StatementKind::Message(message), _) => {
                let pages: Vec<&str> =
                    message.pages.iter().map(|page| page.text.as_str()).collect();
                let mut entry = Entry::new(
                    statement.line,
                    EntryKind::Message,
                    pages.join("￥\n").trim_end_matches('\n').into(),
                );
                entry.speaker = message.speaker.as_ref().map(|speaker| speaker.text.clone());
                if let Some(Command::Sound { name, .. }) =
                    index.checked_sub(1).and_then(|before| script.statements()[before].command())
                {
                    entry.voices.push(name.text.clone());
                }
                entry.voices.extend(
                    message.pages.iter().flat_map(|page| &page.cues).map(|cue| cue.text.clone()),
                );
                add(0, entry);
            }
            (StatementKind::Menu(menu), _) => {
                for (number, option) in menu.options.iter().enumerate() {
                    add(
                        number,
                        Entry::new(option.line, EntryKind::Option, option.text.text.clone()),
                    );
                }
            }
            (_, Some(Command::Title { text })) => add(
                0,
                Entry::new(
                    statement.line,
                    EntryKind::Title,
                    script.text()[text.span.range()].into(),
                ),
            ),
            _ => {}
        }
    }
    found
}

impl Translation<'_> {
    /// Patches one of the scripts that the catalog was made from.
    ///
    /// Only translated spans change. The result has been parsed again and compared with `script`.
    pub fn patch_script(&self, name: &str, script: &Script, style: &Style) -> Patched<Script> {
        let (range, found) = (self.catalog.range_of(name).unwrap_or_default(), entries(script));
        if !found
            .iter()
            .map(|(_, entry)| &entry.text)
            .eq(self.catalog.entries[range.clone()].iter().map(|entry| &entry.text))
        {
            return Patched::new(
                None,
                vec![Problem::error(name, "this is not the script that the catalog was made from")],
            );
        }
        let mut problems = Vec::new();
        let planned = found
            .iter()
            .zip(range)
            .filter_map(|(&(site, _), entry)| self.plan(entry, site, script, style, &mut problems));
        let changes: Vec<Change> = planned.collect();

        let result =
            if changes.is_empty() { Some(script.clone()) } else { apply(script, &changes) };
        if result.is_none() {
            let culprits: Vec<Problem> =
                changes.iter().flat_map(|change| blame(script, change)).collect();
            let unexplained = culprits.is_empty().then(|| {
                Problem::error(
                    name,
                    "the patched script would not read back as it should, so it is not written",
                )
            });
            problems.extend(culprits.into_iter().chain(unexplained));
        }
        Patched::new(result, problems)
    }

    fn plan(
        &self,
        entry: usize,
        site: Site,
        script: &Script,
        style: &Style,
        problems: &mut Vec<Problem>,
    ) -> Option<Change> {
        let mut spell = |written: &Written| {
            let text = style.spell(&written.text, script.encoding());
            let fault = unwritable(&text, script.encoding())
                .map(|fault| problems.push(Problem::error(&written.place, fault)));
            fault.is_none().then(|| Written { text, place: written.place.clone() })
        };
        let speaker = self
            .name(entry)
            .and_then(|name| spell(&Written { text: name.text.trim().into(), ..name }));
        let Some(Written { text, place }) = self.text(entry).and_then(spell) else {
            return speaker.map(|speaker| Change {
                site,
                speaker: Some(speaker),
                pages: None,
                place: String::new(),
            });
        };
        let pages = match &script.statements()[site.statement].kind {
            StatementKind::Message(message) => {
                let pages: Vec<String> = text
                    .split(PAGE_MARK)
                    .map(|page| style.wrapped(page.trim_matches('\n')))
                    .collect();
                problems.extend(page_trouble(message, &text, pages.len(), &place));
                pages
            }
            _ => vec![text],
        };
        Some(Change { site, speaker, pages: Some(pages), place })
    }
}

fn page_trouble(message: &Message, text: &str, pages: usize, place: &str) -> Option<Problem> {
    if text.split(PAGE_MARK).skip(1).any(|page| page.starts_with(char::is_numeric)) {
        let advice = "`￥` is a page break, not a yen sign: write `yen` or `円`, or put a line break after it if you mean a new page";
        return Some(Problem::error(place, advice));
    }
    let merged = message.pages.get(pages - 1..).unwrap_or_default();
    let moved = merged.iter().skip(1).flat_map(|page| &page.cues).next()?;
    let cause =
        format!("a page break (`￥`) is gone, and the cue {} was on the page after it", moved.text);
    Some(match merged.iter().filter(|page| !page.cues.is_empty()).count() {
        1 => Problem::warning(place, format!("{cause}; it now plays earlier")),
        _ => Problem::error(
            place,
            format!("{cause}; it would cut off the voice before it, so put the break back"),
        ),
    })
}

/// The patched script, if it means just what it should.
fn apply(script: &Script, changes: &[Change]) -> Option<Script> {
    let edit = || -> Result<Script, EditError> {
        let mut edit = script.edit();
        for Change { site, speaker, pages, .. } in changes {
            let statement = &script.statements()[site.statement];
            let pages: Option<Vec<&str>> =
                pages.as_ref().map(|pages| pages.iter().map(String::as_str).collect());
            if let (StatementKind::Message(Message { speaker: Some(old), .. }), Some(new)) =
                (&statement.kind, speaker)
            {
                edit.replace(old.span, &new.text)?;
            }
            match (&statement.kind, statement.command(), pages) {
                (StatementKind::Menu(menu), _, Some(pages)) => {
                    edit.replace(menu.options[site.option].text.span, pages[0])?
                }
                (_, Some(Command::Title { text }), Some(pages)) => {
                    edit.replace(text.span, pages[0])?
                }
                (.., Some(pages)) => edit.set_pages(statement, &pages)?,
                (.., None) => {}
            }
        }
        edit.finish()
    };
    // What the engine makes of a stray quote is only assumed, so no proof may lean on that.
    let is_quoted =
        |change: &&Change| script.statements()[change.site.statement].command().is_none();
    let balanced = changes
        .iter()
        .filter(is_quoted)
        .flat_map(|change| &change.pages)
        .all(|pages| quotes_balance(pages));
    let patched = edit().ok().filter(|_| balanced)?;
    let kinds = |script: &Script| {
        script
            .diagnostics()
            .iter()
            .map(|diagnostic| diagnostic.kind)
            .filter(|kind| kind.code() != "invalid-bytes")
            .collect::<Vec<_>>()
    };
    let mut rest = changes;
    let expected = script.statements().iter().enumerate().map(|(index, statement)| {
        let own;
        (own, rest) =
            rest.split_at(rest.iter().take_while(|change| change.site.statement == index).count());
        meaning(script, statement, own)
    });
    let same = expected
        .eq(patched.statements().iter().map(|statement| meaning(&patched, statement, &[])))
        && kinds(script) == kinds(&patched);
    same.then_some(patched)
}

fn quotes_balance(pages: &[String]) -> bool {
    let depth = pages.iter().flat_map(|page| page.chars()).try_fold(0_usize, |depth, character| {
        match character {
            '「' => Some(depth + 1),
            '」' => depth.checked_sub(1),
            _ => Some(depth),
        }
    });
    depth == Some(0)
}

/// All that a statement means, and nothing of where it stands.
#[derive(PartialEq)]
enum Meaning<'a> {
    /// The speaker, and each page's text and cues.
    Message(Option<&'a str>, Vec<(&'a str, Vec<&'a str>)>),
    /// Each option's text and label.
    Menu(Vec<(&'a str, &'a str)>),
    Title(String),
    Verbatim(&'a str),
}

/// What `statement` would mean with the changes made.
fn meaning<'a>(script: &'a Script, statement: &'a Statement, changes: &'a [Change]) -> Meaning<'a> {
    let new_pages = |option: usize| {
        changes
            .get(changes.binary_search_by_key(&option, |change| change.site.option).ok()?)?
            .pages
            .as_deref()
    };
    let or_new =
        |option, old: &'a Word| new_pages(option).map_or(old.text.as_str(), |pages| &pages[0]);
    match (&statement.kind, statement.command()) {
        (StatementKind::Message(message), _) => {
            let mut pages: Vec<(&str, Vec<&str>)> = match new_pages(0) {
                Some(pages) => pages.iter().map(|text| (text.as_str(), Vec::new())).collect(),
                None => message.pages.iter().map(|page| (page.text.as_str(), Vec::new())).collect(),
            };
            for (number, page) in message.pages.iter().enumerate() {
                let last = pages.len() - 1;
                pages[number.min(last)].1.extend(page.cues.iter().map(|cue| cue.text.as_str()));
            }
            pages.retain(|(text, cues)| !text.is_empty() || !cues.is_empty());
            let new_speaker = changes
                .first()
                .and_then(|change| change.speaker.as_ref())
                .map(|speaker| speaker.text.as_str());
            Meaning::Message(
                new_speaker.or(message.speaker.as_ref().map(|speaker| speaker.text.as_str())),
                pages,
            )
        }
        (StatementKind::Menu(menu), _) => Meaning::Menu(
            menu.options
                .iter()
                .enumerate()
                .map(|(number, option)| (or_new(number, &option.text), option.label.text.as_str()))
                .collect(),
        ),
        // The engine narrows a title, and splits it at spaces.
        (_, Some(Command::Title { text })) => Meaning::Title(
            narrow(or_new(0, text))
                .split([' ', '\t'])
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join(" "),
        ),
        _ => Meaning::Verbatim(&script.text()[statement.span.range()]),
    }
}

/// Tries a change's name and text each on their own, in a copy of just their statement.
fn blame(script: &Script, change: &Change) -> Vec<Problem> {
    let statement = &script.statements()[change.site.statement];
    let alone = Script::parse_as(&script.text()[statement.span.range()], Encoding::UTF_8);
    let site = Site { statement: 0, ..change.site };
    let fails = |speaker, pages| {
        alone.statements().len() == 1
            && apply(&alone, &[Change { site, speaker, pages, place: String::new() }]).is_none()
    };
    let name = change.speaker.as_ref().filter(|&name| fails(Some(name.clone()), None));
    let pages = change.pages.as_ref().filter(|&pages| fails(None, Some(pages.clone())));
    let is_message = matches!(statement.kind, StatementKind::Message(_));
    let name = name.map(|name| {
        Problem::error(
            &name.place,
            format!("the name `{}` would not stay a name: {}", name.text, cause(&name.text, false)),
        )
    });
    let text = pages.map(|pages| {
        Problem::error(
            &change.place,
            format!("this would not stay text: {}", cause(&pages.join("\n"), is_message)),
        )
    });
    name.into_iter().chain(text).collect()
}

fn cause(text: &str, may_break_lines: bool) -> String {
    let starts = |marks: &[&str]| {
        text.lines()
            .map(str::trim_start)
            .find(|line| marks.iter().any(|mark| narrow(line).starts_with(mark)))
    };
    let probe =
        Script::parse_as(text.replace(['「', '」', '□', '■', '/', '／'], "_"), Encoding::UTF_8);
    let cue = probe.tokens().into_iter().find(|token| token.kind == mitama_script::TokenKind::Cue);
    if !may_break_lines && text.contains('\n') {
        "only a message can have a line break".into()
    } else if let Some(line) = starts(&["□", "■"]) {
        format!("the line `{line}` starts with `□` or `■`, so it would be a command")
    } else if let Some(line) = starts(&["//"]) {
        format!("the line `{line}` starts with `//`, so it would be a comment")
    } else if let Some(cue) = cue {
        format!(
            "`{}` would be played as a voice cue, and not shown; cues are kept for you, so leave it out or use other brackets",
            &probe.text()[cue.span.range()]
        )
    } else if text.contains(['「', '」']) {
        "each `「` needs its own `」` after it, and a name can hold neither".into()
    } else {
        "the script would read it differently, as it does an empty title or the name `説`".into()
    }
}
