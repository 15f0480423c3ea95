use super::*;
use crate::core::{
    engine::Stopper, game::urgency::Urgency, record_files::RecordFile, registry::Registry,
    search::Level,
};

fn classic_at(level: u8) -> Seat {
    let player = Registry::built_in().player("classic").unwrap();
    Seat::Machine(player, Level::new(level))
}

fn machine() -> Seat {
    classic_at(1)
}

fn start(game: &str) -> Position {
    Registry::built_in().usual_start(Some(game)).unwrap()
}

fn game_from(start: &Position, seats: [Seat; 2], moves: &str) -> LiveGame {
    let mut game = LiveGame::new(start, None, seats, 1).unwrap();
    enter(&mut game, moves);
    game
}

/// Makes these moves and choices, as people would.
fn enter(game: &mut LiveGame, words: &str) {
    for word in words.split_whitespace() {
        match game.read_choice(word) {
            Ok(choice) => game.choose(choice),
            Err(_) => game.play(game.read_move(word).unwrap()),
        }
    }
}

fn automatic_turn(game: &LiveGame) -> Result<Turn> {
    game.automatic_turn(Stopper::default(), &mut |_, _| {})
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
            played.take_turn(&automatic_turn(&played).unwrap());
        }
        let extension = played.position().usual_record_extension();
        let path = folder.path().join(format!("{name}.{extension}"));
        std::fs::write(&path, played.write_file(extension)).unwrap();

        let file = RecordFile::open(&registry, &path, 1).unwrap();
        let record = file.replay(&start(name)).unwrap();
        let loaded = LiveGame::new(&start(name), Some(record), PEOPLE, 1).unwrap();
        assert_eq!(loaded.record().moves, played.record().moves);
        assert_eq!(loaded.position().outcome(), played.position().outcome());
        assert!(automatic_turn(&played).is_err());
        assert!(played.hint().is_none());
        assert!(played.heat().is_empty());
    }
}

#[test]
fn a_machine_keeps_its_table_from_move_to_move() {
    let mut game = game("othello", [classic_at(3), classic_at(3)], "");
    let seat = classic_at(3);
    let (player, limit) = (seat.player().unwrap(), seat.limit(None).unwrap());
    let (start, settings) = (start("othello"), game.settings(limit));
    let new_engine = || player.engine(&start).unwrap().with_seed(1);

    let mut lasting = [new_engine(), new_engine()];
    let mut has_table_mattered = false;
    while game.is_machines_turn() {
        // The page searches on a clone.
        let played = automatic_turn(&game.clone()).unwrap().moves[0];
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

fn gomoku_under(clock: Option<&str>, opening_rule: OpeningRule, seats: [Seat; 2]) -> LiveGame {
    let clock = clock.map(|text| Clock::parse(text).unwrap());
    let terms = Terms {
        clock,
        opening_rule,
        threads: 2,
        ..Terms::default()
    };
    game("gomoku", seats, "").with_terms(terms).unwrap()
}

/// Takes a turn of one move that lasted so many seconds.
fn spend(game: &mut LiveGame, text: &str, seconds: u64) {
    game.take_turn(&Turn {
        choice: None,
        moves: vec![game.read_move(text).unwrap()],
        time: Some(Duration::from_secs(seconds)),
    });
}

fn seconds_left(game: &LiveGame) -> [u64; 2] {
    game.time_left().unwrap().map(|time| time.as_secs())
}

#[test]
fn clocks_are_charged_lost_on_and_set_back() {
    let mut game = gomoku_under(Some("1m+2s"), OpeningRule::Free, PEOPLE);
    spend(&mut game, "h8", 10);
    spend(&mut game, "h9", 30);
    spend(&mut game, "i8", 1);
    assert_eq!(seconds_left(&game), [53, 32]);

    spend(&mut game, "i9", 33);
    assert_eq!(game.record().moves.len(), 3);
    assert_eq!(game.result().unwrap(), "Black wins");
    assert_eq!(game.end_reason().unwrap(), "White ran out of time");
    assert!(game.read_move("i9").is_err());
    assert!(game.write_file("sgf").contains("RE[B+T]"));

    game.go_back_to(game.undo_ply().unwrap());
    assert_eq!(seconds_left(&game), [52, 32]);
    assert_eq!(game.outcome(), None);
    assert!(!game.write_file("sgf").contains("RE[B"));
}

#[test]
fn a_persons_clock_runs_only_once_somebody_has_moved() {
    let mut game = gomoku_under(Some("1ms"), OpeningRule::Free, PEOPLE);
    let wait_and_check = |game: &mut LiveGame, is_running| {
        game.run_clock(is_running);
        std::thread::sleep(Duration::from_millis(2));
        game.check_flag()
    };
    assert!(!wait_and_check(&mut game, true));
    enter(&mut game, "h8");
    assert!(!wait_and_check(&mut game, false));
    assert!(wait_and_check(&mut game, true));
    assert_eq!(game.outcome(), Some(Outcome::Win(Side::First)));
}

#[test]
fn a_level_keeps_its_search_on_a_clock_and_only_a_timed_search_gets_threads() {
    let game = gomoku_under(Some("1h"), OpeningRule::Free, PEOPLE);
    let clock = game.terms().clock;
    let threads = |seat: Seat| game.settings(seat.limit(clock).unwrap()).threads;
    let by_the_clock = Seat::Machine(machine().player().unwrap().clone(), None);
    assert_eq!(by_the_clock.limit(clock), clock.map(Limit::Clock));
    assert_eq!(machine().limit(clock), machine().limit(None));
    assert_eq!([threads(machine()), threads(by_the_clock)], [1, 2]);
}

#[test]
fn each_choice_of_swap2_seats_the_players_and_is_undone() {
    for (answer, is_opener_black, stones) in [
        ("black", false, 3),
        ("white", true, 3),
        ("two a1 a2 black", true, 5),
        ("two a1 a2 white", false, 5),
    ] {
        // The machine stands for the opener, so that the seats can be told apart.
        let mut game = gomoku_under(Some("1m"), OpeningRule::Swap2, [machine(), Seat::Person]);
        spend(&mut game, "h8", 10);
        assert!(game.is_machines_turn());
        enter(&mut game, "h9 j10");
        assert!(!game.is_machines_turn());
        assert!(game.read_move("a1").is_err());

        enter(&mut game, answer);
        assert_eq!(game.opening_task(), None, "{answer}");
        assert_eq!(game.side_to_act(), Side::Second);
        assert_eq!(game.seats[1].is_person(), is_opener_black, "{answer}");
        assert_eq!(seconds_left(&game)[usize::from(!is_opener_black)], 50);
        assert_eq!(game.record().dealt, stones);

        while let Some(ply) = game.undo_ply() {
            game.go_back_to(ply);
        }
        assert_eq!(game.open_choices().len(), 3, "{answer}");
        assert!(game.seats[1].is_person());
        assert_eq!(seconds_left(&game), [50, 60]);
    }
}

#[test]
fn the_opener_may_not_ask_for_two_more_stones() {
    let mut game = gomoku_under(None, OpeningRule::Swap2, PEOPLE);
    enter(&mut game, "h8 h9 j10 two a1");
    assert_eq!(game.side_to_act(), Side::Second);
    enter(&mut game, "a2");
    assert_eq!(game.side_to_act(), Side::First);
    assert_eq!(game.open_choices(), [Choice::Black, Choice::White]);
    assert!(game.read_choice("two").is_err());
}

#[test]
fn two_machines_settle_their_colours() {
    let mut game = gomoku_under(None, OpeningRule::Swap2, [machine(), machine()]);
    game.take_turn(&automatic_turn(&game).unwrap());
    assert_eq!(game.record().moves.len(), 3);
    for _ in 0..2 {
        game.take_turn(&automatic_turn(&game).unwrap());
    }
    assert_eq!(game.opening_task(), None);
    assert!(game.record().moves.len() >= 4);
}

/// Makes these moves and choices one at a time, each in a second.
fn spend_a_second_on_each(game: &mut LiveGame, words: &str) {
    for word in words.split_whitespace() {
        let choice = game.read_choice(word).ok();
        game.take_turn(&Turn {
            choice,
            moves: Vec::from_iter(game.read_move(word).ok()),
            time: Some(Duration::from_secs(1)),
        });
    }
}

#[test]
fn a_turn_of_swap2_earns_one_increment_however_it_is_entered() {
    for (answer, left) in [
        ("", [67, 60]),
        ("black", [69, 67]),
        ("white a1", [67, 68]),
        ("two a1 a2", [67, 67]),
        ("two a1 a2 white a3", [67, 75]),
    ] {
        let mut game = gomoku_under(Some("1m+10s"), OpeningRule::Swap2, PEOPLE);
        spend_a_second_on_each(&mut game, &format!("h8 h9 j10 {answer}"));
        assert_eq!(seconds_left(&game), left, "{answer}");
    }
}

#[test]
fn an_undo_gives_back_no_time_for_a_choice_that_stays() {
    let mut game = gomoku_under(Some("1m"), OpeningRule::Swap2, [Seat::Person, machine()]);
    spend_a_second_on_each(&mut game, "h8 h9 j10 black a1");
    game.go_back_to(game.undo_ply().unwrap());
    assert_eq!(game.opening_task(), None);
    assert_eq!(seconds_left(&game), [59, 57]);
}

#[test]
fn a_record_says_when_a_person_has_moved_for_a_machine() {
    let mut game = game("gomoku", [Seat::Person, machine()], "h8 h9 i8");
    let record = game.write_file("sgf");
    assert!(record.contains("PB[Human]PW[classic, level 1, helped by a person]"));
    game.go_back_to(1);
    game.take_turn(&automatic_turn(&game).unwrap());
    assert_eq!(game.labels(), ["Human", "classic, level 1"]);
}
