use super::*;
use crate::core::{
    config::{GameKind, Setup},
    record::Format,
    registry::{NoEngines, RecordFile, Source},
    search::{Level, Limit},
};

fn machine() -> Seat {
    Seat::Machine {
        name: "classic".into(),
        source: Source::Champion,
        limit: Limit::Level(Level::new(1).unwrap()),
    }
}

fn session(game: GameKind, seats: [Seat; 2], moves: &str) -> Box<dyn GameSession> {
    let mut session = open(
        Setup {
            game,
            ..Setup::default()
        },
        seats,
        None,
        1,
        &NoEngines,
    )
    .unwrap();
    moves
        .split_whitespace()
        .for_each(|mv| session.play(mv).unwrap());
    session
}

#[test]
fn machines_finish_every_game_and_its_record_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    for game in GameKind::ALL {
        let mut played = session(game, [machine(), machine()], "");
        while played.view().outcome.is_none() {
            let step = played.choose().unwrap();
            played.play(&step.text).unwrap();
        }
        let format = Format::usual_for(game);
        let path = folder.path().join(format!("{game}.{}", format.extension()));
        std::fs::write(&path, played.record(format)).unwrap();
        let (setup, file) = (
            Setup {
                game,
                ..Setup::default()
            },
            RecordFile::open(&path, 1).unwrap(),
        );
        let loaded = open(
            setup,
            [Seat::Person, Seat::Person],
            Some(&file),
            1,
            &NoEngines,
        )
        .unwrap()
        .view();
        assert_eq!(
            (loaded.history, loaded.outcome),
            (played.view().history, played.view().outcome)
        );
        assert!(played.choose().is_err() && played.hint().is_none() && played.heat().is_empty());
    }
}

#[test]
fn the_winning_line_is_marked() {
    let people = || [Seat::Person, Seat::Person];
    let gomoku = session(
        GameKind::Gomoku,
        people(),
        "a15 a1 b15 b1 c15 c1 d15 d1 e15",
    )
    .view();
    assert_eq!(
        (gomoku.result().unwrap(), gomoku.winning_line),
        ("Black wins".to_owned(), vec![0, 1, 2, 3, 4])
    );
    assert_eq!(
        session(GameKind::TicTacToe, people(), "b1 a1 c1 b2 a2 c3")
            .view()
            .winning_line,
        [0, 4, 8]
    );
    assert!(
        session(GameKind::TicTacToe, people(), "b1 a1")
            .view()
            .winning_line
            .is_empty()
    );
}

#[test]
fn undo_returns_to_a_persons_last_choice() {
    let mut second = session(GameKind::Gomoku, [machine(), Seat::Person], "h8 h9 i8");
    assert!(second.take_back());
    assert_eq!(second.view().history.len(), 1);
    assert!(!second.take_back());

    // Black has no move after these, and a pass is no choice.
    let mut passed = session(
        GameKind::Othello,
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
    let mut game = session(GameKind::Gomoku, [Seat::Person, machine()], " H8 ");
    for text in ["h8", "z9", "h9 h10", "", "é"] {
        assert!(game.play(text).is_err(), "{text}");
    }
    assert_eq!(game.view().history.len(), 1);
}
