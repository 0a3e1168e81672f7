//! Walks through the XML of a workbook's parts, by the local names of elements.

use quick_xml::Reader;
use quick_xml::escape::{partial_escape, resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};
use std::borrow::Cow;
use std::ops::Range;

pub(super) type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A workbook's elements nest about ten deep.
const MAX_DEPTH: usize = 100;

pub(super) struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    depth: usize,
}

/// An element that has been opened.
pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    depth: usize,
    /// Where its opening tag is.
    pub opening: Range<usize>,
    /// It is written as `<a/>`.
    pub is_closed: bool,
}

impl<'a> Xml<'a> {
    pub fn new(xml: &'a str) -> Self {
        Self { reader: Reader::from_str(xml), depth: 0 }
    }

    /// The next element.
    pub fn next(&mut self) -> Result<Option<Element<'a>>> {
        self.next_below(0)
    }

    /// The next element at any depth inside `parent`. After the last, `parent` is closed.
    pub fn next_in(&mut self, parent: &Element<'_>) -> Result<Option<Element<'a>>> {
        if parent.is_closed { Ok(None) } else { self.next_below(parent.depth) }
    }

    /// The next element with this name.
    pub fn find(&mut self, name: &str) -> Result<Option<Element<'a>>> {
        while let Some(element) = self.next()? {
            if element.name() == name {
                return Ok(Some(element));
            }
        }
        Ok(None)
    }

    fn next_below(&mut self, depth: usize) -> Result<Option<Element<'a>>> {
        while self.depth >= depth {
            let start = self.position();
            let (tag, is_closed) = match self.reader.read_event()? {
                Event::Start(_) if self.depth == MAX_DEPTH => {
                    return Err("it nests too deeply".into());
                }
                Event::Start(tag) => (tag, false),
                Event::Empty(tag) => (tag, true),
                Event::End(_) => {
                    self.depth = self.depth.saturating_sub(1);
                    continue;
                }
                Event::Eof if self.depth > 0 => return Err("a part is cut short".into()),
                Event::Eof => break,
                _ => continue,
            };
            self.depth += usize::from(!is_closed);
            let opening = start..self.position();
            return Ok(Some(Element { tag, depth: self.depth, opening, is_closed }));
        }
        Ok(None)
    }

    /// Passes over the rest of an element, and gives where all of it is.
    pub fn close(&mut self, element: &Element<'_>) -> Result<Range<usize>> {
        while self.next_in(element)?.is_some() {}
        Ok(element.opening.start..self.position())
    }

    /// The text in an element that has just been opened.
    pub fn text(&mut self, element: &Element<'_>) -> Result<Cow<'a, str>> {
        let mut text = Cow::Borrowed("");
        while !element.is_closed && self.depth == element.depth {
            let more = match self.reader.read_event()? {
                Event::Text(more) => more.xml10_content(),
                Event::CData(more) => more.xml10_content(),
                Event::GeneralRef(name) => match name.resolve_char_ref()? {
                    Some(character) => character.to_string().into(),
                    None => resolve_xml_entity(&name).ok_or("it has an unknown entity")?.into(),
                },
                Event::End(_) => {
                    self.depth -= 1;
                    continue;
                }
                Event::Start(_) | Event::Eof => return Err("a text is not closed".into()),
                _ => continue,
            };
            text += more;
        }
        Ok(text)
    }

    pub fn position(&self) -> usize {
        self.reader.buffer_position() as usize
    }
}

impl Element<'_> {
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// What the names of its kind start with, such as `x:`.
    pub fn prefix(&self) -> &str {
        let name = self.tag.name().into_inner();
        &name[..name.len() - self.name().len()]
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        let mut attributes = self.tag.attributes();
        let mut attributes = attributes.with_checks(false).map_while(std::result::Result::ok);
        match attributes.find(|one| one.key.local_name().into_inner() == name)?.value {
            Cow::Borrowed(value) => unescape(value).ok(),
            Cow::Owned(value) => Some(unescape(&value).ok()?.into_owned().into()),
        }
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.attribute(name)?.parse().ok()
    }

    /// Whether an element such as `<strike/>` turns its property on.
    pub fn is_on(&self) -> bool {
        !matches!(self.attribute("val").as_deref(), Some("0" | "false" | "none"))
    }

    /// Its opening tag, with an attribute set or left out.
    pub fn opening_with(&self, name: &str, value: Option<&str>) -> String {
        let mut tag = BytesStart::new(self.tag.name().into_inner());
        let others = self.tag.attributes().map_while(std::result::Result::ok);
        tag.extend_attributes(others.filter(|one| one.key.into_inner() != name));
        tag.extend_attributes(value.map(|value| (name, value)));
        format!("<{}{}>", &*tag, if self.is_closed { "/" } else { "" })
    }
}

/// Changes to a part's text. They must not overlap.
#[derive(Default)]
pub(super) struct Splices(Vec<(Range<usize>, String)>);

impl Splices {
    pub fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.0.push((span, text.into()));
    }

    /// Adds children at the end of the element that takes up `span`.
    pub fn append(&mut self, xml: &str, parent: &Element<'_>, span: Range<usize>, children: &str) {
        if parent.is_closed {
            let name = parent.tag.name().into_inner();
            return self.replace(span.end - "/>".len()..span.end, format!(">{children}</{name}>"));
        }
        let end_tag = xml[..span.end].rfind('<').unwrap_or(span.end);
        self.replace(end_tag..end_tag, children);
    }

    pub fn apply(mut self, xml: &str) -> String {
        self.0.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut out, mut done) = (String::new(), 0);
        for (span, text) in &self.0 {
            out.extend([&xml[done..span.start.max(done)], text]);
            done = span.end.max(done);
        }
        out + &xml[done..]
    }
}

/// A workbook spells what XML cannot hold as `_x0007_`, so text that looks like that is spelt too.
pub(super) fn spell(text: &str) -> Cow<'_, str> {
    let is_illegal = |c| matches!(c, '\0'..='\u{8}' | '\u{B}'..='\u{1F}' | '\u{FFFE}'..='\u{FFFF}');
    let is_spelt =
        |(at, c): (usize, char)| is_illegal(c) || c == '_' && spelt(&text[at..]).is_some();
    if !text.char_indices().any(is_spelt) {
        return partial_escape(text);
    }
    let spell = |(at, c): (usize, char)| match is_spelt((at, c)) {
        true => format!("_x{:04X}_", u32::from(c)),
        false => c.into(),
    };
    partial_escape(String::from_iter(text.char_indices().map(spell)))
}

pub(super) fn unspell(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text;
    }
    let (mut units, mut rest) = (Vec::new(), &*text);
    while let Some(first) = rest.chars().next() {
        let unit = spelt(rest).filter(|_| rest[6..].starts_with('_'));
        match unit {
            Some(unit) => units.push(unit),
            None => units.extend_from_slice(first.encode_utf16(&mut [0; 2])),
        }
        rest = &rest[unit.map_or(first.len_utf8(), |_| "_x0000_".len())..];
    }
    String::from_utf16_lossy(&units).into()
}

/// The number in text that starts like `_x0007`.
fn spelt(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("_x")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}
