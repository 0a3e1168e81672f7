//! `xa2wav` and `wav2xa`.

use crate::console::{self, Console, count};
use crate::files::{self, Draft, InFile};
use crate::{Command, Usage};
use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mitama_xa::{Bits, Decoder, Effort, EncodeOptions, Overflow, wav};
use rayon::prelude::*;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf, is_separator};

/// Decode KWD1 .xa audio to WAV
#[derive(clap::Parser, Debug)]
#[command(
    name = "xa2wav",
    version,
    after_help = "Examples:
  xa2wav S001.xa
  xa2wav voices/ -o wav/
  xa2wav S001.xa -o - | ffplay -"
)]
pub struct XaToWav {
    /// Files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A file, a folder, or - for standard output [default: beside each input]
    #[arg(short, long, value_name = "FILE|DIR|-")]
    output: Option<PathBuf>,
    /// Describe each file and write nothing
    #[arg(long)]
    info: bool,
    /// Clamp samples that overflow, instead of wrapping as the original decoder does
    #[arg(long)]
    clamp: bool,
}

/// Encode WAV as KWD1 .xa audio
#[derive(clap::Parser, Debug)]
#[command(
    name = "wav2xa",
    version,
    after_help = "Examples:
  wav2xa line.wav
  wav2xa theme.wav -o S001.xa --bits 8 --best --loop 88200"
)]
pub struct WavToXa {
    /// Files, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A file or a folder [default: beside each input]
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    /// Bits per sample
    #[arg(long, default_value = "6", value_parser = PossibleValuesParser::new(["4", "6", "8"]).map(bits))]
    bits: Bits,
    /// Search much longer for slightly less noise
    #[arg(long)]
    best: bool,
    /// The frame that a looping player returns to
    #[arg(long = "loop", value_name = "FRAME")]
    loop_start: Option<u32>,
}

fn bits(text: String) -> Bits {
    match text.as_str() {
        "4" => Bits::Four,
        "6" => Bits::Six,
        _ => Bits::Eight,
    }
}

impl Command for XaToWav {
    fn run(self, console: &Console) -> Result<()> {
        let inputs = expand(console, &self.files, "xa");
        if self.info {
            let lines: Vec<_> = inputs
                .par_iter()
                .filter_map(|input| console.attempt(self.describe(input).in_file(input)))
                .collect();
            return console::print(|out| lines.iter().try_for_each(|line| writeln!(out, "{line}")));
        }
        match (self.output.as_deref(), inputs.as_slice()) {
            (Some(pipe), [input]) if pipe == Path::new("-") => {
                self.decode(console, input, |decoder| wav::stream(decoder, io::stdout().lock()))
            }
            (Some(pipe), [input]) if files::is_stream(pipe) => {
                self.decode(console, input, |decoder| wav::stream(decoder, File::create(pipe)?))
            }
            (output, _) => {
                convert_all(console, &self.files, &inputs, output, "wav", |input, file| {
                    self.decode(console, input, |decoder| wav::write(decoder, BufWriter::new(file)))
                })
            }
        }
    }
}

impl XaToWav {
    fn open(&self, input: &Path) -> Result<Decoder<File>> {
        Ok(Decoder::new(File::open(input)?)?.with_overflow(if self.clamp {
            Overflow::Clamp
        } else {
            Overflow::Wrap
        }))
    }

    fn decode(
        &self,
        console: &Console,
        input: &Path,
        write: impl FnOnce(&mut Decoder<File>) -> Result<(), mitama_xa::Error>,
    ) -> Result<()> {
        let mut decoder = self.open(input).in_file(input)?;
        write(&mut decoder).in_file(input)?;
        report_oddities(console, &input.display().to_string(), &decoder);
        if let Some(frame) = decoder.header().loop_start() {
            console.note(format_args!(
                "{}: the WAV has no loop point; `wav2xa --loop {frame}` restores it",
                input.display()
            ));
        }
        Ok(())
    }

    fn describe(&self, input: &Path) -> Result<String> {
        let mut decoder = self.open(input)?;
        while decoder.read(&mut [0; 4096])? > 0 {}
        let header = decoder.header();
        Ok(format!(
            "{}: {} bits, {}, {} Hz, {} frames ({:.2} s), {}, {}",
            input.display(),
            header.bits() as u8,
            count(header.channels().into(), "channel"),
            header.sample_rate(),
            header.frames(),
            f64::from(header.frames()) / f64::from(header.sample_rate()),
            header
                .loop_start()
                .map_or("no loop".into(), |frame| format!("loop from frame {frame}")),
            count(decoder.overflows() as usize, "overflow"),
        ))
    }
}

impl Command for WavToXa {
    fn run(self, console: &Console) -> Result<()> {
        let mut options = EncodeOptions::default();
        (options.bits, options.loop_start) = (self.bits, self.loop_start);
        options.effort = if self.best { Effort::Best } else { Effort::Normal };
        let inputs = expand(console, &self.files, "wav");
        convert_all(console, &self.files, &inputs, self.output.as_deref(), "xa", |input, file| {
            let pcm = wav::read(&files::read(input)?).in_file(input)?;
            file.write_all(&mitama_xa::encode(&pcm, &options).in_file(input)?).in_file(input)
        })
    }
}

/// Warns of what a finished decoder met.
pub(crate) fn report_oddities(console: &Console, place: &str, decoder: &Decoder<impl Read>) {
    let (frames, declared) = (decoder.header().frames(), decoder.header().declared_frames());
    if frames < declared {
        console.warn(format_args!(
            "{place}: the header claims {declared} frames, but the blocks hold {frames}"
        ));
    }
    if decoder.overflows() > 0 {
        let samples = count(decoder.overflows() as usize, "sample");
        console.warn(format_args!("{place}: {samples} overflowed; they wrap, as in the original decoder, unless `xa2wav` is given `--clamp`"));
    }
}

/// Replaces each folder by the files in it that have the extension.
fn expand(console: &Console, paths: &[PathBuf], extension: &str) -> Vec<PathBuf> {
    let inside = |folder: &Path| {
        let mut found = files::list(folder)?;
        found.retain(|path| files::extension(path) == extension);
        anyhow::ensure!(
            !found.is_empty(),
            "{}: there is no .{extension} file in this folder",
            folder.display()
        );
        Ok(found)
    };
    paths
        .iter()
        .flat_map(|path| {
            if path.is_dir() {
                console.attempt(inside(path)).unwrap_or_default()
            } else {
                vec![path.clone()]
            }
        })
        .collect()
}

fn convert_all(
    console: &Console,
    arguments: &[PathBuf],
    inputs: &[PathBuf],
    output: Option<&Path>,
    extension: &str,
    convert: impl Fn(&Path, &mut File) -> Result<()> + Sync,
) -> Result<()> {
    let several = arguments.len() > 1 || arguments[0].is_dir();
    let is_folder = |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(is_separator);
    let destination = |input: &Path| match output {
        None => Ok(input.with_extension(extension)),
        Some(pipe) if pipe == Path::new("-") => {
            bail!(Usage("only `xa2wav` with one input can write to standard output"))
        }
        Some(file) if several && !is_folder(file) && files::extension(file) == extension => {
            bail!(Usage("several inputs need a folder for `-o`"))
        }
        Some(folder) if several || is_folder(folder) => {
            Ok(folder.join(input.file_name().unwrap_or_default()).with_extension(extension))
        }
        Some(file) => Ok(file.into()),
    };

    let protected = files::Inputs::new(inputs);
    let (mut jobs, mut taken) = (Vec::new(), HashMap::new());
    for input in inputs {
        let output = destination(input)?;
        let first = *taken.entry(output.to_string_lossy().to_lowercase()).or_insert(input);
        if let Err(error) = protected.keep(&output) {
            console.error(error);
        } else if first != input {
            console.error(format_args!(
                "{}: {} is already the output of {}",
                input.display(),
                output.display(),
                first.display()
            ));
        } else {
            jobs.push((input, output));
        }
    }
    let progress = console.progress(jobs.len());
    jobs.par_iter().with_max_len(8).for_each(|(input, output)| {
        let draft = input.metadata().in_file(input).and_then(|_| Draft::for_output(output));
        console.attempt(draft.and_then(|mut draft| {
            convert(input, draft.file()).and_then(|()| draft.close().commit())
        }));
        progress.inc(1);
    });
    Ok(())
}
