//! The pages' static files. All are compiled in, so no path reaches the disk.

use super::http::{Answer, Request, Response, refuse};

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

/// The file that is asked for, where the HTML at `/` is `page`.
pub(super) fn serve(request: &Request, page: &'static str) -> Answer {
    let (content_type, text) = match request.path.as_str() {
        "/" => ("text/html", page),
        "/style.css" => ("text/css", STYLE),
        "/icon.svg" => ("image/svg+xml", include_str!("page/icon.svg")),
        path => match SCRIPTS.iter().find(|(known, _)| *known == path) {
            Some(&(_, script)) => ("text/javascript", script),
            None => return refuse(404, "there is nothing at this address"),
        },
    };
    request.require_method("GET")?;
    Ok(Response::new(content_type, text.to_owned()))
}
