use super::{Case, Check, read, same, sha256};
use crate::reference;
use anyhow::{Result, bail, ensure};
use std::path::Path;

pub(super) const CHECKS: &[Check] = &[
    ("KWD1 decodes as the original decoder does", decoding),
    ("KWD1 encodes as well as an exhaustive search", encoding),
];

/// Decibels at 4, 6 and 8 bits, from an outside encoder that tries every filter and shift.
const EXHAUSTIVE: [(&str, [f64; 3]); 2] =
    [("kwd1/speech.wav", [34.9, 46.4, 58.2]), ("kwd1/chord.wav", [33.1, 44.6, 55.9])];

fn samples(path: &Path) -> Result<(hound::WavSpec, Vec<i16>)> {
    let reader = hound::WavReader::open(path)?;
    Ok((reader.spec(), reader.into_samples().collect::<Result<_, _>>()?))
}

fn decoding(case: &Case<'_>) -> Result<()> {
    let table = String::from_utf8(read(case.data("kwd1/expected.tsv"))?)?;
    ensure!(table.lines().count() > 1, "the table is empty");
    for row in table.lines().skip(1) {
        let [file, _, channels, rate, frames, wrapped, hash] =
            row.split('\t').collect::<Vec<_>>()[..]
        else {
            bail!("bad row {row}")
        };
        let (xa, wav) = (case.data("kwd1").join(file), case.scratch("out.wav"));
        case.commands.run("xa2wav", &[&xa, &"-o", &wav])?;
        let (spec, samples) = samples(&wav)?;
        let pcm: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
        same(
            (spec.channels, spec.sample_rate, samples.len() / usize::from(spec.channels)),
            (channels.parse()?, rate.parse()?, frames.parse()?),
        )?;
        same((file, sha256(&pcm).as_str()), (file, hash))?;
        ensure!(
            case.commands.expect(0, "xa2wav", &[&xa, &"-o", &"-"])?.stdout == read(&wav)?,
            "{file} differs in a pipe"
        );
        ensure!(
            case.commands
                .run("xa2wav", &[&xa, &"--info"])?
                .contains(&format!(" {wrapped} overflow")),
            "{file}: overflows"
        );
    }
    Ok(())
}

fn encoding(case: &Case<'_>) -> Result<()> {
    for (file, row) in EXHAUSTIVE {
        let (source, xa) = (samples(&case.data(file))?.1, case.scratch("out.xa"));
        for (bits, exhaustive) in ["4", "6", "8"].into_iter().zip(row) {
            let snr = |flag: &str| {
                case.commands
                    .run("wav2xa", &[&"-o", &xa, &"--bits", &bits, &flag, &case.data(file)])?;
                let mut heard = vec![0; source.len()];
                same(reference::xa::decode_into(&read(&xa)?, false, &mut heard), 0)?;
                anyhow::Ok(reference::xa::snr(&source, &heard))
            };
            let (normal, best) = (snr("--")?, snr("--best")?);
            println!(
                "        {file} at {bits} bits: {normal:.2} dB, {best:.2} with --best, against {exhaustive}"
            );
            ensure!(normal >= exhaustive - 0.05 && best >= exhaustive + 0.25, "too noisy");
        }
    }
    Ok(())
}
