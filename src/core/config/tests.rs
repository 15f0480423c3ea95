use super::{Config, ConfigBuilder};
use crate::{
    Registry,
    core::game::properties::{config, jumble},
};
use proptest::prelude::*;

fn refusal(text: &str) -> String {
    ConfigBuilder::from_text(text, Some("my.toml"))
        .and_then(|builder| Registry::built_in().resolve(&builder))
        .unwrap_err()
        .to_string()
}

#[test]
fn every_embedded_config_resolves_and_reads_back() {
    for name in Registry::built_in().embedded_config_names() {
        let config = Config::load(name).unwrap();
        assert_eq!(Config::parse(&config.to_string()), Ok(config));
    }
}

#[test]
fn a_game_brings_its_own_defaults() {
    assert_eq!(Config::parse("game = 'Othello'"), Config::load("othello"));
    assert_eq!(Config::parse(""), Config::load("default"));
}

#[test]
fn ordinary_spellings_read_like_clean_ones() {
    let clean = Config::parse(
        "seed = 0\n[mutation]\nrate = 1.0\nkind = \"self-adaptive\"\n[tournament]\nopponents = [\"classic\"]",
    );
    let casual = "\u{feff}Seed = 0\r\n\r\n[Mutation]\r\nRATE = 1\r\nkind = 'Self_Adaptive'\r\n[tournament]\r\nopponents = 'classic'\r\n[stop]";
    assert_eq!(Config::parse(casual), clean);
    assert_eq!(clean.unwrap().seed, 0);
}

#[test]
fn a_fault_is_named_with_its_file_line_and_fix() {
    for (text, place, fix) in [
        (
            "\n[population]\nsise = 8",
            "line 3: unknown key `population.sise`",
            "`population.size`",
        ),
        ("depth = 4", "line 1: unknown key `depth`", "`search.depth`"),
        (
            "[search]\nseed = 4",
            "line 2: unknown key `search.seed`",
            "`seed`",
        ),
        ("search.threads = 2", "line 1: unknown key", "`--threads N`"),
        ("seeds = 5", "line 1: unknown key", "`--seeds"),
        (
            "rules_edition = 2",
            "line 1, rules_edition: gomoku's rules have no edition 2",
            "leave it out",
        ),
        (
            "population = 8",
            "line 1, population: 8 does not fit",
            "population.size",
        ),
        (
            "seed = 'one'",
            "line 1, seed: \"one\" does not fit",
            "a whole number",
        ),
        ("seed = -1", "line 1, seed", "not negative"),
        (
            "search.depth = 2.5",
            "line 1, search.depth",
            "a whole number",
        ),
        ("search.depth = 300", "line 1, search.depth", "smaller"),
        (
            "search.depth = 13",
            "line 1, search.depth: 13 is out of range",
            "from 1 to 12",
        ),
        (
            "mutation.rate = nan",
            "line 1, mutation.rate: NaN is out of range",
            "from 0 to 1",
        ),
        (
            "mutation.sigma = inf",
            "line 1, mutation.sigma: inf is out of range",
            "from 0 to 100",
        ),
        (
            "population.size = 1",
            "line 1, population.size",
            "from 2 to 4096",
        ),
        ("game = 'chess'", "line 1, game", "`othello`"),
        (
            "game = 'othello'\nboard.size = 9",
            "line 2, board.size",
            "remove",
        ),
        (
            "seed = 1\nSEED = 2",
            "line 2: `seed` is already set on line 1",
            "remove one",
        ),
        ("seed = 1\nmutation.rate = 0,5", "line 2", "write TOML"),
    ] {
        let message = refusal(text);
        let (first, second) = message.split_once("\n  fix: ").unwrap();
        assert!(
            first.starts_with(&format!("my.toml: {place}")) && second.contains(fix),
            "{message}"
        );
    }
}

#[test]
fn a_key_that_is_like_no_other_gets_no_guess() {
    assert!(!refusal("search.quiescence = 1").contains("did you mean"));
}

#[test]
fn a_later_setting_wins_and_is_blamed() {
    let mut builder = ConfigBuilder::from_text("seed = 5", None).unwrap();
    builder.set("seed=6", "--set").unwrap();
    builder.set("strategy.kind = cma", "--set").unwrap();
    assert_eq!(
        Registry::built_in().resolve(&builder),
        Config::parse("seed = 6\nstrategy.kind = 'cma'")
    );
    builder.set("generations=0", "--generations").unwrap();
    assert!(
        Registry::built_in()
            .resolve(&builder)
            .unwrap_err()
            .to_string()
            .starts_with("--generations, generations: 0 is out of range")
    );
}

const VERSION_1: &str = include_str!("../../../checkpoints/gomoku-patterns.toml");

#[test]
fn champion_keeps_its_meaning_in_a_config_of_version_1() {
    let old = VERSION_1.replace(r#"opponent = "classic""#, r#"opponent = "Champion@4""#);
    let opponent = |text: &str| Config::parse(text).unwrap().measure.opponent;
    assert_eq!(opponent(&old), "champion-1@4");
    assert_eq!(opponent(&format!("format = 2\n{old}")), "Champion@4");
    assert_eq!(opponent("measure.opponent = 'champion'"), "champion");
    assert!(
        Config::parse(&old)
            .unwrap()
            .to_string()
            .starts_with("format = 2\n")
    );
    assert!(refusal("format = 3\nnew_key = 1").contains("upgrade evoku"));
}

#[test]
fn a_step_size_of_version_1_still_drops_to_zero_at_once() {
    let mut old: toml::Table = VERSION_1.parse().unwrap();
    old["strategy"]["kind"] = "antithetic".into();
    old["mutation"]["final_sigma"] = 0.0.into();
    old["mutation"]["decay_generations"] = 50.into();
    let decay = |text: &str| Config::parse(text).unwrap().mutation.decay_generations;
    assert_eq!(decay(&old.to_string()), 1);
    assert_eq!(decay(&format!("format = 2\n{old}")), 50);
}

#[test]
fn an_edit_keeps_the_comments() {
    let text = format!(
        "# mine\n{}",
        VERSION_1.replace("\n\n[board]", " # last\n\n[board]")
    );
    let config = Config::parse(&text)
        .unwrap()
        .with("generations=12345")
        .unwrap();
    let edited = config.edit_text(&text);
    assert!(edited.starts_with("# mine\n"), "{edited}");
    assert!(edited.contains("generations = 12345 # last\n"), "{edited}");
    assert_eq!(Config::parse(&edited), Ok(config));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_text_panics(text in jumble(&["seed", "[", "]", "=", "1", "-", "search", ".", "depth", "\"", "{", "}", "nan", "game", "''", "[[stop]]"])) {
        if let Ok(config) = Config::parse(&text) {
            prop_assert_eq!(config.check(), Ok(()));
        }
    }
}
