//! Ids. Exported files hold them, so how they are made must never change within a version.
//!
//! An entry's id is `v1:script:hash:n`. The hash covers the entry's kind, speaker and text, and `n`
//! counts equal entries in the script. So an id survives edits elsewhere, and dies with its source.

const VERSION: &str = "v1";

/// Names an entry within its script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub hash: u64,
    /// Which of the entries with this hash it is, from 1.
    pub number: usize,
}

/// What an id is about.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    /// The key is `None` if that part of the id is garbled.
    Entry {
        script: &'a str,
        key: Option<Key>,
    },
    Speaker(&'a str),
}

/// 48 bits of FNV-1a.
pub(crate) fn hash(kind: &str, speaker: &str, text: &str) -> u64 {
    let bytes = [kind, "\0", speaker, "\0", text].into_iter().flat_map(str::bytes);
    let hash = bytes.fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    });
    (hash ^ hash >> 48) & 0xFFFF_FFFF_FFFF
}

pub(crate) fn of_entry(script: &str, Key { hash, number }: Key) -> String {
    format!("{VERSION}:{script}:{hash:012x}:{number}")
}

pub(crate) fn of_speaker(speaker: &str) -> String {
    format!("{VERSION}-speaker:{speaker}")
}

/// `None` if this release writes no such id.
pub(crate) fn subject(id: &str) -> Option<Subject<'_>> {
    match id.strip_prefix(VERSION)?.split_once(':')? {
        ("-speaker", speaker) => Some(Subject::Speaker(speaker)),
        ("", rest) => {
            let (rest, number) = rest.rsplit_once(':')?;
            let (script, hash) = rest.rsplit_once(':')?;
            let key = u64::from_str_radix(hash, 16).ok().zip(number.parse().ok());
            Some(Subject::Entry { script, key: key.map(|(hash, number)| Key { hash, number }) })
        }
        _ => None,
    }
}
