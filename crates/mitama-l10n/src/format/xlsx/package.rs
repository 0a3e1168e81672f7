//! The zip of a workbook: which part is what, and adding or removing a sheet.

use super::xml::{Result, Splices, Xml};
use crate::limits::Size;
use quick_xml::escape::escape;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub(super) const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE: &str = "http://schemas.openxmlformats.org/package/2006";
const MIME: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const TYPES: &str = "[Content_Types].xml";

/// Far more than a game has scripts.
const MAX_RELATIONS: usize = 100_000;

/// New contents by part. `None` removes one.
pub(super) type Parts = BTreeMap<String, Option<String>>;

pub(super) struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// Parts by their names in lower case.
    indices: HashMap<String, usize>,
    workbook: String,
    relations: Vec<Relation>,
    /// Every tab in order, charts too.
    pub tabs: Vec<Tab>,
    pub counts_from_1904: bool,
    pub awaits_calculation: bool,
}

struct Relation {
    id: String,
    /// The last word of its type.
    kind: String,
    part: String,
}

pub(super) struct Tab {
    pub name: String,
    pub part: String,
    pub has_cells: bool,
    number: u32,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let zip = ZipArchive::new(Cursor::new(bytes));
        let mut zip = zip.map_err(|_| "it is cut short, or is another kind of file")?;
        let (mut indices, mut size) = (HashMap::new(), Size::default());
        for index in 0..zip.len() {
            let part = zip.by_index_raw(index)?;
            size.bytes = size.bytes.saturating_add(part.size().try_into()?);
            indices.insert(part_name(part.name_raw()), index);
        }
        size.check()?;
        let (workbook, relations, tabs) = Default::default();
        let mut package = Self {
            zip,
            indices,
            workbook,
            relations,
            tabs,
            counts_from_1904: false,
            awaits_calculation: false,
        };
        let main = package.relations_of("")?.into_iter().find(|one| one.kind == "officeDocument");
        package.workbook = main.ok_or("it has no list of sheets")?.part;
        package.relations = package.relations_of(&package.workbook)?;
        package.read_tabs()?;
        Ok(package)
    }

    fn read_tabs(&mut self) -> Result<()> {
        let text = self.read(&self.workbook)?;
        let mut unused: HashMap<_, _> = self.relations.iter().map(|one| (&*one.id, one)).collect();
        let (mut xml, mut parts) = (Xml::new(&text), HashSet::new());
        while let Some(element) = xml.next()? {
            let is_set = |name| matches!(element.attribute(name).as_deref(), Some("1" | "true"));
            if element.name() == "workbookPr" {
                self.counts_from_1904 = is_set("date1904");
            } else if element.name() == "calcPr" {
                self.awaits_calculation = is_set("fullCalcOnLoad");
            } else if element.name() == "sheet" {
                let relation = element.attribute("id").and_then(|id| unused.remove(&*id));
                let relation = relation.filter(|relation| parts.insert(&relation.part));
                let Relation { kind, part, .. } =
                    relation.ok_or("a sheet has no part of its own")?;
                self.tabs.push(Tab {
                    name: element.attribute("name").unwrap_or_default().into(),
                    part: part.clone(),
                    has_cells: kind == "worksheet",
                    number: element.number("sheetId").unwrap_or(0),
                });
            }
        }
        Ok(())
    }

    /// The size that a zip states may be false, so no more than that is unpacked.
    pub fn read(&self, part: &str) -> Result<String> {
        let mut zip = self.zip.clone();
        let index = self.indices.get(&part.to_lowercase());
        let file = zip.by_index(*index.ok_or_else(|| format!("it lacks `{part}`"))?)?;
        let size = file.size();
        let mut text = String::with_capacity(size as usize);
        file.take(size + 1).read_to_string(&mut text)?;
        if text.len() as u64 > size {
            return Err(format!("`{part}` is longer than it says").into());
        }
        // The parser's positions start after a byte-order mark.
        Ok(text.strip_prefix('\u{FEFF}').map(Into::into).unwrap_or(text))
    }

    /// The checksum and the size of a part.
    pub fn version_of(&self, part: &str) -> Option<(u32, u64)> {
        let mut zip = self.zip.clone();
        let file = zip.by_index_raw(*self.indices.get(&part.to_lowercase())?).ok()?;
        Some((file.crc32(), file.size()))
    }

    /// The part of a kind that the whole workbook shares, such as `styles`.
    pub fn shared(&self, kind: &str) -> Option<&str> {
        let relation = self.relations.iter().find(|relation| relation.kind == kind);
        relation.map(|relation| &*relation.part).filter(|part| self.version_of(part).is_some())
    }

    /// The parts of these kinds that belong to one tab, in the order of the kinds.
    pub fn attached(&self, tab: &Tab, kinds: &[&str]) -> Result<Vec<String>> {
        let relations = self.relations_of(&tab.part)?;
        let of_kind = |kind: &&str| relations.iter().find(|relation| relation.kind == *kind);
        let parts = kinds.iter().filter_map(of_kind).map(|relation| relation.part.clone());
        Ok(parts.filter(|part| self.version_of(part).is_some()).collect())
    }

    /// Where the links of one tab lead.
    pub fn addresses(&self, tab: &Tab) -> Result<impl Iterator<Item = String>> {
        let relations = self.relations_of(&tab.part)?.into_iter();
        Ok(relations.filter(|relation| relation.kind == "hyperlink").map(|relation| relation.part))
    }

    fn relations_of(&self, part: &str) -> Result<Vec<Relation>> {
        let list = list_of_relations(part);
        let text =
            self.version_of(&list).map(|_| self.read(&list)).transpose()?.unwrap_or_default();
        let (mut xml, mut relations) = (Xml::new(&text), Vec::new());
        while let Some(element) = xml.find("Relationship")? {
            let [id, kind, target] =
                ["Id", "Type", "Target"].map(|name| element.attribute(name).unwrap_or_default());
            let kind = kind.rsplit('/').next().unwrap_or_default().into();
            relations.push(Relation { id: id.into(), kind, part: resolve(part, &target) });
            if relations.len() > MAX_RELATIONS {
                return Err(format!("it is over the limit of {MAX_RELATIONS} parts").into());
            }
        }
        Ok(relations)
    }

    /// The workbook with new `parts`, without the `removed` tabs, and with the `added` sheets last.
    pub fn write(
        &self,
        mut parts: Parts,
        removed: &HashSet<usize>,
        added: Vec<(&str, String)>,
    ) -> Result<Vec<u8>> {
        for part in removed.iter().map(|&index| &self.tabs[index].part) {
            parts.extend([(part.clone(), None), (list_of_relations(part), None)]);
        }
        // This lists the cells that have formulas. Excel makes it anew, and objects if it is wrong.
        parts.extend(self.shared("calcChain").map(|part| (part.into(), None)));

        let first_number = self.tabs.iter().map(|tab| u64::from(tab.number)).max().unwrap_or(0) + 1;
        let numbers = (first_number..).map(|number| {
            (number, resolve(&self.workbook, &format!("worksheets/sheet{number}.xml")))
        });
        let mut numbers = numbers.filter(|(number, part)| {
            self.version_of(part).is_none()
                && self.relations.iter().all(|relation| relation.id != format!("sheet{number}"))
        });
        let mut new_tabs = Vec::new();
        for ((name, xml), (number, part)) in added.into_iter().zip(&mut numbers) {
            parts.insert(part.clone(), Some(xml));
            new_tabs.push(NewTab { name, number, part });
        }
        if !new_tabs.is_empty() || !removed.is_empty() {
            let text = parts.remove(&self.workbook).flatten();
            let text = text.map_or_else(|| self.read(&self.workbook), Ok)?;
            parts.insert(self.workbook.clone(), Some(self.tabs_with(&text, removed, &new_tabs)?));
        }
        if !new_tabs.is_empty() || parts.values().any(Option::is_none) {
            let lists = self.lists_with(&parts, &new_tabs)?;
            parts.extend(lists.map(|(name, text)| (name, Some(text))));
        }

        let changed = HashSet::<_>::from_iter(parts.keys().map(|name| name.to_lowercase()));
        let (mut old, mut out) = (self.zip.clone(), ZipWriter::new(Cursor::new(Vec::new())));
        for index in 0..old.len() {
            let part = old.by_index_raw(index)?;
            if !changed.contains(&part_name(part.name_raw())) {
                out.raw_copy_file(part)?;
            }
        }
        pack(out, parts)
    }

    /// The main part, changed so that a spreadsheet works out every formula again on opening it.
    pub fn recalculating(&self) -> Result<(String, Option<String>)> {
        let (text, mut splices) = (self.read(&self.workbook)?, Splices::default());
        if let Some(element) = Xml::new(&text).find("calcPr")? {
            splices.replace(
                element.opening.clone(),
                element.opening_with("fullCalcOnLoad", Some("1")),
            );
        }
        Ok((self.workbook.clone(), Some(splices.apply(&text))))
    }

    fn tabs_with(
        &self,
        text: &str,
        removed: &HashSet<usize>,
        added: &[NewTab<'_>],
    ) -> Result<String> {
        let kept = (0..self.tabs.len()).filter(|index| !removed.contains(index));
        let new_indices: HashMap<usize, usize> = kept.zip(0..).collect();
        let new_index = |old: u32| new_indices.get(&(old as usize)).map(usize::to_string);
        let (mut xml, mut splices) = (Xml::new(text), Splices::default());
        while let Some(element) = xml.next()? {
            match element.name() {
                "sheets" => {
                    let mut indices = 0..;
                    while let Some(sheet) = xml.next_in(&element)? {
                        if indices.next().is_some_and(|index| removed.contains(&index)) {
                            splices.replace(xml.close(&sheet)?, "");
                        }
                    }
                    let (x, span) = (element.prefix(), element.opening.start..xml.position());
                    let sheet = |NewTab { name, number, .. }: &NewTab<'_>| {
                        let name = escape(*name);
                        format!(
                            r#"<{x}sheet xmlns:r="{OFFICE}" name="{name}" sheetId="{number}" r:id="sheet{number}"/>"#
                        )
                    };
                    splices.append(
                        text,
                        &element,
                        span,
                        &String::from_iter(added.iter().map(sheet)),
                    );
                }
                // The rest hold the indices of tabs. If the active tab were not the selected one,
                // Excel would type into both.
                "workbookView" if !removed.is_empty() => {
                    let active =
                        element.number("activeTab").and_then(new_index).unwrap_or("0".into());
                    let view =
                        format!(r#"<{}workbookView activeTab="{active}"/>"#, element.prefix());
                    splices.replace(xml.close(&element)?, view);
                }
                "customWorkbookViews" if !removed.is_empty() => {
                    splices.replace(xml.close(&element)?, "")
                }
                "definedName" => match element.number("localSheetId").map(new_index) {
                    Some(Some(index)) => {
                        let opening = element.opening_with("localSheetId", Some(&index));
                        splices.replace(element.opening.clone(), opening);
                    }
                    Some(None) => splices.replace(xml.close(&element)?, ""),
                    None => {}
                },
                _ => {}
            }
        }
        Ok(splices.apply(text))
    }

    /// The two lists that name every part.
    fn lists_with(&self, parts: &Parts, added: &[NewTab<'_>]) -> Result<[(String, String); 2]> {
        let rewrite =
            |list: String, key: &str, entry: &dyn Fn(&NewTab<'_>) -> String| -> Result<_> {
                let text = self.read(&list)?;
                let (mut xml, mut splices) = (Xml::new(&text), Splices::default());
                let root = xml.next()?.ok_or("a list of its parts is empty")?;
                while let Some(element) = xml.next_in(&root)? {
                    let part = element.attribute(key).map(|name| resolve(&self.workbook, &name));
                    if part.is_some_and(|part| parts.get(&part) == Some(&None)) {
                        splices.replace(xml.close(&element)?, "");
                    }
                }
                let entries = added.iter().map(|tab| format!("<{}{}/>", root.prefix(), entry(tab)));
                let span = root.opening.start..xml.position();
                splices.append(&text, &root, span, &String::from_iter(entries));
                Ok((list, splices.apply(&text)))
            };
        let relations = rewrite(
            list_of_relations(&self.workbook),
            "Target",
            &|NewTab { number, .. }| {
                format!(
                    r#"Relationship Id="sheet{number}" Type="{OFFICE}/worksheet" Target="worksheets/sheet{number}.xml""#
                )
            },
        );
        let types = rewrite(TYPES.into(), "PartName", &|NewTab { part, .. }| {
            format!(r#"Override PartName="/{}" ContentType="{MIME}.worksheet+xml""#, escape(part))
        });
        Ok([relations?, types?])
    }
}

struct NewTab<'a> {
    name: &'a str,
    number: u64,
    part: String,
}

/// A workbook without sheets.
pub(super) fn blank(styles: String) -> Result<Vec<u8>> {
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships xmlns="{PACKAGE}/relationships"><Relationship Id="rId1" Type="{OFFICE}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let types = [
        format!(r#"<Types xmlns="{PACKAGE}/content-types">"#),
        r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#.into(),
        r#"<Default Extension="xml" ContentType="application/xml"/>"#.into(),
        format!(r#"<Override PartName="/xl/workbook.xml" ContentType="{MIME}.sheet.main+xml"/>"#),
        format!(r#"<Override PartName="/xl/styles.xml" ContentType="{MIME}.styles+xml"/></Types>"#),
    ];
    let workbook = format!(
        r#"<workbook xmlns="{MAIN}" xmlns:r="{OFFICE}"><bookViews><workbookView/></bookViews><sheets/></workbook>"#
    );
    let parts = [
        (TYPES, types.concat()),
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", relation("styles", "styles.xml")),
        ("xl/workbook.xml", workbook),
        ("xl/styles.xml", styles),
    ];
    let parts = parts.map(|(name, xml)| (name.into(), Some(declared(&xml))));
    pack(ZipWriter::new(Cursor::new(Vec::new())), parts.into())
}

pub(super) fn declared(xml: &str) -> String {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n{xml}")
}

/// Compresses the parts side by side, each in a zip of its own, and copies them over.
fn pack(mut out: ZipWriter<Cursor<Vec<u8>>>, parts: Parts) -> Result<Vec<u8>> {
    let compress = |(name, text): (String, String)| -> Result<_> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(name, SimpleFileOptions::default().compression_level(Some(3)))?;
        zip.write_all(text.as_bytes())?;
        Ok(zip.finish_into_readable()?)
    };
    let parts = Vec::from_iter(parts.into_iter().filter_map(|(name, text)| Some((name, text?))));
    for mut zip in parts.into_par_iter().map(compress).collect::<Result<Vec<_>>>()? {
        out.raw_copy_file(zip.by_index_raw(0)?)?;
    }
    Ok(out.finish()?.into_inner())
}

fn part_name(raw: &[u8]) -> String {
    String::from_utf8_lossy(raw).replace('\\', "/").to_lowercase()
}

fn list_of_relations(part: &str) -> String {
    let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{name}.rels")
}

/// The part that another one names.
fn resolve(from: &str, target: &str) -> String {
    let mut path = Vec::from_iter(from.split('/').filter(|_| !target.starts_with('/')));
    path.pop();
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path.join("/")
}
