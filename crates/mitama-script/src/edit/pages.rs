//! Gives a message new text, around the cues and comments in it.

use super::{Edit, EditError};
use crate::lexer::{needs_quotes, tokens};
use crate::message::NARRATOR;
use crate::{Span, Statement, StatementKind, Token, TokenKind};

impl Edit<'_> {
    /// Sets the text of a message's pages. Its speaker, cues and comments stay as they are.
    ///
    /// Further pages are added at the end. With fewer pages, the cues of those that go join the
    /// last that stays. A page with `￥` in it becomes several, and its cues stay on the first. Bare
    /// narration gains quotes if the new text needs them.
    ///
    /// The syntax has no escapes, so text such as a lone `」` changes the script's meaning. Check
    /// the result where the text is not your own.
    pub fn set_pages(&mut self, statement: &Statement, pages: &[&str]) -> Result<(), EditError> {
        let StatementKind::Message(message) = &statement.kind else {
            return Err(EditError::NotAMessage(statement.line));
        };
        // On failure, none of the message's changes may remain.
        let mut edit = Self { changes: Vec::new(), ..*self };
        let tokens = tokens(self.slice(statement.span)?, statement.span.start);
        let quote =
            tokens.iter().find(|token| token.kind == TokenKind::Open).map(|token| token.span);
        let add_quotes =
            quote.is_none() && (pages.is_empty() || pages.iter().any(|page| needs_quotes(page)));
        if add_quotes {
            edit.replace(Span::at(statement.span.start), &format!("{NARRATOR}「"))?;
        }

        let mut end = quote.map_or(statement.span.start, |quote| quote.end);
        let mut overflow = "";
        for (number, old) in message.pages.iter().enumerate() {
            if let Some(page) = pages.get(number) {
                edit.replace(Span::at(end), overflow)?;
                let text;
                (text, overflow) = page.split_at(page.find('￥').unwrap_or(page.len()));
                if text != old.text {
                    edit.set_text(&tokens, old.span, end.max(old.span.end), text)?;
                }
            } else {
                edit.clear(&tokens, Span { start: end.min(old.span.start), end: old.span.end })?;
            }
            end = end.max(old.span.end);
        }
        edit.replace(Span::at(end), overflow)?;
        for (number, text) in pages.iter().enumerate().skip(message.pages.len()) {
            edit.replace(Span::at(end), &format!("{}{text}", if number > 0 { "￥" } else { "" }))?;
        }
        if add_quotes {
            edit.replace(Span::at(statement.span.end), "」")?;
        }
        self.changes.append(&mut edit.changes);
        Ok(())
    }

    /// Puts `text` where the page's first text is, or at `otherwise` on a page of cues.
    fn set_text(
        &mut self,
        tokens: &[Token],
        page: Span,
        otherwise: u32,
        text: &str,
    ) -> Result<(), EditError> {
        let mut runs =
            tokens[within(tokens, page)].iter().filter(|token| token.kind == TokenKind::Text);
        let Some(first) = runs.next() else { return self.replace(Span::at(otherwise), text) };
        self.replace(first.span, text)?;
        self.clear(
            tokens,
            Span { start: first.span.end, end: runs.next_back().unwrap_or(first).span.end },
        )
    }

    /// Deletes the text and the breaks in `span`, but leaves each comment a line of its own.
    fn clear(&mut self, tokens: &[Token], span: Span) -> Result<(), EditError> {
        for index in within(tokens, span) {
            let is_comment =
                |token: &Token| matches!(token.kind, TokenKind::Comment | TokenKind::Blank);
            let by_comment = || tokens[index.saturating_sub(1)..].iter().take(3).any(is_comment);
            match tokens[index].kind {
                TokenKind::Newline if by_comment() => {}
                TokenKind::Newline | TokenKind::Text | TokenKind::PageBreak => {
                    self.replace(tokens[index].span, "")?
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn within(tokens: &[Token], span: Span) -> std::ops::Range<usize> {
    let first_from = |offset| tokens.partition_point(|token| token.span.start < offset);
    first_from(span.start)..first_from(span.end)
}
