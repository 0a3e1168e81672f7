//! A script for people to read.

use mitama_script::{Script, Statement, StatementKind, Word};

pub(crate) fn text(script: &Script) -> String {
    let lines = script.text().trim_end_matches(['\0', '\x1A']).lines();
    lines.flat_map(|line| [line, "\n"]).collect()
}

pub(crate) fn tokens(script: &Script) -> String {
    let mut line = 1;
    let describe = |token: mitama_script::Token| {
        let text = &script.text()[token.span.range()];
        let description = format!(
            "{line:>5} {:<14} {:<10} {text:?}\n",
            format!("{:?}", token.span),
            format!("{:?}", token.kind)
        );
        line += usize::from(text.ends_with('\n'));
        description
    };
    script.tokens().into_iter().map(describe).collect()
}

pub(crate) fn tree(script: &Script) -> String {
    let child = |text: String| format!("\n          {text}");
    let describe = |statement: &Statement| match &statement.kind {
        StatementKind::Label(label) => format!("label {:?}", label.name),
        StatementKind::Cues(cues) => format!("cues {cues:?}"),
        StatementKind::Command(line) => match &line.command {
            Some(command) => format!("command {} {command:?}", line.keyword.name()),
            None => {
                format!("command {} with bad arguments {:?}", line.keyword.name(), line.arguments)
            }
        },
        StatementKind::Message(message) => {
            let cues = |cues: &[Word]| {
                if cues.is_empty() { String::new() } else { format!(" cues {cues:?}") }
            };
            let pages: String = message
                .pages
                .iter()
                .map(|page| child(format!("page {:?}{}", page.text, cues(&page.cues))))
                .collect();
            format!(
                "message {}{pages}",
                message
                    .speaker
                    .as_ref()
                    .map_or("(narration)".into(), |speaker| format!("{speaker:?}"))
            )
        }
        StatementKind::Menu(menu) => {
            let options: String = menu
                .options
                .iter()
                .map(|option| child(format!("option {:?} -> {:?}", option.text, option.label)))
                .collect();
            format!("menu {}{options}", menu.keyword.name())
        }
        _ => format!("comment {:?}", &script.text()[statement.span.range()]),
    };
    // Rust's quoting would hide the full-width space, which is ordinary text here.
    script
        .statements()
        .iter()
        .map(|statement| {
            format!(
                "{:>5}  {}\n",
                statement.line,
                describe(statement).replace("\\u{3000}", "\u{3000}")
            )
        })
        .collect()
}
