//! The pages' static files. All are compiled in, so no path reaches the disk.

use super::http::Response;

const STYLE: &str = concat!(
    include_str!("page/layout.css"),
    include_str!("page/controls.css"),
    include_str!("page/board.css")
);

/// Pairs the address of each script with its text.
macro_rules! scripts {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("page", $path)))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "/board.js",
    "/page.js",
    "/play.js",
    "/watch.js",
    "/play/actions.js",
    "/play/chances.js",
    "/play/heat.js",
    "/play/keys.js",
    "/play/moves.js",
    "/play/picking.js",
    "/play/records.js",
    "/play/review.js",
    "/play/server.js",
    "/play/setup.js",
    "/play/state.js",
    "/play/status.js",
];

/// The file at `path`, on a site whose HTML is `page`.
pub(super) fn find(page: &'static str, path: &str) -> Option<Response> {
    let (content_type, text) = match path {
        "/" => ("text/html", page),
        "/style.css" => ("text/css", STYLE),
        "/icon.svg" => ("image/svg+xml", include_str!("page/icon.svg")),
        _ => {
            let &(_, script) = SCRIPTS.iter().find(|(known, _)| *known == path)?;
            ("text/javascript", script)
        }
    };
    Some(Response::file(content_type, text))
}
