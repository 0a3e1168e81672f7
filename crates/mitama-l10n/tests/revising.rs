//! Changing one entry in a team's files keeps everything else in them.

use calamine::Reader;
use mitama_l10n::{Catalog, Draft, Format, ReviseError, Translation};
use mitama_script::{Encoding, Script};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::BTreeMap;
use std::io::Cursor;

const MIO: &str = "v1-speaker:澪";

/// A folder in memory, and what has been read from it.
struct Team {
    catalog: Catalog,
    format: Format,
    files: BTreeMap<String, Vec<u8>>,
    translation: Translation<'static>,
}

impl Team {
    fn new(format: Format) -> Self {
        let script = |text| Script::parse(Encoding::CP932.encode(text).unwrap());
        let (a, b) = (script("澪「おはよう」\nはい\nはい\n澪「またね」"), script("おわり"));
        let catalog = Catalog::of_scripts([("a", &a), ("b", &b)]);
        let translation = Translation::owning(catalog.clone());
        let exported = translation.export(format).unwrap();
        let files = exported.into_iter().map(|file| (file.stem, file.bytes)).collect();
        let mut team = Self { catalog, format, files, translation };
        team.translation = team.read();
        team
    }

    fn with_only(format: Format, bytes: impl Fn(&Self) -> Vec<u8>) -> Self {
        let mut team = Self::new(format);
        team.files = [("a".into(), bytes(&team))].into();
        team.translation = team.read();
        team
    }

    fn id(&self, entry: usize) -> String {
        self.catalog.entries()[entry].id.clone()
    }

    fn read(&self) -> Translation<'static> {
        let mut translation = Translation::owning(self.catalog.clone());
        for (name, bytes) in &self.files {
            let problems = translation.read(name, name, self.format, bytes);
            assert!(problems.iter().all(|problem| !problem.is_error), "{problems:?}");
        }
        translation
    }

    fn save(&mut self, id: &str, change: impl FnOnce(&mut Draft)) -> Result<(), ReviseError> {
        let mut draft = self.translation.draft(id).unwrap();
        change(&mut draft);
        let revision = self.translation.revise(id, &draft, |name| self.files.get(name).cloned())?;
        self.files
            .extend(revision.files.iter().map(|file| (file.stem.clone(), file.bytes.clone())));
        if !self.translation.accept(revision) {
            self.translation = self.read();
        }
        Ok(())
    }

    fn translate(&mut self, id: &str, text: &str) {
        self.save(id, |draft| draft.text = Some(text.into())).unwrap();
    }
}

proptest! {
    #![proptest_config(Config { cases: 48, failure_persistence: None, rng_seed: RngSeed::Fixed(932), ..Config::default() })]

    #[test]
    fn the_files_hold_exactly_what_was_saved(
        format in prop::sample::select(&[Format::Json, Format::Po, Format::Xlsx][..]),
        starts_without_entries in any::<bool>(),
        saves in prop::collection::vec(
            (0..5_usize, prop::option::of("[=a](_x0041_|[ \"\\\\<&#é楓\n\t]){0,6}z"), any::<bool>(), "(n[ \"<&]{0,3}n)?"),
            1..6,
        ),
    ) {
        let mut team = Team::new(format);
        if starts_without_entries {
            team.files.retain(|name, _| name != "a");
            team.translation = team.read();
        }
        let mut expected = vec![Draft::default(); 5];
        for (entry, text, fuzzy, notes) in saves {
            let draft = &mut expected[entry];
            (draft.text, draft.fuzzy, draft.notes) = (text, fuzzy, notes);
            team.save(&team.id(entry), |old| *old = draft.clone()).unwrap();
            let read_again = team.read();
            for (entry, draft) in expected.iter().enumerate() {
                prop_assert_eq!(&read_again.draft(&team.id(entry)).unwrap(), draft);
                prop_assert_eq!(&team.translation.draft(&team.id(entry)).unwrap(), draft);
            }
        }
    }
}

#[test]
fn json_keeps_its_mark_spacing_order_and_foreign_keys() {
    let file = |first: &str| {
        format!(
            "\u{FEFF}[\r\n\t{{{first}}},\r\n\t{{\"message\":\"\\u306f\\u3044\", \"n\":1.50}},\r\n\t\
             {{\"message\":\"はい\"}}, {{\"name\":\"澪\",\"message\":\"またね\"}}]"
        )
    };
    let before = r#""fuzzy" : true, "by":"K", "name":"澪", "message":"Morning""#;
    let mut team = Team::with_only(Format::Json, |_| file(before).into());
    let change = |draft: &mut Draft| {
        (draft.text, draft.fuzzy, draft.notes) = (Some("\"Hi\"".into()), false, "ok?".into());
    };
    team.save(&team.id(0), change).unwrap();
    let after = r#" "by":"K", "name":"澪", "message":"\"Hi\"", "notes": "ok?""#;
    assert_eq!(str::from_utf8(&team.files["a"]).unwrap(), file(after));
}

#[test]
fn po_keeps_every_other_line_and_its_encoding() {
    let file = |id: &str, comments: &str, text: &str| {
        let po = format!(
            "\u{FEFF}{comments}msgctxt \"{id}\"\r\nmsgid \"\"\r\n\"おはよう\"\r\nmsgstr {text}\r\n\r\n\
             #~ msgid \"old\"\r\n#~ msgstr \"gone\""
        );
        Vec::from_iter(po.encode_utf16().flat_map(u16::to_le_bytes))
    };
    let before = "# mine\r\n#. from a tool\r\n#: a:1\r\n#, c-format\r\n";
    let mut team = Team::with_only(Format::Po, |team| file(&team.id(0), before, "\"\"\r\n\"Hey\""));
    let change = |draft: &mut Draft| {
        (draft.text, draft.fuzzy) = (Some("Hi".into()), true);
        draft.notes += "\nmore";
    };
    team.save(&team.id(0), change).unwrap();
    let after = "# mine\r\n# more\r\n#. from a tool\r\n#: a:1\r\n#, fuzzy, c-format\r\n";
    assert_eq!(team.files["a"], file(&team.id(0), after, "\"Hi\""));
}

#[test]
fn a_workbook_keeps_its_other_cells_and_sheets() {
    let mut team = Team::with_only(Format::Xlsx, |team| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let sheet = workbook.add_worksheet().set_name("a").unwrap();
        let headings =
            ["Speaker", "Original", "Translated speaker", "TL", "TLC", "Edit", "Notes", "Id"];
        sheet.write_row(0, 0, headings).unwrap();
        sheet
            .write_row(1, 0, ["澪", "おはよう", "", "first", "second", "", "", &team.id(0)])
            .unwrap();
        sheet.write_formula(1, 8, "=LEN(D2)").unwrap();
        workbook.add_worksheet().set_name("Glossary").unwrap().write(4, 4, 1.5).unwrap();
        workbook.save_to_buffer().unwrap()
    });
    team.save(&team.id(0), |draft| (draft.text, draft.fuzzy) = (Some("=1+1".into()), true))
        .unwrap();
    team.translate(&team.id(2), "Yes");

    let mut workbook = calamine::Xlsx::new(Cursor::new(&team.files["a"])).unwrap();
    let cells = workbook.worksheet_range("a").unwrap();
    let cell = |row, column| cells.get_value((row, column)).unwrap().to_string();
    assert_eq!(
        [cell(1, 3), cell(1, 4), cell(0, 9), cell(1, 9)],
        ["first", "=1+1", "Fuzzy", "fuzzy"]
    );
    assert_eq!([cell(2, 7), cell(3, 7), cell(3, 3)], [team.id(1), team.id(2), "Yes".into()]);
    assert_eq!(workbook.worksheet_formula("a").unwrap().get_value((1, 8)).unwrap(), "LEN(D2)");
    assert_eq!(workbook.worksheet_range("Glossary").unwrap().get_value((4, 4)).unwrap(), &1.5);

    team.save(&team.id(0), |draft| (draft.text, draft.fuzzy) = (None, false)).unwrap();
    assert_eq!(team.read().get(&team.id(0)), None, "the earlier column must not come back");
}

#[test]
fn a_name_changes_on_every_line_that_has_the_usual_one() {
    for format in [Format::Json, Format::Po, Format::Xlsx] {
        let mut team = Team::new(format);
        team.translate(MIO, "Myo");
        let exported = team.translation.export(format).unwrap();
        team.files = exported.into_iter().map(|file| (file.stem, file.bytes)).collect();
        team.translation = team.read();
        team.translate(MIO, "Mio");
        for line in [0, 3] {
            assert_eq!(
                team.read().speaker_of(&team.id(line)).as_deref(),
                Some("Mio"),
                "{format:?}"
            );
        }
        team.translate(MIO, "");
        assert_eq!(team.read().speaker_of(&team.id(3)), None, "{format:?}");
    }
}

#[test]
fn a_file_that_has_changed_is_not_written_over() {
    let mut team = Team::new(Format::Po);
    team.files.get_mut("a").unwrap().splice(..0, *b"# theirs\n");
    let outcome = team.save(&team.id(0), |draft| draft.fuzzy = true);
    assert_eq!(outcome, Err(ReviseError::Changed("a".into())));
}
