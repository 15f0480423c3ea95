//! `evoku rank`.

use crate::scratch::{Scratch, assert_contains_all};
use serde_json::{Value, json};

#[test]
fn players_are_ordered_by_strength_whatever_the_threads() {
    let scratch = Scratch::new();
    let ranking = scratch.json("rank random classic@1 classic --games 60 --threads 1");
    assert_eq!(
        ranking,
        scratch.json("rank random classic@1 classic --games 60 --threads 2")
    );
    assert_eq!(ranking["games"], 180);

    let players = ranking["players"].as_array().unwrap();
    assert_eq!(players[2]["name"], "random");
    assert_eq!(players[2]["search"], "no search");

    let number = |player: usize, field: &str| players[player][field].as_f64().unwrap();
    for player in 0..2 {
        assert!(number(player, "elo_low") < number(player, "elo"));
        assert!(number(player, "elo") < number(player, "elo_high"));
    }
    assert!(number(2, "elo_high") < number(1, "elo_low"));

    let cell = |row: usize, column: usize| players[row]["scores"][column].as_f64();
    assert_eq!(cell(0, 0), None);
    assert!((cell(0, 1).unwrap() + cell(1, 0).unwrap() - 1.0).abs() < 1e-12);
}

#[test]
fn a_winless_player_is_a_bound_and_moves_nobody_else() {
    let scratch = Scratch::new();
    let with = scratch.json("rank classic@1 classic random --games 20");
    let without = scratch.json("rank classic@1 classic --games 20");
    for player in 0..2 {
        for field in ["name", "elo", "elo_low", "elo_high"] {
            assert_eq!(
                with["players"][player][field],
                without["players"][player][field]
            );
        }
    }
    assert_eq!(with["players"][2]["bound"], "upper");
    assert_eq!(with["players"][2]["elo_low"], json!(null));
}

#[test]
fn repeated_games_give_the_gap_that_pit_finds() {
    let scratch = Scratch::new();
    let terms = "classic@2 classic@1 --game draughts --openings none --epsilon 0.005 --games 200";
    let duel = scratch.json(&format!("pit {terms}"));
    assert!(duel["distinct_games"].as_u64() < Some(100));

    let players = &scratch.json(&format!("rank {terms}"))["players"];
    let elo = |of: &Value| of["elo"].as_f64().unwrap();
    let gap = elo(&players[0]) - elo(&players[1]);
    assert!((gap - elo(&duel).abs()).abs() < 0.01, "{gap}: {duel}");
}

#[test]
fn a_gauntlet_plays_only_the_first_against_the_others() {
    let scratch = Scratch::new();
    let command = "rank classic@1 classic@2 heuristic@1 random --game othello --gauntlet --games 4";
    let ranking = scratch.json(command);
    assert_eq!(ranking["games"], 12);
    for player in ranking["players"].as_array().unwrap() {
        let scores = player["scores"].as_array().unwrap();
        let met = scores.iter().filter(|score| !score.is_null()).count();
        assert_eq!(met, if player["name"] == "classic@1" { 3 } else { 1 });
    }
    assert_contains_all(&scratch.run(command), &["classic@1 and each other player"]);
}

#[test]
fn a_meeting_is_the_match_that_pit_plays() {
    let scratch = Scratch::new();
    let ranking = scratch.json("rank classic@1 classic random --games 20 --seed 5");
    let duel = scratch.json("pit classic@1 classic --games 20 --seed 5");
    for field in ["wins", "draws", "losses", "score_low", "distinct_games"] {
        assert_eq!(ranking["meetings"][0][field], duel[field], "{field}");
    }
}

#[test]
fn repeating_one_opening_does_not_narrow_the_intervals() {
    let scratch = Scratch::new();
    let low = |games: u32| {
        let ranking = scratch.json(&format!(
            "rank classic classic@1 --openings none --games {games}"
        ));
        ranking["players"][0]["elo_low"].clone()
    };
    assert_eq!(low(2), low(40));
}

#[test]
fn the_text_states_settings_and_caveats() {
    let scratch = Scratch::new();
    scratch.train("run", r#"--set 'tournament.opponents=["classic"]'"#);
    let before = scratch.read("run/best.genome");
    let text = scratch.run("rank run classic@1 random --games 20");
    for expected in [
        "20 games between every two",
        "depth 2",
        "depth 1",
        "1.000*",
        "-inf to",
        "run was trained against classic",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    assert_eq!(scratch.read("run/best.genome"), before);
}

#[test]
fn bad_fields_are_refused() {
    let scratch = Scratch::new();
    scratch.refuses("rank classic", "2 to 32 players");
    scratch.refuses("rank classic nobody", "nobody: there is no such player");
    scratch.assert("rank classic random --games 0").code(2);
}
