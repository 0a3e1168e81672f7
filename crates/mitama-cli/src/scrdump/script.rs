use super::json_lists;
use crate::console::{Console, count};
use crate::excerpt::Excerpt;
use mitama_script::{Diagnostic, Script, Statement, StatementKind, Word};
use serde_json::{Value, json};

/// A file that is no script at all can have a diagnostic on every line.
const MOST_SHOWN: usize = 200;

pub(super) fn report(console: &Console, path: &str, script: &Script) {
    for Diagnostic { kind, line, span, message, .. } in script.diagnostics().iter().take(MOST_SHOWN)
    {
        if kind.is_fatal() {
            console.error(format_args!("{path}: {message}"));
        } else {
            let (is_error, code, line, text) =
                (kind.is_error(), kind.code(), *line as usize, script.text());
            console.say(
                Excerpt {
                    is_error,
                    code,
                    message,
                    path,
                    line,
                    text,
                    span: span.range(),
                    help: Vec::new(),
                }
                .render(),
            );
        }
    }
    if let Some(hidden @ 1..) = script.diagnostics().len().checked_sub(MOST_SHOWN) {
        console.note(format_args!("`--json` lists {} more", count(hidden, "diagnostic")));
    }
    if script.diagnostics().iter().any(|diagnostic| diagnostic.kind.is_error()) {
        console.fail();
    }
}

pub(super) fn tokens(script: &Script) -> String {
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

pub(super) fn tree(script: &Script) -> String {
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

pub(super) fn json(script: &Script) -> String {
    let mut statements =
        script.statements().iter().map(|statement| statement_json(script, statement));
    let mut diagnostics = script.diagnostics().iter().map(|diagnostic| {
        let severity = if diagnostic.kind.is_error() { "error" } else { "warning" };
        json!({
            "code": diagnostic.kind.code(),
            "severity": severity,
            "line": diagnostic.line,
            "message": diagnostic.message,
        })
    });
    json_lists(vec![("statements", &mut statements), ("diagnostics", &mut diagnostics)])
}

fn statement_json(script: &Script, statement: &Statement) -> Value {
    let texts = |words: &[Word]| words.iter().map(|word| word.text.clone()).collect::<Vec<_>>();
    let line = statement.line;
    match &statement.kind {
        StatementKind::Label(label) if label.arguments.is_empty() => {
            json!({"kind": "label", "line": line, "name": label.name.text})
        }
        StatementKind::Label(label) => {
            json!({
                "kind": "label",
                "line": line,
                "name": label.name.text,
                "args": texts(&label.arguments),
            })
        }
        StatementKind::Cues(cues) => json!({"kind": "cue", "line": line, "cues": texts(cues)}),
        StatementKind::Command(command) => {
            json!({
                "kind": "command",
                "line": line,
                "name": command.keyword.name(),
                "args": texts(&command.arguments),
            })
        }
        StatementKind::Message(message) => {
            let pages: Vec<_> = message
                .pages
                .iter()
                .map(|page| json!({"text": page.text, "cues": texts(&page.cues)}))
                .collect();
            json!({
                "kind": "message",
                "line": line,
                "speaker": message.speaker.as_ref().map(|speaker| &speaker.text),
                "pages": pages,
            })
        }
        StatementKind::Menu(menu) => {
            let options: Vec<_> = menu
                .options
                .iter()
                .map(|option| json!({"text": option.text.text, "label": option.label.text}))
                .collect();
            json!({"kind": "menu", "line": line, "options": options})
        }
        _ => {
            json!({"kind": "comment", "line": line, "text": script.text()[statement.span.range()]})
        }
    }
}
