//! Takes a modder's text file, as today's editors save it, into the form that the game reads.

use mitama_cp932::{CharacterTable, twin};
use mitama_l10n::{Code, Problem, pair_lines};
use mitama_script::{Encoding, Script};
use std::collections::{BTreeSet, HashSet};

pub(crate) struct Encoder<'a> {
    pub original: Option<&'a Script>,
    pub encoding: Encoding,
    pub characters: &'a CharacterTable,
}

impl Encoder<'_> {
    /// A line that the original has keeps its bytes, since CP932 spells some characters in two ways.
    pub fn encode(&self, saved: &[u8], label: &str) -> Result<Vec<u8>, Vec<Problem>> {
        let text = self.decoded(saved);
        let old_bytes = self.original.map_or(&[][..], Script::as_bytes);
        let (bom, old_lines) = match encoding_rs::Encoding::for_bom(old_bytes) {
            // Unicode loses nothing, and UTF-16 cannot be split at a byte.
            Some((_, length)) => (&old_bytes[..length], Vec::new()),
            None => (&[][..], Vec::from_iter(old_bytes.split_inclusive(|&byte| byte == b'\n'))),
        };
        let old_text = self.original.map_or("", Script::text);
        let [old, new] = [old_text, &text].map(|text| Vec::from_iter(text.lines().map(plain)));
        if self.original.is_some() && old == new {
            return Ok(old_bytes.into());
        }
        if let Some((line, message)) = damage(&new, &old, self.encoding) {
            return Err(vec![Problem::error(Code::Mod, format!("{label}:{}", line + 1), message)]);
        }
        if str::from_utf8(saved).is_err()
            && is_mostly_half_width(&text)
            && !is_mostly_half_width(old_text)
        {
            let message =
                "this is in another encoding than Shift JIS, such as GBK: save it as UTF-8";
            return Err(vec![Problem::error(Code::Mod, label, message)]);
        }
        let mut kept = vec![None; new.len()];
        for (bytes, place) in old_lines.into_iter().zip(pair_lines(&old, &new)) {
            place.inspect(|&place| kept[place] = Some(bytes));
        }

        let newline =
            if old_text.contains('\n') && !old_text.contains('\r') { "\n" } else { "\r\n" };
        let (mut out, mut problems) = (bom.to_vec(), Vec::new());
        for (index, (line, kept)) in text.lines().zip(kept).enumerate() {
            let is_last = index + 1 == new.len();
            let encoded = match kept {
                Some(bytes) if bytes.ends_with(b"\n") || is_last => Ok(bytes.into()),
                Some(bytes) => Ok([bytes, newline.as_bytes()].concat()),
                None => self.line(&format!("{line}{newline}")),
            };
            match encoded {
                Ok(bytes) => out.extend(bytes),
                Err(message) => problems.push(Problem::error(
                    Code::Mod,
                    format!("{label}:{}", index + 1),
                    message,
                )),
            }
        }
        if problems.is_empty() { Ok(out) } else { Err(problems) }
    }

    /// Japanese in the game's own encoding is as good as never valid UTF-8.
    pub fn decoded(&self, saved: &[u8]) -> String {
        match str::from_utf8(saved) {
            Ok(text) => text.trim_start_matches('\u{FEFF}').into(),
            Err(_) => {
                let mut script = Script::parse_as(saved, self.encoding);
                script.set_characters(self.characters);
                script.text().into()
            }
        }
    }

    fn line(&self, line: &str) -> Result<Vec<u8>, String> {
        let encode = |text: &str| match self.encoding == Encoding::CP932 {
            true => self.characters.encode(&plain(text)).ok(),
            false => self.encoding.encode(text).ok(),
        };
        encode(line).ok_or_else(|| {
            let lacked = line.chars().filter(|character| encode(&character.to_string()).is_none());
            let named = BTreeSet::from_iter(lacked)
                .into_iter()
                .map(|character| format!("`{character}` (U+{:04X})", u32::from(character)));
            format!(
                "a script cannot hold {}, which {} lacks; a translation of this line can",
                Vec::from_iter(named).join(", "),
                self.encoding
            )
        })
    }
}

/// The first line that shows an editor or a merge to have spoilt a file, and what to do about it.
fn damage(new: &[String], old: &[String], encoding: Encoding) -> Option<(usize, String)> {
    const REMEDY: &str = "If an editor has spoilt the file, extract it again, open it as Shift JIS, \
                          and save it as that or as UTF-8";
    let old = HashSet::<_>::from_iter(old);
    let first =
        |test: fn(&str) -> bool| new.iter().position(|line| test(line) && !old.contains(line));
    if let Some(line) = first(|line| line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ")) {
        return Some((
            line,
            "this marks a conflict from a merge: keep one side, and delete the marks".into(),
        ));
    }
    // The bytes of `□` in UTF-8 spell this in Shift JIS.
    if let Some(line) = first(|line| line.starts_with("笆｡")) {
        let message = "this file was UTF-8, and an editor has opened it as Shift JIS: go back to an \
                       earlier copy, and open that as UTF-8";
        return Some((line, message.into()));
    }
    if let Some(line) = first(|line| line.contains([char::REPLACEMENT_CHARACTER, '\0'])) {
        return Some((
            line,
            format!("this line is neither UTF-8 nor {encoding}, or is garbled. {REMEDY}"),
        ));
    }
    let written = Vec::from_iter(new.iter().filter(|line| !line.trim().is_empty()));
    let is_spoilt = 2 * written.iter().filter(|line| line.starts_with('?')).count() > written.len();
    let line = first(|line| line.starts_with('?')).filter(|_| is_spoilt)?;
    Some((line, format!("the Japanese has turned into question marks. {REMEDY}")))
}

/// Read as Shift JIS, most bytes of GBK and EUC are half-width katakana.
fn is_mostly_half_width(text: &str) -> bool {
    const FEWEST: usize = 8;
    let half_width = text.chars().filter(|character| ('｡'..='ﾟ').contains(character)).count();
    half_width >= FEWEST
        && 2 * half_width > text.chars().filter(|character| !character.is_ascii()).count()
}

/// Other systems convert `～` and `－` to look-alikes that CP932 lacks.
fn plain(line: &str) -> String {
    line.chars().map(twin).collect()
}
