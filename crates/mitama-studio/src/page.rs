//! The page's files, built into the program.

macro_rules! files {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "index.html",
    "icon.svg",
    "css/base.css",
    "css/stage.css",
    "css/views.css",
    "main.js",
    "address.js",
    "dom.js",
    "edits.js",
    "history.js",
    "list.js",
    "notices.js",
    "report.js",
    "server.js",
    "shortcuts.js",
    "sound.js",
    "stage.js",
    "undo.js",
    "views/assets.js",
    "views/checks.js",
    "views/editor.js",
    "views/graph.js",
    "views/lines.js",
    "views/play.js",
    "views/preview.js",
    "views/search.js",
    "views/sidebar.js",
    "views/translate.js",
    "views/welcome.js",
];

/// A file's media type and text.
pub(crate) fn file(name: &str) -> Option<(&'static str, &'static str)> {
    let (_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    let mime = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((mime, text))
}
