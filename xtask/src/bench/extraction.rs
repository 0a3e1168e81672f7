//! `arc-extract` beside `cp -r` of what it wrote.

use super::{cost, times};
use crate::commands::Commands;
use crate::reference;
use anyhow::Result;
use mitama_arc::{Name, Payload, Writer};
use mitama_xa::{EncodeOptions, Pcm};
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

pub(super) fn run(commands: &Commands, scratch: &Path, scale: f64) -> Result<()> {
    let pictures: Vec<Payload> = (0..16).map(reference::arc::picture).map(Payload::pack).collect();
    let clip = |step: usize| {
        Ok(Payload::raw(mitama_xa::encode(
            &Pcm::new(22050, 1, reference::xa::voice(22_000 + 12_000 * step)),
            &EncodeOptions::default(),
        )?))
    };
    let clips = (0..16).map(clip).collect::<Result<Vec<_>>>()?;

    let (archive, out, copy) = (scratch.join("big.arc"), scratch.join("out"), scratch.join("copy"));
    for (what, payloads, count, extension, flag) in [
        ("pictures", pictures, 600.0, "bmp", "--"),
        ("voice clips, with `--convert`", clips, 8000.0, "xa", "--convert"),
    ] {
        let count = (count * scale) as usize;
        let mut writer = Writer::new(File::create(&archive)?, count)?;
        for (index, payload) in payloads.iter().cycle().take(count).enumerate() {
            writer.add(Name::new(&format!("{index}.{extension}"))?, payload)?;
        }
        let stored = writer.finish()?.metadata()?.len() / 1_000_000;

        let clear = |folder| move || drop(fs::remove_dir_all(folder));
        let extraction =
            cost(&mut commands.command("arc-extract", &[&flag, &archive, &out]), clear(&out))?;
        let copying = cost(Command::new("cp").arg("-r").arg(&out).arg(&copy), clear(&copy))?;
        let written =
            fs::read_dir(&out)?.map(|entry| Ok(entry?.metadata()?.len())).sum::<Result<u64>>()?
                / 1_000_000;
        times(
            &format!("`arc-extract` of {count} {what}, {stored} MB to {written} MB"),
            extraction,
            "`cp -r`",
            copying,
        );
        [&out, &copy].into_iter().try_for_each(fs::remove_dir_all)?;
    }
    Ok(())
}
