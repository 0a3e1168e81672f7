//! Gathers a message's tokens into a speaker and pages.

use crate::text::{cue_char, is_blank, map_chars};
use crate::{Message, Page, Span, Token, TokenKind, Word};
use std::mem::take;

/// The speaker that stands for none.
pub(crate) const NARRATOR: &str = "説";

#[derive(Default)]
pub(crate) struct MessageBuilder {
    message: Message,
    page: Page,
    /// Line breaks that count only if more text follows on this page.
    breaks: usize,
}

impl MessageBuilder {
    pub fn add_line(&mut self, text: &str, tokens: &[Token]) {
        for &Token { kind, span } in tokens {
            match kind {
                TokenKind::Speaker => {
                    let speaker =
                        self.message.speaker.get_or_insert(Word { text: String::new(), span });
                    append(&mut speaker.text, &text[span.range()]);
                    speaker.span.end = span.end;
                }
                TokenKind::Text => {
                    self.cover(span);
                    let breaks = take(&mut self.breaks);
                    if !self.page.text.is_empty() {
                        self.page.text.extend(std::iter::repeat_n('\n', breaks));
                    }
                    append(&mut self.page.text, &text[span.range()]);
                }
                TokenKind::Cue => {
                    self.cover(span);
                    self.page.cues.push(cue(text, span));
                }
                TokenKind::Newline => self.breaks += 1,
                TokenKind::PageBreak => self.turn_page(),
                _ => {}
            }
        }
    }

    pub fn finish(&mut self) -> Message {
        self.turn_page();
        let mut message = take(&mut self.message);
        message
            .speaker
            .take_if(|speaker| matches!(speaker.text.trim_matches(is_blank), "" | NARRATOR));
        message
    }

    fn page_is_empty(&self) -> bool {
        self.page.text.is_empty() && self.page.cues.is_empty()
    }

    fn cover(&mut self, span: Span) {
        self.page.span = if self.page_is_empty() { span } else { self.page.span.to(span) };
    }

    fn turn_page(&mut self) {
        if !self.page_is_empty() {
            match take(&mut self.page) {
                page if self.message.pages.is_empty() => self.message.pages = vec![page],
                page => self.message.pages.push(page),
            }
        }
    }
}

/// Most texts are one piece, and making that at its size is quicker than growing an empty one.
fn append(text: &mut String, piece: &str) {
    if text.is_empty() {
        *text = piece.into();
    } else {
        text.push_str(piece);
    }
}

/// The name inside a cue token.
pub(crate) fn cue(text: &str, span: Span) -> Word {
    Word { text: map_chars(text[span.range()].trim_matches(['（', '）']), cue_char), span }
}
