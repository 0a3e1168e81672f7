use crate::Effect;

/// The most backgrounds on a stage. Scripts rarely remove any, so past this the oldest go.
pub const MAX_BACKGROUNDS: usize = 1024;

/// Where a character stands. Slots are drawn in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Against the left edge.
    Left,
    /// Against the right edge.
    Right,
    /// In the middle.
    Centre,
}

/// The pictures on the screen, by name.
#[derive(Clone, Debug, Default, Eq)]
pub struct Stage<'p> {
    pub(crate) backgrounds: Vec<&'p str>,
    /// Kept when their slots are emptied, so that their lists need no new allocation.
    pub(crate) stands: [Stand<'p>; 3],
    /// How many backgrounds at the bottom are as they were when last shown.
    pub(crate) unchanged: usize,
}

/// A character's picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stand<'p> {
    /// Empty when nobody stands here.
    pub(crate) image: &'p str,
    pub(crate) pushed_since: Vec<&'p str>,
}

impl<'p> Stand<'p> {
    /// The picture's name.
    pub fn image(&self) -> &'p str {
        self.image
    }

    /// The backgrounds pushed since the stand was set, even those that are gone again.
    ///
    /// The stand has been removed if any is a picture of 640 × 480. The machine opens no files, so
    /// that is for whoever draws the stage to say.
    pub fn pushed_since(&self) -> &[&'p str] {
        &self.pushed_since
    }

    fn set(&mut self, image: &'p str) {
        self.image = image;
        self.pushed_since.clear();
    }
}

impl PartialEq for Stage<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.backgrounds == other.backgrounds && self.stands == other.stands
    }
}

impl<'p> Stage<'p> {
    /// The backgrounds, from back to front.
    pub fn backgrounds(&self) -> &[&'p str] {
        &self.backgrounds
    }

    /// The stands, from back to front.
    pub fn stands(&self) -> impl Iterator<Item = (Slot, &Stand<'p>)> {
        [Slot::Left, Slot::Right, Slot::Centre]
            .into_iter()
            .zip(&self.stands)
            .filter(|(_, stand)| !stand.image.is_empty())
    }

    /// Applies an effect that edits the stage, and ignores any other.
    pub fn apply(&mut self, effect: &'p Effect) {
        match effect {
            Effect::Image { name, slot: Some(slot) } => self.stands[*slot as usize].set(name),
            Effect::Image { name, slot: None } => self.push(name),
            Effect::Erase { slot: Some(slot), .. } => self.stands[*slot as usize].set(""),
            Effect::Erase { name, slot: None } => {
                if let Some(topmost) =
                    self.backgrounds.iter().rposition(|other| other.eq_ignore_ascii_case(name))
                {
                    self.remove(topmost..topmost + 1);
                }
            }
            Effect::EraseAll => {
                self.remove(0..self.backgrounds.len());
                self.stands.iter_mut().for_each(|stand| stand.set(""));
            }
            _ => {}
        }
    }

    /// Becomes like `other` again, copying only what has changed there since the last time.
    pub(crate) fn show(&mut self, other: &mut Self) {
        let same = std::mem::replace(&mut other.unchanged, other.backgrounds.len());
        self.backgrounds.truncate(same);
        self.backgrounds.extend_from_slice(&other.backgrounds[same..]);
        for (stand, other) in self.stands.iter_mut().zip(&other.stands) {
            stand.image = other.image;
            stand.pushed_since.clone_from(&other.pushed_since);
        }
    }

    fn remove(&mut self, layers: std::ops::Range<usize>) {
        self.unchanged = self.unchanged.min(layers.start);
        self.backgrounds.drain(layers);
    }

    fn push(&mut self, name: &'p str) {
        let is_event_picture =
            |name: &str| matches!(name.as_bytes(), [b'C' | b'c', b'G' | b'g', ..]);
        // This rule leaves at most one on the stage.
        if is_event_picture(name)
            && let Some(earlier) =
                self.backgrounds.iter().rposition(|other| is_event_picture(other))
        {
            self.remove(earlier..earlier + 1);
        }
        if self.backgrounds.len() >= MAX_BACKGROUNDS {
            self.remove(0..MAX_BACKGROUNDS / 8);
        }
        self.backgrounds.push(name);
        for stand in self.stands.iter_mut().filter(|stand| !stand.image.is_empty()) {
            if stand.pushed_since.len() < MAX_BACKGROUNDS && !stand.pushed_since.contains(&name) {
                stand.pushed_since.push(name);
            }
        }
    }
}

/// The colour that a background named `BLACK`, `WHITE` or `RED` fills the screen with.
pub fn plain_colour(name: &str) -> Option<[u8; 3]> {
    let colours = [("BLACK", [0; 3]), ("WHITE", [255; 3]), ("RED", [255, 0, 0])];
    colours
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|(_, colour)| colour)
}

/// Whether a picture's name stands for a file. Plain colours do not, nor do `BG` and `ZZ`, which
/// are assumed to draw nothing.
pub fn needs_file(name: &str) -> bool {
    plain_colour(name).is_none()
        && !["BG", "ZZ"].iter().any(|special| special.eq_ignore_ascii_case(name))
}
