//! What people call the versions of a file that they keep for themselves.

use mitama_game::assets::stem;
use mitama_game::is_named_as_copy;

const WORDS: [&str; 9] =
    ["old", "bak", "backup", "orig", "original", "copy", "draft", "wip", "try"];

/// Japanese has no gaps between words.
const PARTS: [&str; 6] = ["下書", "ボツ", "没", "旧", "コピー", "バックアップ"];

pub(crate) fn is_named_as_backup(path: &str) -> bool {
    let name = stem(path).to_lowercase();
    let mut words = name.split(|character: char| !character.is_ascii_alphabetic());
    is_named_as_copy(path)
        || words.any(|word| WORDS.contains(&word))
        || PARTS.iter().any(|part| name.contains(part))
}
