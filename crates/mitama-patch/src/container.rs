//! The patch file, and the zip that players download it in. Both are zips.

use crate::manifest::Manifest;
use crate::rules::{MAX_JSON, MAX_TOTAL, check_size};
use crate::{About, Captions, Error, Package};
use mitama_files::{File, extension, is_litter};
use std::io::{Cursor, Read, Seek, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipArchive, ZipWriter};

/// What a patch file's name ends in, after the dot.
pub const EXTENSION: &str = "mitama-patch";
/// The Windows program that applies a patch.
pub const APPLIER: &str = "mitama-apply.exe";
/// The page that plays a game and its patch in a browser.
pub const READER: &str = "mitama-reader.html";

const MANIFEST: &str = "manifest.json";
const DATA: &str = "data.bin";
const ABOUT: &str = "about.json";
const CAPTIONS: &str = "captions.json";
/// The folder of a second manifest and its data.
const UNTRANSLATED: &str = "untranslated/";

impl Package {
    /// Reads a patch file, or a zip that has one in it.
    ///
    /// # Errors
    /// If it is damaged, too large or too new, or would write anything but game data.
    pub fn read(file: &File) -> Result<Self, Error> {
        let mut zip = ZipArchive::new(file.open()?)
            .map_err(|_| Error::damaged("it is no zip, or is cut short"))?;
        let is_patch = |name: &Path| extension(name) == EXTENSION && !is_litter(name);
        let names = zip.file_names().filter_map(Result::ok);
        let inside = Vec::from_iter(names.map(String::from).filter(|name| is_patch(name.as_ref())));
        match &inside[..] {
            [] => Self::from_zip(zip),
            [name] => {
                let patch = Cursor::new(member(&mut zip, name, MAX_TOTAL)?);
                Self::from_zip(ZipArchive::new(patch).map_err(Error::damaged)?)
            }
            _ => Err(Error::damaged("it holds several patches")),
        }
    }

    /// The zip for players: the patch file, a note, the [applier](APPLIER) if it is given, and the
    /// reader if it was [set](Self::set_reader). The same package always gives the same bytes.
    ///
    /// # Errors
    /// If the package is over a limit, or has a file twice.
    pub fn to_zip(&self, applier: Option<&[u8]>) -> Result<Vec<u8>, Error> {
        let manifest = self.manifest_json()?;
        let captions = serde_json::to_vec(&self.captions).map_err(Error::damaged)?;
        check_size(CAPTIONS, captions.len() as u64, MAX_JSON)?;
        self.about.check()?;
        let about = serde_json::to_vec(&self.about).map_err(Error::damaged)?;
        let mut members = vec![
            (MANIFEST, &manifest[..]),
            (DATA, &self.data),
            (CAPTIONS, &captions),
            (ABOUT, &about),
        ];
        let names = [MANIFEST, DATA].map(|name| format!("{UNTRANSLATED}{name}"));
        let second_manifest = self.untranslated().map(Self::manifest_json).transpose()?;
        if let Some((untranslated, manifest)) = self.untranslated().zip(second_manifest.as_ref()) {
            members.extend([(&*names[0], &manifest[..]), (&names[1], &untranslated.data)]);
        }
        let patch = pack(members)?;
        check_size("the patch file", patch.len() as u64, MAX_TOTAL)?;

        let (name, note) = (format!("translation.{EXTENSION}"), self.note(applier.is_some()));
        let members = [(name.as_str(), &patch[..]), ("translation-readme.txt", note.as_bytes())];
        let programs = [(APPLIER, applier), (READER, self.reader.as_deref())];
        let programs = programs.into_iter().filter_map(|(name, bytes)| Some((name, bytes?)));
        pack(members.into_iter().chain(programs))
    }

    fn manifest_json(&self) -> Result<Vec<u8>, Error> {
        self.manifest.check()?;
        let manifest = serde_json::to_vec(&self.manifest).map_err(Error::damaged)?;
        check_size(MANIFEST, manifest.len() as u64, MAX_JSON)?;
        check_size(DATA, self.data.len() as u64, MAX_TOTAL)?;
        Ok(manifest)
    }

    /// The manifest and its data in one folder of a patch file.
    fn changes_in(zip: &mut ZipArchive<impl Read + Seek>, folder: &str) -> Result<Self, Error> {
        let [manifest, data] = [MANIFEST, DATA].map(|name| format!("{folder}{name}"));
        let manifest = Manifest::parse(&member(zip, &manifest, MAX_JSON)?)?;
        let length = manifest.data_len() as u64;
        check_size(&data, length, MAX_TOTAL)?;
        if zip.by_name(&data).is_ok_and(|member| member.size() != length) {
            return Err(Error::damaged(format_args!("{data} has the wrong length")));
        }
        Ok(Self { manifest, data: member(zip, &data, MAX_TOTAL)?, ..Self::default() })
    }

    fn from_zip(mut zip: ZipArchive<impl Read + Seek>) -> Result<Self, Error> {
        let changes = Self::changes_in(&mut zip, "")?;
        let untranslated = match zip.index_for_name(&format!("{UNTRANSLATED}{MANIFEST}")) {
            Some(_) => Some(Self::changes_in(&mut zip, UNTRANSLATED)?.into()),
            None => None,
        };
        let captions = match zip.index_for_name(CAPTIONS) {
            Some(_) => Captions::parse(&member(&mut zip, CAPTIONS, MAX_JSON)?)?,
            None => Captions::default(),
        };
        let about = match zip.index_for_name(ABOUT) {
            Some(_) => About::parse(&member(&mut zip, ABOUT, MAX_JSON)?)?,
            None => About::default(),
        };
        Ok(Self { captions, about, untranslated, ..changes })
    }

    fn note(&self, has_applier: bool) -> String {
        let About { name, release, authors, is_mod, .. } = &self.about;
        let mut note = String::new();
        if name.is_some() || release.is_some() || !authors.is_empty() {
            note += &format!("{}\n\n", self.about);
        }
        if let Some(readme) = &self.readme {
            note += &format!("{}\n\n{}\n\n", readme.trim_end(), "-".repeat(72));
        }
        note += if *is_mod { "This is a mod. " } else { "This is a translation patch. " };
        note += include_str!("note.txt");
        if let (lines @ 1.., all) = self.machine_text {
            let percent = (100 * lines).div_ceil(all.max(lines));
            note += &format!(
                "\nA machine translated {lines} of the game's {all} lines ({percent}%), and nobody has\n\
                 reviewed those. Expect mistakes in them.\n"
            );
        }
        if !has_applier {
            note += "\nThis zip does not have mitama-apply.exe. Take it from the download of the\n\
                     mitama toolkit, and put it in the game's folder too.\n";
        }
        if let Some((scheme, _)) = self.table() {
            note += &format!("\n{}\n", self.injector.advice(scheme));
        }
        if self.reader.is_some() {
            note += "\nTo read it without installing anything, on any computer or phone, open\n\
                     mitama-reader.html in a browser. Give it the game's folder and this zip.\n";
        }
        let what =
            if release.is_some() { "This release has the fingerprint" } else { "This is release" };
        note += &format!("\n{what} {}.\n", self.fingerprint());
        // Older versions of Notepad need the mark to read UTF-8.
        let mark = if note.is_ascii() { "" } else { "\u{FEFF}" };
        [mark].into_iter().chain(note.lines().flat_map(|line| [line, "\r\n"])).collect()
    }
}

/// Reads a member to its end, which is what checks its CRC.
fn member(
    zip: &mut ZipArchive<impl Read + Seek>,
    name: &str,
    limit: u64,
) -> Result<Vec<u8>, Error> {
    let member =
        zip.by_name(name).map_err(|error| Error::damaged(format_args!("{name}: {error}")))?;
    let (size, mut bytes) = (member.size(), Vec::new());
    check_size(name, size, limit)?;
    member.take(size + 1).read_to_end(&mut bytes).map_err(Error::damaged)?;
    if bytes.len() as u64 != size {
        return Err(Error::damaged(format_args!("{name} has the wrong length")));
    }
    Ok(bytes)
}

fn pack<'a>(members: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Vec<u8>, Error> {
    let options = SimpleFileOptions::DEFAULT.system(System::Dos);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        let is_packed = name.ends_with(EXTENSION);
        let method =
            if is_packed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        zip.start_file(name, options.compression_method(method)).map_err(Error::damaged)?;
        zip.write_all(bytes).map_err(Error::damaged)?;
    }
    Ok(zip.finish().map_err(Error::damaged)?.into_inner())
}
