//! What other programs do to a team's files.

use crate::Dice;
use calamine::{Reader, Xlsx};
use std::collections::BTreeMap;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, UNIX_EPOCH};

pub type Files = BTreeMap<String, Vec<u8>>;

/// The files directly in a folder.
pub fn read(folder: &Path) -> Files {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|file| file.unwrap().path());
    let named =
        |path: &Path| (path.file_name().unwrap().display().to_string(), fs::read(path).unwrap());
    paths.filter(|path| path.is_file()).map(|path| named(&path)).collect()
}

/// Each file gets a time of its own, long ago, so that nobody waits for it to be finished.
pub fn write(folder: &Path, name: &str, bytes: &[u8]) {
    static CLOCK: AtomicU64 = AtomicU64::new(1 << 30);
    fs::create_dir_all(folder).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
    let time = UNIX_EPOCH + Duration::from_secs(CLOCK.fetch_add(1, Ordering::Relaxed));
    fs::File::options().write(true).open(folder.join(name)).unwrap().set_modified(time).unwrap();
}

/// A team's folder with its history.
pub fn copy(from: &Path, to: &Path) {
    for part in ["", crate::team::HISTORY] {
        read(&from.join(part)).iter().for_each(|(name, bytes)| write(&to.join(part), name, bytes));
    }
}

/// The file with only its first rows, its last rows, or every other row.
pub fn half(name: &str, bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let sort = dice.below(3);
    let keeps =
        |at: usize, count: usize| [2 * at < count, 2 * at >= count, at.is_multiple_of(2)][sort];
    if name.ends_with(".json") {
        let rows: Vec<serde_json::Value> = serde_json::from_slice(bytes).unwrap();
        let kept =
            rows.iter().enumerate().filter(|(at, _)| keeps(*at, rows.len())).map(|(_, row)| row);
        return serde_json::to_vec(&Vec::from_iter(kept)).unwrap();
    }
    if name.ends_with(".po") {
        let messages = Vec::from_iter(str::from_utf8(bytes).unwrap().split("\n\n"));
        let kept = (0..messages.len()).filter(|&at| at == 0 || keeps(at - 1, messages.len() - 1));
        return Vec::from_iter(kept.map(|at| messages[at])).join("\n\n").into();
    }
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (tab, cells) in Xlsx::new(Cursor::new(bytes)).unwrap().worksheets() {
        if tab == "Progress" {
            continue;
        }
        let sheet = workbook.add_worksheet().set_name(tab).unwrap();
        let kept = cells
            .rows()
            .enumerate()
            .filter(|&(at, _)| at == 0 || keeps(at - 1, cells.height() - 1));
        for (number, (_, row)) in (0..).zip(kept) {
            sheet.write_row(number, 0, row.iter().map(ToString::to_string)).unwrap();
        }
    }
    if dice.below(2) == 0 {
        // A merge then keeps this workbook's rows where they are.
        workbook
            .add_worksheet()
            .set_name("Progress")
            .unwrap()
            .write_formula(0, 0, "=COUNTA(b!D:D)")
            .unwrap();
    }
    workbook.save_to_buffer().unwrap()
}
