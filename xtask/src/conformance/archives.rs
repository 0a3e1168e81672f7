use super::{Case, Check, fields, pixels, read, same, same_file, sha256, text, tree};
use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub(super) const CHECKS: &[Check] = &[
    ("odd.arc extracts to the known hashes", |case| {
        hashes(case, "odd.arc", &case.answers("odd.json")?)
    }),
    ("mini/ extracts to the known hashes", mini_hashes),
    ("both .pak layouts hold the same tree", pak_layouts),
    ("every archive repacks identically, converted or not", repacks),
    ("full/ packs to the smallest possible size", smallest),
];

fn hashes(case: &Case<'_>, archive: &str, expected: &Value) -> Result<()> {
    let folder = case.extract(archive, archive)?;
    same(tree(&folder)?.len(), fields(expected)?.len())?;
    fields(expected)?
        .iter()
        .try_for_each(|(name, hash)| same(sha256(&read(folder.join(name))?).as_str(), text(hash)?))
}

fn mini_hashes(case: &Case<'_>) -> Result<()> {
    let answers = case.answers("mini.json")?;
    fields(&answers["sha256"])?
        .iter()
        .try_for_each(|(archive, expected)| hashes(case, &format!("mini/{archive}"), expected))
}

fn pak_layouts(case: &Case<'_>) -> Result<()> {
    let (first, interleaved) = (
        case.extract("tropical/tables-first.pak", "a")?,
        case.extract("tropical/interleaved.pak", "b")?,
    );
    same(tree(&first)?, tree(&interleaved)?)?;
    tree(&first)?
        .iter()
        .try_for_each(|file| same_file(first.join(file), interleaved.join(file)))?;
    pixels(first.join("bg/bg_harbor.hse")).context("a decoded .hse is a PNG")?;
    case.commands.run("arc-pack", &[&interleaved, &case.scratch("new.pak")])?;
    same_file(case.scratch("new.pak"), case.data("tropical/tables-first.pak"))
}

fn repacks(case: &Case<'_>) -> Result<()> {
    let mut archives = tree(case.data)?;
    archives.retain(|path| {
        path.extension().is_some_and(|extension| extension == "arc" || extension == "pak")
    });
    ensure!(!archives.is_empty(), "there are no archives");
    for (archive, flag) in
        archives.iter().flat_map(|archive| [(archive, "--"), (archive, "--convert")])
    {
        let (original, folder) =
            (case.data.join(archive), case.scratch(&format!("files{flag}")).join(archive));
        let repacked = case.scratch("repacked").join(archive);
        case.commands.run("arc-extract", &[&flag, &original, &folder])?;
        case.commands.run("arc-pack", &[&folder, &repacked, &"--base", &original])?;
        same_file(repacked, original)?;
    }
    Ok(())
}

fn smallest(case: &Case<'_>) -> Result<()> {
    let (scripts, packed, again) =
        (case.extract("full/text.arc", "a")?, case.scratch("text.arc"), case.scratch("b"));
    case.commands.run("arc-pack", &[&scripts, &packed])?;
    case.commands.run("arc-extract", &[&packed, &again])?;
    tree(&scripts)?.iter().try_for_each(|file| same_file(again.join(file), scripts.join(file)))?;
    let (size, optimal) = (
        read(packed)?.len() as u64,
        case.answers("full.json")?["optimal_archive_bytes"].as_u64().context("no size")?,
    );
    println!("        {size} bytes, against an optimum of {optimal}");
    ensure!(size * 1000 <= optimal * 1001, "over 0.1% larger");
    Ok(())
}
