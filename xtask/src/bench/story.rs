//! A generated game with the DVD edition's dimensions: 140 messages a script, and 87 flags that stay
//! live for most of the story.

use crate::reference;
use anyhow::{Result, anyhow};
use mitama_arc::{Name, Payload, Writer};
use mitama_script::Encoding;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use std::fs::File;
use std::path::Path;

pub(super) const SCRIPTS: usize = 420;

/// Scripts in one lead character's chain. Every tenth has a way to skip the next.
pub(super) fn write(folder: &Path, scripts: usize) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let (mut writer, mut dice) =
        (Writer::new(File::create(folder.join("text.arc"))?, scripts)?, Pcg32::new(1, 1));
    let (prose, mut below) = (reference::script::sample(), |bound: u32| dice.next_u32() % bound);
    let name = |number: usize| format!("yr1_{number:02}");
    for number in 0..scripts {
        let (switch, counter) = (30 + below(75), below(11));
        let logic = [
            format!(
                "□SLT\n「甲」 a\n「乙」 b\n□a\n□FLG {switch} ON\n□JMP c\n□b\n□FLG {switch} OFF\n□c"
            ),
            if number % 3 == 0 {
                format!("□SLT\n「甲」 d\n「乙」 e\n□d\n□INC {counter}\n□e")
            } else {
                format!("□EQU {} {}", below(11), below(2))
            },
            format!("□FCK {} & {} f\n□JMP g\n□f\n「条件つき」\n□g", 30 + below(75), 30 + below(75)),
            format!("□IFT {} > {} h\n□JMP i\n□h\n「条件つき」\n□i", below(11), below(5)),
            match number + 1 {
                next if next == scripts => "□END".into(),
                next if next % 10 == 0 && next + 1 < scripts => format!(
                    "□RND 12 100\n□IFT 12 > 70 j\n□LOD {}\n□j\n□LOD {}",
                    name(next),
                    name(next + 1)
                ),
                next => format!("□LOD {}", name(next)),
            },
        ];
        let text = format!("{prose}{}\r\n", logic.join("\n").replace('\n', "\r\n"));
        let bytes = Encoding::CP932
            .encode(&text)
            .map_err(|character| anyhow!("`{character}` is not CP932"))?;
        writer.add(Name::new(&format!("{}.txt", name(number)))?, &Payload::pack(bytes))?;
    }
    writer.finish()?;
    Ok(())
}
