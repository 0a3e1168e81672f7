//! A plain reader of messages: the tests' oracle and the benchmark's baseline.
#![allow(dead_code, reason = "each user takes what it needs")]

/// The line and the page texts of every message, in a script without menus or cues.
pub fn messages(text: &str) -> Vec<(u32, Vec<String>)> {
    let is_blank = |c| c == ' ' || c == '　';
    let (mut bodies, mut depth) = (Vec::<(u32, String)>::new(), 0);
    for (number, line) in (1..).zip(text.lines()) {
        let content = line.trim_matches(is_blank);
        if content.starts_with(['□', '■']) {
            depth = 0;
            continue;
        }
        if content.starts_with("//")
            || content.starts_with("／／")
            || depth == 0 && content.is_empty()
        {
            continue;
        }
        let mut line = line;
        if depth == 0 {
            bodies.push((number, String::new()));
            (depth, line) = line.split_once('「').map_or((0, content), |(_, quoted)| (1, quoted));
        }
        let body = &mut bodies.last_mut().unwrap().1;
        for (at, character) in line.char_indices() {
            match (character, depth) {
                ('」', 1) => {
                    body.push_str(line[at + '」'.len_utf8()..].trim_end_matches(is_blank));
                    depth = 0;
                    break;
                }
                ('」', 2..) => depth -= 1,
                ('「', 1..) => depth += 1,
                _ => {}
            }
            body.push(character);
        }
        body.push('\n');
    }
    let pages = |body: &str| {
        body.split('￥')
            .map(|page| page.trim_matches('\n').to_owned())
            .filter(|page| !page.is_empty())
            .collect()
    };
    bodies.iter().map(|(line, body)| (*line, pages(body))).collect()
}

/// A script of 9 kB, with the game's mix of statements.
pub fn sample() -> String {
    let scene = "□ＢＭＰ　ＢＧ０２２\r\n□ＵＰＤ　クロス\r\n\
        説「夜の図書館で、時計だけが動いていた。」\r\n\
        □ＳＥＶ　ＹＲ１＿０２＿０００５\r\n\
        司書「返却期限は昨日だったはずよ。\r\n理由を聞かせてもらえる？」\r\n\
        ／／ここで間を取る\r\n\
        客「雨で本を濡らしたくなかったんだ。￥\r\n本当に、それだけなんだ。」\r\n\
        司書「それなら仕方がないわね。」\r\n\
        説「判子の音が静かに響いた。」\r\n";
    scene.repeat(30)
}
