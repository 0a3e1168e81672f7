//! The code that a reader sends to a team about one line.

use crate::edition::Edition;
use crate::{Bookmark, Error, Load, Mark, Surroundings, Taken};
use data_encoding::BASE32_NOPAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use std::fmt;
use std::str::FromStr;

/// It ends in the format's version.
const PREFIX: &str = "mitama1";
const NO_RELEASE: &str = "0";
/// Far above the longest route.
const MAX_UNPACKED: usize = 1 << 20;

/// A line, and how a reader came to it. As text it is one word, such as `mitama1-5c0ffee5-PDNAW…`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineReport {
    /// The fingerprint of the patch that was read.
    pub release: Option<String>,
    /// The line.
    pub place: Mark,
    /// The way there. `None` if play went on from a saved state, whose route is unknown.
    pub bookmark: Option<Bookmark>,
    /// In a mod, what finds the line again, and a hash of the options that were taken.
    in_a_mod: Option<(Surroundings, u32)>,
}

/// Where a [`LineReport`] leads in the game as it is now.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reported {
    /// The `script:line`.
    pub target: String,
    /// Whether it is surely the same line. Otherwise it is an equal one, or one in its place.
    pub is_sure: bool,
    /// The line on the reader's own route, if that is known and still leads there.
    pub bookmark: Option<Bookmark>,
}

/// A code has no room for each option.
fn hash_of(options: &[Taken]) -> u32 {
    let numbers = options.iter().flat_map(|option| [option.words, option.label]);
    numbers.fold(0, |hash: u32, number| hash.wrapping_mul(31).wrapping_add(number))
}

impl Edition<'_> {
    pub fn report(self, bookmark: &Bookmark) -> Result<LineReport, Error> {
        let scene = self.scene(bookmark)?;
        let is_played = bookmark.state.is_none() && bookmark.sketch.is_none();
        Ok(LineReport {
            release: self.patched.and_then(|patched| patched.release.clone()),
            place: scene.place,
            in_a_mod: scene
                .bookmark
                .around
                .map(|around| (around, hash_of(&scene.bookmark.options))),
            bookmark: is_played.then_some(scene.bookmark),
        })
    }

    pub fn reported(self, report: &LineReport) -> Option<Reported> {
        let (around, options) = report.in_a_mod.unzip();
        let (place, is_sure) = report.place.found_in(self.game, around)?;
        let on_their_route = |bookmark: &Bookmark| {
            let resumed = self.resume(bookmark, &place, Default::default()).ok()?;
            let taken = self.scene(&resumed.bookmark).ok()?.bookmark.options;
            let is_theirs = options.is_none_or(|options| options == hash_of(&taken));
            (resumed.is_sure && is_theirs).then_some(resumed.bookmark)
        };
        Some(Reported {
            target: place.target(self.game)?,
            is_sure,
            bookmark: report.bookmark.as_ref().filter(|_| is_sure).and_then(on_their_route),
        })
    }
}

impl fmt::Display for LineReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = vec![self.place.0.clone()];
        if let Some((Surroundings { words, above, below, equals }, options)) = self.in_a_mod {
            fields[0] += &format!("\t{words} {above} {below} {equals} {options}");
        }
        if let Some(Bookmark { start, page, route, globals, loads, .. }) = &self.bookmark {
            fields.extend([start.clone(), page.to_string(), route.to_string()]);
            let assignment = |(name, value): (&String, &i32)| format!("{name}={value}");
            fields.extend(globals.iter().map(assignment));
            for Load { decisions, place, globals } in loads {
                fields.push(format!("@{decisions} {}", place.0));
                fields.extend(globals.iter().map(assignment));
            }
        }
        // The checksum of zlib finds a code that was not copied whole.
        let packed = BASE32_NOPAD.encode(&compress_to_vec_zlib(fields.join("\n").as_bytes(), 9));
        write!(f, "{PREFIX}-{}-{packed}", self.release.as_deref().unwrap_or(NO_RELEASE))
    }
}

impl FromStr for LineReport {
    type Err = Error;

    fn from_str(code: &str) -> Result<Self, Error> {
        parse(code.trim()).ok_or(Error::DamagedReport)
    }
}

fn parse(code: &str) -> Option<LineReport> {
    let code = code.to_lowercase();
    let (release, packed) = code.strip_prefix(PREFIX)?.strip_prefix('-')?.split_once('-')?;
    let packed = BASE32_NOPAD.decode(packed.to_uppercase().as_bytes()).ok()?;
    let text =
        String::from_utf8(decompress_to_vec_zlib_with_limit(&packed, MAX_UNPACKED).ok()?).ok()?;
    let mut fields = text.split('\n');
    let mut head = fields.next()?.split('\t');
    let place = Mark(head.next()?.into());
    let in_a_mod = head.next().and_then(|numbers| {
        let numbers =
            Option::<Vec<u32>>::from_iter(numbers.split(' ').map(|one| one.parse().ok()))?;
        let [words, above, below, equals, options] = numbers.try_into().ok()?;
        Some((Surroundings { words, above, below, equals }, options))
    });
    let mut bookmark = fields.next().map(Bookmark::at_top);
    if let Some(bookmark) = &mut bookmark {
        bookmark.page = fields.next()?.parse().ok()?;
        bookmark.route = fields.next()?.parse().ok()?;
        for field in fields {
            if let Some((decisions, place)) =
                field.strip_prefix('@').and_then(|load| load.split_once(' '))
            {
                let (decisions, place) = (decisions.parse().ok()?, Mark(place.into()));
                bookmark.loads.push(Load { decisions, place, globals: Default::default() });
                continue;
            }
            let (name, value) = field.rsplit_once('=')?;
            let globals =
                bookmark.loads.last_mut().map_or(&mut bookmark.globals, |load| &mut load.globals);
            globals.insert(name.into(), value.parse().ok()?);
        }
    }
    Some(LineReport {
        release: (release != NO_RELEASE).then(|| release.into()),
        place,
        bookmark,
        in_a_mod,
    })
}
