//! The tables against forward play on [`Draughts`] itself, whose outcomes apply the draw rules.

use super::{
    super::{
        board::{Bitboards, DARK, LONG_DIAGONAL, crowning_row},
        draw::{Clocks, KING_PLIES, LONG_DIAGONAL_PLIES},
    },
    index::Material,
    *,
};
use crate::{
    catalog,
    core::{
        engine::{Engine, Verdict},
        game::{Notation, Outcome, squares},
        random::{Purpose, Stream, Streams},
        search::Settings,
    },
};
use std::{
    collections::{BTreeMap, HashMap},
    sync::atomic::{AtomicUsize, Ordering},
    time::Instant,
};

/// Three kings hold the long diagonal, and the lone king has the diagonal from h2 to b8.
const THREE_KINGS: &str = "W:WKc3,Kd2,Kf2:BKb8";

fn position(fen: &str) -> Draughts {
    Draughts::default().read_position(fen).unwrap()
}

fn stream(seed: u64) -> Stream {
    Streams::new(seed, 0, Purpose::Play).get(0)
}

/// What the hooks give a long search without a clock.
fn solve(position: &Draughts) -> Option<Solution<Move>> {
    let mut effort = Effort::new(u64::MAX, &|| false);
    effort.pieces = position.prepare_probes(&effort);
    position.solution(&effort)
}

fn margin(position: &Draughts) -> i32 {
    solve(position).unwrap().result.margin
}

fn after(position: &Draughts, mv: Move) -> Draughts {
    let mut position = position.clone();
    position.play_unchecked(mv);
    position
}

/// An unfinished position with these numbers of men and kings for each side. A man has at most
/// `rows` to go.
fn random_position(armies: [[usize; 2]; 2], rows: u32, stream: &mut Stream) -> Draughts {
    let mut board = Bitboards {
        pieces: [0; 2],
        kings: 0,
        side: Side::BOTH[stream.below(2)],
    };
    let first = Side::BOTH[stream.below(2)];
    for (side, [men, kings]) in [first, !first].into_iter().zip(armies) {
        let near = u64::MAX >> (56 - 8 * rows);
        let men_squares = [near.reverse_bits(), near][side.index()] & !crowning_row(side);
        for is_king in (0..men + kings).map(|piece| piece >= men) {
            let free = board.empty() & if is_king { DARK } else { men_squares };
            let square = squares(free).nth(stream.below(free.count_ones() as usize));
            let square = 1 << square.unwrap();
            board.pieces[side.index()] |= square;
            board.kings |= if is_king { square } else { 0 };
        }
    }
    let position = Draughts::new(board);
    match position.outcome() {
        None => position,
        Some(_) => random_position(armies, rows, stream),
    }
}

/// Plays up to so many random steps that offer no capture and do not end the game. Half of them take
/// the mover's last step back, so that positions repeat.
fn shuffle(position: &mut Draughts, plies: usize, stream: &mut Stream) {
    let mut last: [Option<Move>; 2] = [None; 2];
    for _ in 0..plies {
        let mut moves = moves_of(position);
        moves.retain(|&mv| {
            let next = after(position, mv);
            mv.captured == 0 && !mv.crowns && next.is_quiet() && next.outcome().is_none()
        });
        let last = &mut last[position.side_to_move().index()];
        let is_back =
            |mv: &&Move| last.is_some_and(|last| (mv.from, mv.to) == (last.to, last.from));
        let back = moves.iter().find(is_back).filter(|_| stream.below(2) == 0);
        let Some(&mv) = back.or(moves.get(stream.below(moves.len()))) else {
            return;
        };
        position.play_unchecked(mv);
        *last = Some(mv);
    }
}

/// Whether `side` can force a win within so many plies, by trying every move.
fn wins_within(
    position: &Draughts,
    side: Side,
    plies: usize,
    known: &mut HashMap<(u64, Side, usize), bool>,
) -> bool {
    if position.outcome().is_some() || plies == 0 {
        return position.outcome() == Some(Outcome::Win(side));
    }
    let key = (position.key(), side, plies);
    if let Some(&wins) = known.get(&key) {
        return wins;
    }
    let mut moves = moves_of(position).into_iter();
    let wins_after = |mv| wins_within(&after(position, mv), side, plies - 1, known);
    let wins = if position.side_to_move() == side {
        moves.any(wins_after)
    } else {
        moves.all(wins_after)
    };
    known.insert(key, wins);
    wins
}

/// Plays an engine's moves against every defence.
struct EveryDefence {
    engine: Engine<Draughts>,
    settings: Settings,
    /// For each key met so far, the plies of the longest game from there.
    longest: HashMap<u64, usize>,
}

impl EveryDefence {
    fn new(nodes: u64) -> Self {
        Self {
            engine: catalog::engine("classic", &Draughts::default()).unwrap(),
            settings: Settings {
                memory: 1 << 12,
                ..Settings::nodes(nodes)
            },
            longest: HashMap::new(),
        }
    }

    fn engine_move(&mut self, position: &Draughts) -> Move {
        self.engine.new_game();
        self.engine.set_position(position, &[]).unwrap();
        self.engine.go(&self.settings, |_| {}).unwrap()
    }

    /// The plies of the longest game. It panics unless `winner` wins them all.
    fn longest_game(&mut self, position: &Draughts, winner: Side) -> usize {
        if let Some(outcome) = position.outcome() {
            assert_eq!(outcome, Outcome::Win(winner), "{position:?}");
            return 0;
        }
        if let Some(&plies) = self.longest.get(&position.key()) {
            return plies;
        }
        let moves = if position.side_to_move() == winner {
            vec![self.engine_move(position)]
        } else {
            moves_of(position)
        };
        let games = moves.into_iter();
        let games = games.map(|mv| self.longest_game(&after(position, mv), winner));
        let plies = 1 + games.max().unwrap();
        self.longest.insert(position.key(), plies);
        plies
    }
}

fn winner(position: &Draughts, margin: i32) -> Option<Side> {
    let mover = position.side_to_move();
    (margin != 0).then_some(if margin > 0 { mover } else { !mover })
}

#[test]
fn three_kings_win_against_every_defence_even_with_few_nodes() {
    for fen in [THREE_KINGS, "B:WKg1:BKf6,Ke7,Kc7"] {
        let position = position(fen);
        let plies = EveryDefence::new(50).longest_game(&position, position.side_to_move());
        assert_eq!(plies, solve(&position).unwrap().result.plies);
    }
}

#[test]
fn analysis_proves_each_line_and_the_defender_lasts_longest() {
    let mut position = position(THREE_KINGS);
    let first = solve(&position).unwrap();
    position.play_unchecked(first.line[0]);
    let mut engine = catalog::engine("classic", &position).unwrap();
    let found = engine.analyze(&Settings::nodes(300), 32, |_| {}).unwrap();
    assert_eq!(found.lines.len(), position.move_count());
    assert_eq!(found.lines[0].moves.len(), first.result.plies - 1);
    for line in &found.lines {
        let verdict = engine.evaluate(line).unwrap().verdict;
        let length = line.moves.len() as i32;
        assert!(matches!(verdict, Verdict::Decided { margin: -1, plies, .. } if plies == length));
        assert!(line.moves.len() <= found.lines[0].moves.len());
    }

    let drawn = self::position("W:WKc1,Ke1,Ka3:BKh8");
    engine.set_position(&drawn, &[]).unwrap();
    let found = engine.analyze(&Settings::nodes(300), 1, |_| {}).unwrap();
    assert_eq!(
        engine.evaluate(&found.lines[0]).unwrap().verdict,
        Verdict::Draw
    );
}

#[test]
fn the_textbook_endings_have_their_results() {
    for (fen, expected) in [
        // Petrov's triangle wins, whoever is to move.
        ("W:WKc3,Kc5,Ke3:BKh2", 1),
        ("B:WKc3,Kc5,Ke3:BKh2", -1),
        // A lone king on the long diagonal holds against three kings, and anywhere against two.
        ("W:WKc1,Ke1,Ka3:BKh8", 0),
        ("W:WKa1,Kc1:BKb8", 0),
        // So the side that gets there first decides.
        ("W:WKc1,Ke1,Ka3:BKh4", 1),
        ("B:WKc1,Ke1,Ka3:BKh4", 0),
    ] {
        assert_eq!(margin(&position(fen)), expected, "{fen}");
    }
}

/// With the counts nearly spent, a search of every move reaches the end of every game.
#[test]
fn late_results_are_those_of_a_search_to_the_end() {
    let mut stream = stream(1);
    let mut results = [0; 3];
    while results.iter().any(|&count| count < 6) {
        let mut position = random_position([[0, 3], [0, 1]], 0, &mut stream);
        shuffle(&mut position, 25 + stream.below(3), &mut stream);
        let kings = Side::BOTH.map(|side| position.kings(side).count_ones());
        let attacker = Side::BOTH[usize::from(kings[1] == 3)];
        let is_late = !position.clocks.allow(&position.board, 0, 5);
        let was_won = winner(&position, margin(&Draughts::new(position.board))) == Some(attacker);
        let is_won = winner(&position, margin(&position)) == Some(attacker);
        let seen = &mut results[usize::from(was_won) + usize::from(is_won)];
        if is_late && *seen < 6 {
            *seen += 1;
            let wins = wins_within(&position, attacker, 20, &mut HashMap::new());
            assert_eq!(is_won, wins, "{position:?}");
        }
    }
}

#[test]
fn a_win_goes_round_a_position_that_has_stood_twice() {
    let mut stream = stream(2);
    let mut detours = 0;
    while detours < 3 {
        let mut position = random_position([[0, 3], [0, 1]], 0, &mut stream);
        shuffle(&mut position, 7 + stream.below(4), &mut stream);
        let quickest = solve(&Draughts::new(position.board)).unwrap();
        if quickest.result.margin > 0
            && after(&position, quickest.line[0]).outcome() == Some(Outcome::Draw)
            && margin(&position) > 0
        {
            EveryDefence::new(50).longest_game(&position, position.side_to_move());
            detours += 1;
        }
    }
}

#[test]
fn endings_with_men_agree_with_forward_play() {
    let mut stream = stream(3);
    let mut player = EveryDefence::new(SHORT_SEARCH);
    let mut results = [0; 3];
    for armies in [[[2, 0], [1, 0]], [[1, 1], [0, 1]], [[1, 1], [1, 0]]] {
        for _ in 0..30 {
            let mut position = random_position(armies, 7, &mut stream);
            shuffle(&mut position, stream.below(8), &mut stream);
            let Exact { margin, plies } = solve(&position).unwrap().result;
            results[(margin + 1) as usize] += 1;
            let winner = winner(&position, margin);
            if let Some(winner) = winner {
                assert_eq!(player.longest_game(&position, winner), plies);
            }
            // Nobody wins sooner, and a draw hides no quick win.
            let too_few = winner.map_or(5, |_| 5.min(plies - 1));
            for side in Side::BOTH {
                assert!(!wins_within(&position, side, too_few, &mut HashMap::new()));
            }
        }
    }
    assert!(results.iter().all(|&count| count > 5), "{results:?}");
}

#[test]
fn a_stop_ends_the_building_and_a_later_search_goes_on_with_it() {
    // No other quick test reaches this table.
    let position = position("W:WKa1,Kc1:BKh6,Kb8");
    let polls = AtomicUsize::new(0);
    let is_due = || polls.fetch_add(1, Ordering::Relaxed) % 20 == 19;
    let mut stops = 0;
    while position.prepare_probes(&Effort::new(50, &is_due)) < 4 {
        stops += 1;
        assert_eq!(polls.load(Ordering::Relaxed), 20 * stops);
    }
    assert_eq!(margin(&position), 0);
}

#[test]
fn a_search_with_no_time_to_build_uses_the_finished_tables() {
    let (three_kings, five_men) = (position(THREE_KINGS), position("W:Wa1,c1,e1:Bb8,d8"));
    let expected = solve(&three_kings).unwrap();
    let mut effort = Effort::new(1, &|| true);
    effort.is_timed = true;
    effort.pieces = five_men.prepare_probes(&effort);
    assert_eq!(three_kings.probe(effort.pieces), Some(expected.result));

    let mut engine = catalog::engine("classic", &three_kings).unwrap();
    let found = engine.analyze(&Settings::infinite(), 1, |_| {}).unwrap();
    assert_eq!(found.lines[0].moves, expected.line);
}

/// The most pieces for which a search of so many nodes, with the memory of `settings`, gets tables.
fn pieces_within(fen: &str, nodes: u64, settings: Settings) -> usize {
    let board = position(fen).board;
    let mut effort = Effort::new(nodes, &|| false);
    effort.tables_memory = settings.tables_memory;
    affordable_pieces(Side::BOTH.map(|side| Army::of(&board, side)), &effort)
}

#[test]
fn a_limit_on_memory_holds_for_all_endings_together() {
    let within = |megabytes: usize| Settings::infinite().with_memory(megabytes << 20);
    let pieces = |fen, megabytes| pieces_within(fen, u64::MAX, within(megabytes));
    assert_eq!(
        [1, 256, 1600].map(|megabytes| pieces("W:Wa1,c1,e1:Bb8,d8", megabytes)),
        [3, 4, 5]
    );
    assert!(pieces(THREE_KINGS, 0) >= 4);

    for limit in [5, 20, 64, 200, 340].map(|megabytes| megabytes << 20) {
        let mut admitted = Material::all();
        admitted.retain(|&material| tables::fits(material, limit));
        let entries: usize = admitted.into_iter().map(Material::size).sum();
        assert!(entries * size_of::<entry::Entry>() <= limit, "{limit}");
    }
}

#[test]
fn without_a_clock_the_tables_depend_only_on_the_position_and_the_nodes() {
    let pieces = |fen, nodes| pieces_within(fen, nodes, Settings::nodes(nodes));
    let (five_men, six_men) = ("W:Wa1,c1,e1:Bb8,d8", "W:Wa1,c1,e1:Bb8,d8,f8");
    assert_eq!(
        [3000, SHORT_SEARCH, 2_000_000, 50_000_000].map(|nodes| pieces(five_men, nodes)),
        [3, 4, 4, 5]
    );
    assert_eq!(
        [SHORT_SEARCH, LONG_SEARCH].map(|nodes| pieces(six_men, nodes)),
        [0, 4]
    );

    // A finished table stays out of reach of a search that was not promised it.
    let three_kings = position(THREE_KINGS);
    assert_eq!(margin(&three_kings), 1);
    assert_eq!(three_kings.probe(3), None);
    let first_edition = three_kings.counted_by(Counting::FirstEdition);
    assert_eq!(solve(&first_edition), None);
}

#[test]
fn every_position_has_its_own_entry() {
    let mut stream = stream(4);
    for _ in 0..300 {
        let armies = random_five(&mut stream);
        let position = random_position(armies, 7, &mut stream);
        let (material, index) = Material::locate(&position.board, 0);
        let slice = index::Slice::new(material, index / material.slice_size()).unwrap();
        let (board, _) = slice.board((index % material.slice_size()) as u32).unwrap();
        assert_eq!(
            Draughts::new(board).symmetric_key(),
            position.symmetric_key()
        );
    }
}

/// The men and kings of each side, five in all.
fn random_five(stream: &mut Stream) -> [[usize; 2]; 2] {
    let fewer = 1 + stream.below(2);
    [5 - fewer, fewer].map(|pieces| {
        let men = stream.below(pieces + 1);
        [men, pieces - men]
    })
}

/// Every unfinished position of three white kings against a black one.
fn all_three_kings() -> Vec<Draughts> {
    let mut positions = Vec::new();
    let below = |square: u8| squares(DARK & ((1 << square) - 1));
    for a in squares(DARK) {
        for (b, c) in below(a).flat_map(|b| below(b).map(move |c| (b, c))) {
            let white = 1 << a | 1 << b | 1 << c;
            for black in squares(DARK & !white).map(|square| 1 << square) {
                positions.extend(Side::BOTH.map(|side| {
                    Draughts::new(Bitboards {
                        pieces: [white, black],
                        kings: white | black,
                        side,
                    })
                }));
            }
        }
    }
    positions.retain(|position| position.outcome().is_none());
    positions
}

/// The position after so many plies of kings alone, of which some were on the long diagonal.
fn counted(board: Bitboards, plies: u8, on_diagonal: u8) -> Draughts {
    let mut position = Draughts::new(board);
    position.clocks = Clocks::after_king_moves(plies, on_diagonal);
    for ply in 0..plies {
        // These stand for earlier positions that differ from all others.
        let kings = u64::MAX - u64::from(ply);
        let earlier = Bitboards {
            pieces: [kings, 0],
            kings,
            ..board
        };
        position
            .history
            .record(Clocks::after_king_moves(ply, 0), &earlier);
    }
    position.history.record(position.clocks, &board);
    position.update_status();
    position
}

/// For each of `all_three_kings` and each count on the diagonal, the number of counts of kings' moves
/// at which White wins. They are the lowest ones. It works forwards, from the last ply that the rules
/// allow to the first, and uses no table.
fn counts_that_win(positions: &[Draughts]) -> Vec<[u8; LONG_DIAGONAL_PLIES as usize]> {
    let places: HashMap<_, _> = positions.iter().map(Game::key).zip(0..).collect();
    let mut known = HashMap::new();
    // A move leads to another of the positions, or else is known to win or not.
    let mut target = |position: &Draughts, mv| {
        let next = after(position, mv);
        let place: Option<&usize> = places.get(&Draughts::new(next.board).key());
        place
            .copied()
            .ok_or_else(|| wins_within(&next, Side::First, 11, &mut known))
    };
    let mut targets = Vec::new();
    for position in positions {
        let moves = moves_of(position).into_iter();
        targets.push(moves.map(|mv| target(position, mv)).collect::<Vec<_>>());
    }
    let holds_diagonal = |position: &Draughts| position.kings(Side::Second) & LONG_DIAGONAL != 0;
    let holds_diagonal: Vec<_> = positions.iter().map(holds_diagonal).collect();

    let mut counts = vec![[0; LONG_DIAGONAL_PLIES as usize]; positions.len()];
    for plies in (0..KING_PLIES).rev() {
        for (place, targets) in targets.iter().enumerate() {
            for on_diagonal in 0..usize::from(LONG_DIAGONAL_PLIES) {
                let wins = |target: &Result<usize, bool>| match *target {
                    Ok(next) => counts[next]
                        .get(on_diagonal + usize::from(holds_diagonal[next]))
                        .is_some_and(|&count| count > plies + 1),
                    Err(wins) => wins,
                };
                let is_new = counts[place][on_diagonal] == 0
                    && match positions[place].side_to_move() {
                        Side::First => targets.iter().any(wins),
                        Side::Second => targets.iter().all(wins),
                    };
                if is_new {
                    counts[place][on_diagonal] = plies + 1;
                }
            }
        }
    }
    counts
}

#[test]
#[ignore = "slow; .ci/long runs it"]
fn every_ending_of_three_kings_against_one_is_judged_rightly_and_won() {
    let positions = all_three_kings();
    let counts = counts_that_win(&positions);
    solve(&position(THREE_KINGS));
    let mut verdicts = 0;
    for (position, counts) in positions.iter().zip(&counts) {
        for plies in 0..KING_PLIES {
            for on_diagonal in 0..LONG_DIAGONAL_PLIES.min(plies + 1) {
                let position = counted(position.board, plies, on_diagonal);
                let margin = position.probe(4).unwrap().margin;
                let is_won = winner(&position, margin) == Some(Side::First);
                assert_eq!(
                    is_won,
                    plies < counts[usize::from(on_diagonal)],
                    "{position:?}"
                );
                verdicts += 1;
            }
        }
    }
    println!(
        "{verdicts} verdicts for {} positions are right",
        positions.len()
    );

    // Each is played from the start of the counts, and from the last ply at which it is still won.
    let mut player = EveryDefence::new(50);
    let (mut won, mut longest) = (0, 0);
    for (position, counts) in positions.iter().zip(&counts) {
        if let Some(last) = counts[0].checked_sub(1) {
            longest = player.longest_game(position, Side::First).max(longest);
            player.longest_game(&counted(position.board, last, 0), Side::First);
            won += 1;
        }
    }
    println!("all {won} wins are won against every defence, the longest in {longest} plies");
}

/// Builds every table, and prints for each number of pieces and of men what that took.
fn build_all() {
    let mut costs = BTreeMap::<_, (usize, usize, f64)>::new();
    for material in Material::all() {
        let began = Instant::now();
        assert!(builders::build(material, &|| false));
        let armies = material
            .armies
            .map(|army| (army.pieces - army.men, army.men));
        let cost = costs.entry((material.pieces(), armies)).or_default();
        let entries = tables::entries(material).unwrap();
        let is_open = |entry: &&entry::Entry| entry.plies != DRAWN && entry.is_too_slow();
        cost.2 += began.elapsed().as_secs_f64();
        cost.0 += size_of_val(entries.as_slice());
        cost.1 += entries.iter().filter(is_open).count();
    }
    for ((_, [white, black]), (bytes, open, seconds)) in costs {
        let megabytes = bytes as f64 / 1e6;
        let armies = format!("(kings, men) {white:?} against {black:?}");
        println!("{armies}: {megabytes:.2} MB, {seconds:.3} s, {open} entries left to the search");
    }
}

#[test]
#[ignore = "slow; .ci/long runs it"]
fn sampled_endings_of_five_pieces_agree_with_their_moves_and_are_won() {
    build_all();
    let mut stream = stream(5);
    let mut player = EveryDefence::new(100_000_000);
    let (mut won, mut short, mut drawn, mut open) = (0, 0, 0, 0);
    for sample in 0..20_000 {
        let armies = random_five(&mut stream);
        let mut position = random_position(armies, 7, &mut stream);
        // One in ten comes with a history.
        let plies = if sample % 10 == 0 {
            stream.below(30)
        } else {
            0
        };
        shuffle(&mut position, plies, &mut stream);
        let Some(solution) = solve(&position) else {
            open += 1;
            continue;
        };

        let margin_of = |mv| match after(&position, mv) {
            next if next.outcome().is_none() => Some(-next.probe(MOST_PIECES)?.margin),
            next => Some(next.outcome()?.sign(position.side_to_move())),
        };
        let margins: Option<Vec<_>> = moves_of(&position).into_iter().map(margin_of).collect();
        if let Some(best) = margins.and_then(|margins| margins.into_iter().max()) {
            assert_eq!(solution.result.margin, best, "{position:?}");
        }

        let Some(winner) = winner(&position, solution.result.margin) else {
            drawn += 1;
            continue;
        };
        won += 1;
        // The games of a long win are too many to play them all.
        if solution.result.plies <= 20 {
            player.longest_game(&position, winner);
            short += 1;
        }
        while position.outcome().is_none() {
            position.play_unchecked(player.engine_move(&position));
        }
        assert_eq!(
            position.outcome(),
            Some(Outcome::Win(winner)),
            "{position:?}"
        );
    }
    println!("all {won} wins are won against the longest defence, and {short} against every one");
    println!("{drawn} positions are drawn, and {open} have no verdict");
}
