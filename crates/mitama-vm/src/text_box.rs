use crate::limit::MAX_PAGE_LEN;
use crate::{Page, Ruby, TextOp};

/// The page that a scenario is building.
#[derive(Clone, Debug, Default)]
pub(crate) struct TextBox {
    pub speaker: String,
    pub text: String,
    /// Only the first `ruby_count` are in use. The others are kept for their memory.
    pub ruby: Vec<Ruby>,
    pub ruby_count: usize,
    pub ruby_open: bool,
    /// The line of the first piece of `text`, and its script.
    pub start: (usize, u32),
    pub continues: bool,
    /// `text` has been given to the host, which may still be reading it.
    pub shown: bool,
}

impl TextBox {
    pub fn has_unshown_text(&self) -> bool {
        !self.shown && !self.text.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.has_unshown_text() && self.text.len() + self.ruby_count > MAX_PAGE_LEN
    }

    pub fn apply(&mut self, op: &TextOp, at: (usize, u32)) {
        if self.shown {
            self.drop_text(true);
        }
        match op {
            TextOp::Clear => {
                self.speaker.clear();
                self.drop_text(false);
            }
            TextOp::Speaker(name) => self.speaker.clone_from(name),
            TextOp::Append(text) => {
                if self.text.is_empty() {
                    self.start = at;
                }
                self.text.push_str(text);
                if self.ruby_open {
                    self.ruby[self.ruby_count - 1].base.end = self.text.len();
                }
            }
            TextOp::RubyStart(reading) => {
                // A reading above nothing gives up its place.
                self.ruby_count -=
                    usize::from(self.readings().last().is_some_and(|ruby| ruby.base.is_empty()));
                if self.ruby_count == self.ruby.len() {
                    self.ruby.push(Ruby { base: 0..0, reading: String::new() });
                }
                let ruby = &mut self.ruby[self.ruby_count];
                ruby.base = self.text.len()..self.text.len();
                ruby.reading.clone_from(reading);
                (self.ruby_count, self.ruby_open) = (self.ruby_count + 1, true);
            }
            TextOp::RubyEnd => self.ruby_open = false,
            TextOp::Show => {}
        }
    }

    pub fn readings(&self) -> &[Ruby] {
        &self.ruby[..self.ruby_count]
    }

    pub fn page(&self) -> Page<'_> {
        let speaker = Some(self.speaker.as_str()).filter(|speaker| !speaker.is_empty());
        Page { speaker, text: &self.text, ruby: self.readings(), continues: self.continues }
    }

    fn drop_text(&mut self, continues: bool) {
        self.text.clear();
        (self.ruby_count, self.ruby_open, self.shown, self.continues) =
            (0, false, false, continues);
    }
}
