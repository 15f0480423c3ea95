use super::{serve_gtp, serve_nboard};
use crate::{
    catalog,
    core::{connection::Input, search::Limit},
    games::othello::rules::Othello,
};
use std::io::Cursor;

/// Position 1 of the French federation's endgames, in which G8 wins by 18 and H1 by 12.
const ENDGAME: &str = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X";
/// Black plays C1. White must then pass, and Black's C8 ends the game.
const PASSING: &str = "XO------------------------------------------------------XO------ X";
const NODES: Option<Limit> = Some(Limit::Nodes(50_000));

fn input(script: &str) -> Input {
    Box::new(Cursor::new(script.to_owned()))
}

/// The replies to a script, each without its blank line, and what the search thought.
fn gtp(limit: Option<Limit>, script: &str) -> (Vec<String>, String) {
    let engine = catalog::engine("classic", &Othello::default()).unwrap();
    let (mut output, mut thinking) = (Vec::new(), Vec::new());
    serve_gtp(engine, limit, 1, input(script), &mut output, &mut thinking).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert!(output.ends_with("\n\n"), "{output}");
    let replies = output.split_terminator("\n\n");
    let replies = replies.map(|reply| reply.trim_end().to_owned());
    (replies.collect(), String::from_utf8(thinking).unwrap())
}

/// Expects each command to get its reply, and returns what the search thought.
#[track_caller]
fn check_gtp(transcript: &[(&str, &str)]) -> String {
    let (commands, expected): (Vec<&str>, Vec<&str>) = transcript.iter().copied().unzip();
    let (replies, thinking) = gtp(NODES, &commands.join("\r\n"));
    assert_eq!(replies, expected);
    thinking
}

/// The lines of output, apart from the counts of nodes.
fn nboard(limit: Option<Limit>, script: &str) -> Vec<String> {
    let engine = catalog::engine("classic", &Othello::default()).unwrap();
    let mut output = Vec::new();
    serve_nboard(engine, limit, 1, input(script), &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    assert_eq!(output.contains("search "), output.contains("nodestats "));
    let lines = output.lines().filter(|line| !line.starts_with("nodestats"));
    lines.map(str::to_owned).collect()
}

fn set_game(board: &str, moves: &str) -> String {
    let board = board.replace('X', "*");
    format!("set game (;GM[Othello]PC[NBoard]RE[?]TI[15:00]TY[8]BO[8 {board}]{moves};)\n")
}

#[test]
fn gtp_opens_a_game_as_quarry_does() {
    check_gtp(&[
        ("\u{feff}protocol_version", "= 2"),
        ("# a comment\n\n7\tNAME # and another", "=7 evoku"),
        ("known_command genmove", "= true"),
        ("known_command loadsgf", "= false"),
        ("list_games", "= Othello"),
        ("set_game Othello", "="),
        ("boardsize 8", "="),
        ("clear_board", "="),
        ("komi 0.0", "="),
        ("time_settings 300 30 5", "="),
        ("play B F5", "="),
        ("play white f6", "="),
        ("undo", "="),
        (
            "showboard",
            "= white to move\n  A B C D E F G H\n1 - - - - - - - -\n2 - - - - - - - -\n\
             3 - - - - - - - -\n4 - - - O X - - -\n5 - - - X X X - -\n6 - - - - - - - -\n\
             7 - - - - - - - -\n8 - - - - - - - -",
        ),
        ("quit\nname", "="),
    ]);
}

#[test]
fn gtp_refuses_bad_commands_and_changes_nothing() {
    let thinking = check_gtp(&[
        ("3 dance", "?3 unknown command"),
        ("set_game Go", "? unsupported game"),
        ("boardsize 19", "? unacceptable size"),
        ("undo", "? cannot undo"),
        ("final_score", "? cannot score"),
        ("play green f5", "? syntax error"),
        ("genmove", "? syntax error"),
        ("time_left b nan 0", "? syntax error"),
        ("play b e4", "? illegal move"),
        ("play b pass", "? illegal move"),
        ("play w e3", "? illegal move"),
        ("genmove w", "? it is black's turn"),
        (&"x".repeat(100_000), "? the line is too long"),
        ("play b f5", "="),
    ]);
    assert!(thinking.starts_with("e4 is taken\n"), "{thinking}");
}

#[test]
fn gtp_takes_a_pass_whether_or_not_it_is_sent() {
    check_gtp(&[
        (&format!("grhino-setup_board {PASSING}"), "="),
        ("play b c1", "="),
        ("reg_genmove w", "= pass"),
        ("play b a4", "? illegal move"),
        ("play w pass", "="),
        ("undo", "="),
        ("genmove b", "= C8"),
        ("final_score", "= B+64"),
        ("genmove w", "= pass"),
        ("play b pass", "="),
        ("lz-analyze", "? the game is over"),
        ("undo", "="),
        ("undo", "="),
        ("undo", "="),
        ("genmove w", "= pass"),
    ]);
}

#[test]
fn gtp_shows_its_thinking() {
    let set_up = format!("grhino-setup_board {ENDGAME}");
    let thinking = check_gtp(&[(&set_up, "="), ("genmove b", "= G8")]);
    let last = thinking.lines().last().unwrap();
    assert!(last.contains("score +18.00 exact nodes "), "{last}");
    assert!(last.contains(" pv G8 "), "{last}");
}

#[test]
fn an_analysis_over_gtp_ends_with_the_next_line_or_the_input() {
    let (replies, _) = gtp(None, "4 lz-analyze b 50 maxmoves 2\nplay b f5\nlz-analyze");
    assert!(replies[0].starts_with("=4\ninfo move "), "{replies:?}");
    assert_eq!(replies[1], "=");
    let moves_shown = |reply: &str| reply.lines().last().unwrap().matches("info move").count();
    assert_eq!(
        [&replies[0], &replies[2]].map(|reply| moves_shown(reply)),
        [2, 3]
    );
}

#[test]
fn a_clock_or_an_interrupt_ends_a_search_over_gtp() {
    // None of these would end within the life of the test if the year counted.
    let year = Some(Limit::Time(std::time::Duration::from_secs(365 * 86_400)));
    for script in [
        "time_settings 0 1 100\ngenmove b",
        "time_settings 99999 0 0\ntime_left b 0.05 0\ngenmove b",
        "time_settings 99999 30 1\ntime_left b 1 100\ngenmove b",
        "genmove b\n# interrupt",
    ] {
        let (replies, _) = gtp(year, script);
        let reply = replies.last().unwrap().as_str();
        assert!(["= D3", "= C4", "= F5", "= E6"].contains(&reply), "{reply}");
    }
}

#[test]
fn nboard_gets_a_move_at_its_depth_which_is_not_played() {
    let start = Othello::default().write_position();
    let game = set_game(&start, "B[F5//0.5]W[F6/-1.00/2.5]");
    let script =
        format!("nboard 2\n{game}set contempt 0\nset depth 3\nping 1\nmove e6/0.5/1\ngo\ngo");
    let lines = nboard(NODES, &script);
    assert_eq!(lines[..2], ["set myname evoku", "pong 1"]);
    let shapes = Vec::from_iter(lines[2..].iter().map(|line| match line.split_once(' ') {
        Some(("search", rest)) => rest.rsplit(' ').next().unwrap(),
        _ => &line[..6],
    }));
    let mv = shapes.last().unwrap();
    assert!(["=== F4", "=== D6"].contains(mv), "{lines:?}");
    assert_eq!(shapes.iter().filter(|&shape| shape == mv).count(), 2);
    assert_eq!(shapes[..3], ["2", "3", mv]);
}

#[test]
fn nboard_gets_exact_hints_in_an_endgame() {
    let lines = nboard(NODES, &(set_game(ENDGAME, "") + "hint 2\nlearn"));
    let [.., best, second, status, learned] = lines.as_slice() else {
        panic!("{lines:?}");
    };
    assert!(
        best.starts_with("search G8-") && best.ends_with(" 18.00 0 100%"),
        "{best}"
    );
    assert!(
        second.starts_with("search H1-") && second.ends_with(" 12.00 0 100%"),
        "{second}"
    );
    assert_eq!([status, learned], ["status", "learned"]);
}

#[test]
fn a_ping_ends_nboards_search() {
    let year = Some(Limit::Time(std::time::Duration::from_secs(365 * 86_400)));
    let lines = nboard(year, "hint 4\nping 9");
    assert_eq!(lines[lines.len() - 2..], ["status", "pong 9"]);
}

#[test]
fn nboard_passes_and_says_what_is_wrong() {
    let script = set_game(PASSING, "B[C1]")
        + "go\nmove a1\nset game (;B[a1];)\nset depth deep\nwhatever\nmove PA\nmove C8\ngo\nanalyze";
    let mut lines = nboard(NODES, &script);
    lines.retain(|line| !line.starts_with("search"));
    assert!(lines[0].starts_with("=== PA//"), "{lines:?}");
    let expected = [
        "status error: a1 is taken",
        "status error: move 1: a1 turns no disc for Black",
        "status error: `deep` is not a number from 1 up",
        "=== PA",
        "status error: the game is over",
        "status evoku is analysing the game",
        "analysis 3 64.00",
        "analysis 2 64.00",
        "analysis 1 64.00",
        "analysis 0 64.00",
        "status",
    ];
    assert_eq!(lines[1..], expected);
}
