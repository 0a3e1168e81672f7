//! A hook replaces stand-ins as it draws them, so commands, labels and cues keep theirs.

use crate::lexer::tokens;
use crate::message::NARRATOR;
use crate::{Keyword, TokenKind, narrow};
use mitama_cp932::CharacterTable;

pub(crate) fn with_stand_ins_replaced(text: &str, characters: &CharacterTable) -> String {
    let mut replaced = String::with_capacity(text.len());
    let mut command = None;
    for token in tokens(text, 0) {
        let piece = &text[token.span.range()];
        let is_drawn = match token.kind {
            TokenKind::Text => true,
            TokenKind::Speaker => piece.trim() != NARRATOR,
            TokenKind::Word => {
                command.is_some_and(|word: Option<Keyword>| word.is_some_and(is_title))
            }
            _ => false,
        };
        match token.kind {
            TokenKind::Word => _ = command.get_or_insert_with(|| Keyword::find(&narrow(piece))),
            TokenKind::Newline => command = None,
            _ => {}
        }
        if is_drawn {
            replaced.extend(piece.chars().map(|character| characters.drawn(character)));
        } else {
            replaced.push_str(piece);
        }
    }
    replaced
}

fn is_title(keyword: Keyword) -> bool {
    keyword.name() == "STS"
}
