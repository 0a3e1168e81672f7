//! The sample games. Pictures and sounds use plain arithmetic alone, so every machine makes the same bytes.

mod canvas;
mod pictures;

use anyhow::{Result, anyhow};
use mitama_arc::{Name, Payload, Writer};
use mitama_script::Encoding;
use mitama_xa::{EncodeOptions, Pcm};
use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

const RATE: i32 = 22050;

/// In hertz.
const MELODY: [i32; 16] =
    [294, 349, 440, 587, 523, 440, 349, 440, 233, 294, 349, 466, 440, 392, 330, 262];

fn folder() -> PathBuf {
    crate::workspace().join("docs/sample")
}

pub fn write() -> Result<()> {
    for (path, bytes) in build()? {
        let path = folder().join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

fn build() -> Result<Vec<(&'static str, Vec<u8>)>> {
    let source = |name: &str| fs::read_to_string(folder().join("source").join(name));
    let text = |name: String| {
        let bytes = Encoding::CP932.encode(&source(&name)?.replace('\n', "\r\n"));
        Ok((name, bytes.map_err(|character| anyhow!("`{character}` is not CP932"))?))
    };
    let scenario = tssystem::listing::assemble(&source("Scenario.tsa")?, &Default::default());
    let pictures = [
        ("bg001.bmp", pictures::harbour_at_dusk()),
        ("bg002.bmp", pictures::cape_at_night(false)),
        ("CG01.bmp", pictures::cape_at_night(true)),
        ("t01_1.bmp", pictures::girl()),
    ];
    Ok(vec![
        (
            "game/text.arc",
            archive(
                (0..5)
                    .map(|number| text(format!("yr1_{number:02}.txt")))
                    .collect::<Result<Vec<_>>>()?,
            )?,
        ),
        ("game/mitama.arc", archive(pictures.map(|(name, picture)| (name, picture.to_bmp())))?),
        ("game/bgm.arc", archive([("S001.xa", tune(&MELODY)?)])?),
        ("game/se.arc", archive([("SE001.xa", tune(&[880])?)])?),
        ("game/kunoichi.arc", archive([("YR1_00_0001.XA", tune(&[523, 587])?)])?),
        ("game/battle.arc", archive([text("cat.pty".into())?])?),
        ("mod/assets/mitama.arc/CG02.png", pictures::cape_at_dawn().to_png()),
        ("tropical/Scenario.dat", scenario.map_err(|errors| anyhow!("{errors:?}"))?.to_bytes()),
    ])
}

fn archive(entries: impl IntoIterator<Item = (impl AsRef<str>, Vec<u8>)>) -> Result<Vec<u8>> {
    let entries: Vec<_> = entries.into_iter().collect();
    let mut writer = Writer::new(Cursor::new(Vec::new()), entries.len())?;
    for (name, data) in entries {
        let payload =
            if data.starts_with(b"KWD1") { Payload::raw(data) } else { Payload::pack(data) };
        writer.add(Name::new(name.as_ref())?, &payload)?;
    }
    Ok(writer.finish()?.into_inner())
}

/// Plucked triangle waves, a third of a second each.
fn tune(pitches: &[i32]) -> Result<Vec<u8>> {
    const NOTE: i32 = RATE / 3;
    let note = |pitch: i32| {
        (0..NOTE).map(move |i| {
            (((i * pitch % RATE - RATE / 2).abs() - RATE / 4) * (NOTE - i) / NOTE) as i16
        })
    };
    let pcm = Pcm::new(RATE as u32, 1, pitches.iter().copied().flat_map(note).collect());
    Ok(mitama_xa::encode(&pcm, &EncodeOptions::default())?)
}

#[test]
fn the_sample_is_what_its_sources_build() {
    for (path, bytes) in build().unwrap() {
        assert!(
            fs::read(folder().join(path)).unwrap() == bytes,
            "{path} is stale: run `cargo xtask sample`"
        );
    }
}
