use super::*;
use crate::core::{game::urgency::Urgency, record_files::RecordFile, registry::Registry};

fn classic_at(level: u8) -> Seat {
    let player = Registry::built_in().player("classic").unwrap();
    Seat::Machine(player, Level::new(level).unwrap())
}

fn machine() -> Seat {
    classic_at(1)
}

fn start(game: &str) -> Position {
    Registry::built_in().usual_start(Some(game)).unwrap()
}

fn game_from(start: &Position, seats: [Seat; 2], moves: &str) -> LiveGame {
    let mut game = LiveGame::new(start, None, seats, 1).unwrap();
    for text in moves.split_whitespace() {
        game.play(game.read_move(text).unwrap());
    }
    game
}

fn game(name: &str, seats: [Seat; 2], moves: &str) -> LiveGame {
    game_from(&start(name), seats, moves)
}

#[test]
fn machines_finish_every_game_and_its_record_reads_back() {
    let registry = Registry::built_in();
    let folder = tempfile::tempdir().unwrap();
    for name in registry.games().map(|game| game.name.as_str()) {
        let mut played = game(name, [machine(), machine()], "");
        while played.position().outcome().is_none() {
            played.play(played.automatic_move().unwrap());
        }
        let extension = played.position().usual_record_extension();
        let path = folder.path().join(format!("{name}.{extension}"));
        std::fs::write(&path, played.write_file(extension)).unwrap();

        let file = RecordFile::open(&registry, &path, 1).unwrap();
        let record = file.replay(&start(name)).unwrap();
        let loaded = LiveGame::new(&start(name), Some(record), PEOPLE, 1).unwrap();
        assert_eq!(loaded.record().moves, played.record().moves);
        assert_eq!(loaded.position().outcome(), played.position().outcome());
        assert!(played.automatic_move().is_err());
        assert!(played.hint().is_none());
        assert!(played.heat().is_empty());
    }
}

#[test]
fn a_machine_keeps_its_table_from_move_to_move() {
    let mut game = game("othello", [classic_at(3), classic_at(3)], "");
    let seat = classic_at(3);
    let (player, limit) = seat.machine().unwrap();
    let (start, settings) = (start("othello"), game.settings(limit));
    let new_engine = || player.engine(&start).unwrap().with_seed(1);

    let mut lasting = [new_engine(), new_engine()];
    let mut has_table_mattered = false;
    while game.is_machines_turn() {
        // The page searches on a clone.
        let played = game.clone().automatic_move().unwrap();
        if game.forced_pass().is_none() {
            let side = game.position().side_to_move().index();
            let [with_table, without] = [&mut lasting[side], &mut new_engine()].map(|engine| {
                engine.set_position(&start, &game.record().moves).unwrap();
                engine.go(&settings, |_| {}).unwrap()
            });
            assert_eq!(played, with_table);
            has_table_mattered |= with_table != without;
        }
        game.play(played);
    }
    assert!(has_table_mattered);
}

#[test]
fn the_winning_line_is_marked() {
    let gomoku = game("gomoku", PEOPLE, "a15 a1 b15 b1 c15 c1 d15 d1 e15");
    assert_eq!(gomoku.result().unwrap(), "Black wins");
    assert_eq!(gomoku.position().winning_line(), [0, 1, 2, 3, 4]);

    let winning_line = |moves| game("tictactoe", PEOPLE, moves).position().winning_line();
    assert_eq!(winning_line("b1 a1 c1 b2 a2 c3"), [0, 4, 8]);
    assert!(winning_line("b1 a1").is_empty());
}

#[test]
fn undo_returns_to_a_persons_last_choice() {
    let mut second = game("gomoku", [machine(), Seat::Person], "h8 h9 i8");
    assert_eq!(second.undo_ply(), Some(1));
    second.go_back_to(1);
    assert_eq!(second.record().moves.len(), 1);
    assert_eq!(second.undo_ply(), None);

    // Black has no move after these, and a pass is no choice.
    let moves = "d3 c3 b3 b2 f5 a3 a1 c1";
    let mut passed = game("othello", [Seat::Person, machine()], moves);
    assert_eq!(passed.forced_pass(), passed.read_move("pass").ok());
    passed.play(passed.forced_pass().unwrap());
    assert_eq!(passed.undo_ply(), Some(6));
}

#[test]
fn only_one_legal_move_is_read() {
    let game = game("gomoku", [Seat::Person, machine()], "H8");
    for text in ["h8", "z9", "h9 h10", "", "é"] {
        assert!(game.read_move(text).is_err(), "{text}");
    }
    assert!(game.read_move(" H9 ").is_ok());
}

/// Two people at draughts, from this position and after these moves.
fn draughts(position: &str, moves: &str) -> LiveGame {
    let start = start("draughts").read_position(position).unwrap();
    game_from(&start, PEOPLE, moves)
}

#[test]
fn wins_and_blocks_lead_the_heat_map() {
    let urgent = |name, moves| {
        let game = game(name, PEOPLE, moves);
        let text = |mv| game.position().write_move(mv);
        let heat = game.heat().into_iter();
        let leading = heat.map_while(|(mv, _, urgency)| Some((urgency?, text(mv))));
        let mut leading: Vec<_> = leading.collect();
        assert!(leading.is_sorted_by_key(|(urgency, _)| *urgency));
        leading.sort();
        leading
    };
    let wins = |text: &str| (Urgency::Wins, text.to_owned());
    let blocks = |text: &str| (Urgency::Blocks, text.to_owned());

    assert_eq!(
        urgent("tictactoe", "a1 a2 b1 b2"),
        [wins("c1"), blocks("c2")]
    );
    assert_eq!(
        urgent("gomoku", "h8 a1 i8 a3 j8 a5 k8"),
        [blocks("g8"), blocks("l8")]
    );
    assert_eq!(urgent("gomoku", "h8 h9"), []);
}

#[test]
fn every_ending_of_draughts_has_its_reason() {
    let shuffle = "c1-d2 h8-g7 d2-c1 g7-h8 ".repeat(2);
    let wander = "c1-d2 h8-g7 d2-e1 g7-f8 e1-f2 f8-e7 f2-g1 e7-d8 g1-h2 d8-a5";
    for (position, moves, reason) in [
        ("W:Wc3:Bd4", "c3:e5", "Black has no piece left"),
        ("W:Wg1,c3:Bh2", "c3-d4", "Black cannot move"),
        ("W:WKc1,a3:BKh8,a7", &shuffle, "three times"),
        ("W:WKc1:BKh8", wander, "one or two pieces for 5 moves"),
    ] {
        let found = draughts(position, moves).position().end_reason().unwrap();
        assert!(found.contains(reason), "{found}");
    }
    let unfinished = draughts("W:WKc1:BKh8", "c1-d2");
    assert_eq!(unfinished.position().end_reason(), None);
}

#[test]
fn cells_that_begin_no_move_are_explained() {
    let game = draughts("W:Wc1,h2:Bb2,b4,d4,d2,h8", "");
    let diagram = game.position().diagram();
    let reason = |squares: &[(usize, usize)]| {
        let cells = squares
            .iter()
            .map(|&(column, row)| diagram.cell(column, row));
        let error = game.why_illegal(&Vec::from_iter(cells));
        error.map_or(String::new(), |error| error.to_string())
    };

    assert_eq!(reason(&[(2, 0), (4, 2)]), "");
    assert_eq!(reason(&[(2, 0), (0, 2)]), "");
    assert!(reason(&[(7, 1)]).starts_with("a capture is compulsory"));
    assert!(reason(&[(7, 7)]).starts_with("White has no piece on h8"));
    assert!(reason(&[(2, 0), (2, 0)]).contains("each landing square"));
    assert!(game.why_illegal(&[usize::MAX]).is_some());
}
