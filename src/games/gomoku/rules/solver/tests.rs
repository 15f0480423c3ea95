//! The solver's verdicts, held against the independent check.

use super::{
    super::{
        Rule,
        naive::{Grid, RULES, random_position},
    },
    check::{check_win, fours_win, has_win},
    *,
};
use crate::core::{game::Notation, random::mix};

const GOALS: [Goal; 2] = [Goal::Fours, Goal::Threats];

fn effort(nodes: u64) -> Effort<'static> {
    Effort::new(nodes, &|| false)
}

fn read(size: u8, rule: Rule, text: &str) -> Gomoku {
    let empty = Gomoku::new(size, rule).unwrap();
    empty.read_position(text).unwrap()
}

/// How many verdicts of each kind the check has confirmed, and how many it could not.
#[derive(Debug, Default)]
struct Tally {
    wins: [usize; 2],
    no_wins: [usize; 2],
    unchecked: usize,
    unknown: usize,
}

impl Tally {
    /// Solves a position and checks the verdict. The lack of a win may take so many `positions`.
    fn check(&mut self, position: &Gomoku, goal: Goal, nodes: u64, positions: usize) -> Finding {
        let (limited, unlimited) = (effort(nodes), effort(u64::MAX));
        let mut solver = Solver::new(position, &limited);
        let finding = solver.solve(goal, &Breadth::ALL);
        match &finding {
            Finding::Win(win) => {
                solver.effort = &unlimited;
                (solver.is_spent, solver.last_step) = (false, u64::MAX);
                check_win(position, win, &mut solver);
                self.wins[win.goal as usize] += 1;
            }
            Finding::NoWin => match has_win(position, goal, positions) {
                Some(false) => self.no_wins[goal as usize] += 1,
                Some(true) => panic!("{goal} win: {:?}", Vec::from_iter(position.stones())),
                None => self.unchecked += 1,
            },
            Finding::Unknown => self.unknown += 1,
        }
        finding
    }
}

/// The finding, once the check has confirmed it.
fn checked(position: &Gomoku, goal: Goal) -> Finding {
    let mut tally = Tally::default();
    let finding = tally.check(position, goal, 200_000, 100_000);
    assert_eq!(tally.unchecked + tally.unknown, 0);
    finding
}

fn line(finding: Finding) -> String {
    let Finding::Win(win) = finding else {
        panic!("{finding:?}");
    };
    Vec::from_iter(win.line.iter().map(Cell::to_string)).join(" ")
}

fn check_random_positions(count: u64, nodes: u64, positions: usize) {
    for rule in RULES {
        let mut tally = Tally::default();
        for seed in 0..count {
            // Small boards fill up, and meet the edge in every line.
            let size = [6, 7, 7, 8, 9, 9, 15, 20][seed as usize % 8];
            let plies = 10 + (seed * 7) as usize % usize::from(size * 5).min(45);
            let position = match rule == Rule::Renju && seed % 3 == 0 {
                true => position_with_fouls(seed),
                false => random_position(size, rule, plies, seed),
            };
            for goal in GOALS {
                let finding = tally.check(&position, goal, nodes, positions);
                if matches!(finding, Finding::Win(_)) {
                    break;
                }
            }
        }
        println!("{rule}: {tally:?}");
        let confirmed = tally.wins.into_iter().chain(tally.no_wins);
        assert!(confirmed.min() >= Some(count as usize / 25), "{tally:?}");
    }
}

#[test]
fn verdicts_hold_against_every_legal_move() {
    check_random_positions(50, 2_000, 200);
}

/// `EVOKU_PUZZLES` may name a file to check instead, with lines such as `15 renju B:Bh8,i9:Wh9,g7`.
#[test]
#[ignore = "takes minutes"]
fn many_verdicts_hold_against_every_legal_move() {
    let Some(path) = std::env::var_os("EVOKU_PUZZLES") else {
        return check_random_positions(1_000, 30_000, 3_000);
    };
    let mut tally = Tally::default();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let words = Vec::from_iter(line.splitn(3, ' '));
        let rule = RULES.into_iter().find(|rule| rule.to_string() == words[1]);
        let position = read(words[0].parse().unwrap(), rule.unwrap(), words[2]);
        tally.check(&position, Goal::Threats, 2_000_000, 10_000);
    }
    println!("{tally:?}");
    assert_ne!(tally.wins, [0, 0]);
}

/// A renju board with far more black stones than a game would have, and so with many fouls.
fn position_with_fouls(mut seed: u64) -> Gomoku {
    let size = 7 + seed as usize % 4;
    let mut position = Gomoku::new(size as u8, Rule::Renju).unwrap();
    let to_move = Side::BOTH[seed as usize / 4 % 2];
    for stone in 0..size * size / 3 {
        seed = mix(seed);
        let cell = Cell::at(seed as usize % size, (seed >> 32) as usize % size);
        let side = Side::BOTH[usize::from(stone % 5 > 2)];
        if let Ok(next) = position.with_stones(&[(cell, side)], to_move)
            && position.allows(cell, side)
            && next.five_maker(side).is_none()
        {
            position = next;
        }
    }
    position
}

/// If the side to move has a win by fours, checks that it survives any stone outside its zone, and
/// says whether it has.
fn check_zone(position: &Gomoku) -> bool {
    let unlimited = effort(10_000);
    let mut solver = Solver::new(position, &unlimited);
    let attacker = solver.attacker;
    if solver
        .win_by_fours(attacker, Breadth::WIDE, NO_HORIZON)
        .is_none()
    {
        return false;
    }
    let zone = solver.defence_zone();
    let grid = Grid::of(position);
    for cell in grid.legal(!attacker) {
        let after = grid.after(cell, !attacker);
        let fives = after.five_makers_with(cell, !attacker);
        assert!(
            zone.contains(cell) || fours_win(after, attacker, fives, &solver.line, NO_HORIZON),
            "{cell} stops {:?} in {} {:?}",
            solver.line,
            position.size(),
            Vec::from_iter(position.stones())
        );
    }
    true
}

fn check_random_zones(count: u64) {
    let checked = (0..count).filter(|&seed| check_zone(&position_with_fouls(seed)));
    assert!(checked.count() as u64 > count / 10);
}

#[test]
fn no_defence_lies_outside_the_zone() {
    check_random_zones(1_000);
}

#[test]
#[ignore = "takes a minute"]
fn no_defence_lies_outside_many_zones() {
    check_random_zones(300_000);
}

#[test]
fn a_white_stone_that_makes_a_false_three_true_is_a_defence() {
    // Black wins by e5 and g7, unless White's f7 turns one of them into a double three.
    let stones = "B:Bb1,c1,e2,f4,d5,g5,f6,c7,b8,f8,g8,h8:Wg1,h1,f2,d3,h6,e7,d8,e8,f9";
    assert!(check_zone(&read(9, Rule::Renju, stones)));
}

#[test]
fn black_draws_by_having_only_fouls_left() {
    // White's d5 is a four, and the block on d1 is an overline.
    let rows = "XXO-XX/OOXOXO/XXOOOX/OOXOXX/XXX-XX O";
    let position = |top_row| read(6, Rule::Renju, &format!("{top_row}/{rows}"));
    assert_eq!(checked(&position("OOXXOO"), Goal::Threats), Finding::NoWin);
    assert_eq!(
        line(checked(&position("O-XXOO"), Goal::Threats)),
        "d5 b6 d1"
    );
    assert!(check_zone(&position("O-XXOO")));
}

#[test]
fn an_overline_wins_only_where_the_rule_says_so() {
    // A stone on e5 or f5 leaves six to make in the row, and e5 a four in the column too.
    let stones = "B:Bb5,c5,d5,g5,e6,e7,e8:Wa5,e9,a1,i1,i9,a9,c1";
    let finding = |rule| checked(&read(9, rule, stones), Goal::Fours);
    assert!(line(finding(Rule::Freestyle)).starts_with("e5"));
    assert_eq!(finding(Rule::Standard), Finding::NoWin);
}

#[test]
fn a_foul_is_a_limit_for_black_and_a_weapon_for_white() {
    // Black's e5 is a double four.
    let black = "Bb5,c5,d5,e6,e7,e8";
    let limit = |rule| checked(&read(9, rule, &format!("B:{black}:Wa5,e9")), Goal::Fours);
    assert!(line(limit(Rule::Freestyle)).starts_with("e5"));
    assert_eq!(limit(Rule::Renju), Finding::NoWin);

    let stones = format!("W:{black}:Wa5,e9,g3,h2,i1");
    let weapon = |rule| checked(&read(9, rule, &stones), Goal::Fours);
    let won = line(weapon(Rule::Renju));
    assert!(won.starts_with("f4") && won.ends_with("e5"), "{won}");
    assert_eq!(weapon(Rule::Freestyle), Finding::NoWin);
}

#[test]
fn a_block_that_makes_a_four_stops_a_four_three() {
    // Black's e5 is a four and a three, but the block on f5 can complete White's column.
    let stones = "B:Bb5,c5,d5,e6,e7:Wa5";
    let finding = |more| {
        checked(
            &read(9, Rule::Freestyle, &format!("{stones}{more}")),
            Goal::Fours,
        )
    };
    assert!(line(finding("")).starts_with("e5"));
    assert_eq!(finding(",f1,f2,f3"), Finding::NoWin);
}

/// Whether the check accepts a claim that this line wins on a board of 9 by 9.
fn is_accepted(stones: &str, goal: Goal, line: &str) -> bool {
    let position = read(9, Rule::Freestyle, stones);
    let line = Vec::from_iter(
        line.split(' ')
            .map(|cell| position.read_move(cell).unwrap().0),
    );
    let plies = line.len() as u16;
    let check = || {
        let win = Win { goal, plies, line };
        check_win(
            &position,
            &win,
            &mut Solver::new(&position, &effort(u64::MAX)),
        );
    };
    std::panic::catch_unwind(check).is_ok()
}

#[test]
fn the_check_rejects_a_line_that_wins_only_against_a_poor_defence() {
    // One open three can be blocked, but two cannot.
    let line = "e5 a1 f5 b5 g5";
    assert!(!is_accepted("B:Bc5,d5:W", Goal::Threats, line));
    assert!(is_accepted("B:Bc5,d5,e6,e7:W", Goal::Threats, line));
    assert!(!is_accepted("B:Bc5,d5,e6,e7:W", Goal::Fours, line));
    // White's open three is faster.
    assert!(!is_accepted(
        "B:Bc5,d5,e6,e7:Wh2,h3,h4",
        Goal::Threats,
        line
    ));
}

#[test]
fn the_check_finds_the_wins_that_a_solver_might_deny() {
    let position = read(7, Rule::Freestyle, "B:Bb4,c4,d2,d3:W");
    assert_eq!(has_win(&position, Goal::Fours, 100_000), Some(false));
    let position = read(7, Rule::Freestyle, "B:Ba4,b4,c4,d2,d3:W");
    assert_eq!(has_win(&position, Goal::Fours, 100_000), Some(true));
}

/// A position in which a win by threats takes about ten thousand nodes.
fn hard_position() -> Gomoku {
    random_position(15, Rule::Freestyle, 12, 5)
}

#[test]
fn a_limit_gives_no_verdict_and_is_kept_to() {
    let position = hard_position();
    let small = effort(100);
    assert_eq!(position.seek_win(Goal::Threats, &small), Finding::Unknown);
    assert!(small.spent() < 400, "{}", small.spent());

    let stopped = Effort::new(u64::MAX, &|| true);
    assert_eq!(position.seek_win(Goal::Threats, &stopped), Finding::Unknown);
}

#[test]
fn no_wider_search_begins_after_a_stop() {
    let small = effort(2_000);
    let mut solver = Solver::new(&hard_position(), &small);
    assert_eq!(solver.solve(Goal::Threats, &Breadth::ALL), Finding::Unknown);
    assert!(solver.breadth == Breadth::QUICK);
}

#[test]
fn a_win_is_found_again_with_next_to_no_memory() {
    let position = hard_position();
    let unlimited = effort(u64::MAX);
    let mut solver = Solver::new(&position, &unlimited);
    solver.table = Table::new(1 << 15);
    solver.most_edges = 2_000;
    let win = solver.attempt(Goal::Threats, Breadth::QUICK).unwrap();
    let mut end = position.clone();
    for cell in win.line {
        end.play(cell).unwrap();
    }
    assert_eq!(end.outcome().map(|it| it.sign(Side::First)), Some(1));
}
