//! Any bytes print back, spans map onto them, and messages match the plain reader.
#![no_main]

#[path = "../../crates/mitama-script/tests/reference/mod.rs"]
mod reference;

use mitama_script::{Script, StatementKind};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let script = Script::parse(bytes);
    let text = script.text();
    assert_eq!(script.as_bytes(), bytes);
    assert_eq!(
        script.tokens().iter().map(|token| &text[token.span.range()]).collect::<String>(),
        text
    );
    assert!(
        script.diagnostics().iter().all(|diagnostic| text.get(diagnostic.span.range()).is_some())
    );

    let (mut edit, mut messages) = (script.edit(), Vec::new());
    for statement in script.statements() {
        if let StatementKind::Message(message) = &statement.kind {
            messages.push((
                statement.line,
                message.pages.iter().map(|page| page.text.clone()).collect(),
            ));
            edit.set_pages(statement, &["x\ny", "z"]).unwrap();
        }
    }
    // Only invalid bytes beside the new text may get in an edit's way.
    assert!(edit.finish().is_ok() || text.contains('\u{FFFD}') || text.is_empty());

    let beyond_the_plain_reader = ['（', '\t', '\0', '\x1A', '/', '／', 'L', 'l', 'Ｌ', 'ｌ'];
    if !text.contains(beyond_the_plain_reader) && !text.replace("\r\n", "").contains('\r') {
        assert_eq!(messages, reference::messages(text));
    }
});
