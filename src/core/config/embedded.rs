//! The configs of `configs/`, built into the program.

macro_rules! embed {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../../configs/", $name, ".toml")))),*] };
}

/// Each config's name and text. One named after a game holds that game's defaults.
pub(crate) const CONFIGS: &[(&str, &str)] = embed![
    "default",
    "quick",
    "dense",
    "original",
    "othello",
    "draughts",
    "tictactoe"
];

/// The embedded config called `name`, `name.toml` or `configs/name.toml`.
pub(crate) fn find(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase();
    let name = name
        .trim_start_matches("configs/")
        .trim_end_matches(".toml");
    CONFIGS
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, text)| *text)
}
