use super::*;
use crate::core::{
    registry::{Position, RecordFile, Registry, Source},
    search::{Level, Limit},
};

fn machine() -> Seat {
    Seat::Machine {
        name: "classic".into(),
        source: Source::HandWritten("classic".into()),
        limit: Limit::Level(Level::new(1).unwrap()),
    }
}

fn people() -> [Seat; 2] {
    [Seat::Person, Seat::Person]
}

fn start(game: &str) -> Position {
    Registry::built_in().usual_start(Some(game)).unwrap()
}

fn session(game: &str, seats: [Seat; 2], moves: &str) -> GameSession {
    let mut session = GameSession::open(&start(game), seats, None, 1).unwrap();
    for mv in moves.split_whitespace() {
        session.play(mv).unwrap();
    }
    session
}

#[test]
fn machines_finish_every_game_and_its_record_reads_back() {
    let registry = Registry::built_in();
    let folder = tempfile::tempdir().unwrap();
    for game in registry.games().map(|game| game.name.as_str()) {
        let mut played = session(game, [machine(), machine()], "");
        while played.view().outcome.is_none() {
            let step = played.choose().unwrap();
            played.play(&step.text).unwrap();
        }
        let extension = played.start().usual_record_extension();
        let path = folder.path().join(format!("{game}.{extension}"));
        std::fs::write(&path, played.record(extension)).unwrap();

        let file = RecordFile::open(&registry, &path, 1).unwrap();
        let loaded = GameSession::open(&start(game), people(), Some(&file), 1)
            .unwrap()
            .view();
        assert_eq!(loaded.history, played.view().history);
        assert_eq!(loaded.outcome, played.view().outcome);
        assert!(played.choose().is_err());
        assert!(played.hint().is_none());
        assert!(played.heat().is_empty());
    }
}

#[test]
fn the_winning_line_is_marked() {
    let gomoku = session("gomoku", people(), "a15 a1 b15 b1 c15 c1 d15 d1 e15").view();
    assert_eq!(gomoku.result().unwrap(), "Black wins");
    assert_eq!(gomoku.winning_line, [0, 1, 2, 3, 4]);

    let winning_line = |moves| session("tictactoe", people(), moves).view().winning_line;
    assert_eq!(winning_line("b1 a1 c1 b2 a2 c3"), [0, 4, 8]);
    assert!(winning_line("b1 a1").is_empty());
}

#[test]
fn undo_returns_to_a_persons_last_choice() {
    let mut second = session("gomoku", [machine(), Seat::Person], "h8 h9 i8");
    assert!(second.take_back());
    assert_eq!(second.view().history.len(), 1);
    assert!(!second.take_back());

    // Black has no move after these, and a pass is no choice.
    let mut passed = session(
        "othello",
        [Seat::Person, machine()],
        "d3 c3 b3 b2 f5 a3 a1 c1",
    );
    assert!(passed.view().forced_pass().is_some());
    passed.play("pass").unwrap();
    assert!(passed.take_back());
    assert_eq!(passed.view().history.len(), 6);
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut game = session("gomoku", [Seat::Person, machine()], " H8 ");
    for text in ["h8", "z9", "h9 h10", "", "é"] {
        assert!(game.play(text).is_err(), "{text}");
    }
    assert_eq!(game.view().history.len(), 1);
}
