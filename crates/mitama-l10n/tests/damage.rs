//! A damaged file gives problems, and never a panic. What can still be read of it can be exported, and
//! a save into it either holds or is refused.

use mitama_l10n::{Catalog, Format, Save, Translation, Work};
use mitama_script::{Encoding, Script};
use proptest::prelude::*;
use proptest::sample::Index;
use std::io::{Cursor, Read, Write};

#[rustfmt::skip]
const SPLINTERS: [&str; 32] = [
    "", "\"", "\\", "\n", "\r", "#", "#~ ", "#| ", "#, fuzzy\n", "msgid ", "msgstr \"x\"", "{", "}", "[", "]", ",",
    ":", "null", "é", "4294967295", "0", "<", ">", "/", "&", "_x", "<c/>", "<row/>", "</row>", "<strike/>",
    "<f>A1</f>", "<mergeCell ref=\"D2:E9\"/>",
];

type Damage = (Index, usize, &'static str);

fn damaged(text: &str, damage: &[Damage]) -> String {
    let mut characters = Vec::from_iter(text.chars());
    for (at, length, splinter) in damage {
        let at = at.index(characters.len() + 1);
        characters.splice(at..characters.len().min(at + length), splinter.chars());
    }
    String::from_iter(characters)
}

fn damaged_workbook(bytes: &[u8], part: Index, damage: &[Damage]) -> Vec<u8> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut out = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let part = part.index(2 * zip.len()).min(zip.len() - 1);
    for index in 0..zip.len() {
        let (mut file, mut xml) = (zip.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut xml).unwrap();
        out.start_file(file.name().unwrap(), zip::write::SimpleFileOptions::default()).unwrap();
        out.write_all(damaged(&xml, if index == part { damage } else { &[] }).as_bytes()).unwrap();
    }
    out.finish().unwrap().into_inner()
}

proptest! {
    #[test]
    fn damage_is_survived(
        format in prop::sample::select(&[Format::Json, Format::Po, Format::Xlsx][..]),
        part: Index,
        entry: Index,
        damage in prop::collection::vec((any::<Index>(), 0..4_usize, prop::sample::select(&SPLINTERS[..])), 1..4),
    ) {
        let script = Script::parse(Encoding::CP932.encode("澪「はい」\n朝\n澪「はい」").unwrap());
        let catalog = Catalog::of_scripts([("a", &script)]);
        let mut whole = Translation::new(&catalog);
        whole.set(&catalog.entries()[0].id, Some("Yes,\n\"sir\" & <you>"))?;
        let bytes = whole.export(format)?.remove(0).bytes;
        let bytes = match format {
            Format::Xlsx => damaged_workbook(&bytes, part, &damage),
            _ => damaged(str::from_utf8(&bytes)?, &damage).into(),
        };
        let mut translation = Translation::new(&catalog);
        translation.read("a", "a", format, &bytes);
        let mut carried = translation.clone();
        carried.carry_over();
        carried.export(Format::Po)?;

        let entries = [catalog.entries(), catalog.names()].concat();
        let id = &entry.get(&entries).id;
        let base = translation.work(id).unwrap().into_owned();
        let mut mine: Work = base.clone();
        mine.tlc = Some("Saved".into());
        if let Ok(revision) = translation.revise(&[Save { id: id.clone(), base, mine }], |stem, _| stem.into()) {
            let mut again = Translation::new(&catalog);
            revision.files().for_each(|file| _ = again.read(file.label, file.label, format, file.new));
            prop_assert_eq!(again.work(id).unwrap().tlc.clone(), Some("Saved".into()));
        }
    }
}
