//! The search allocates nothing at a node.

use evoku::{arena::Match, catalog::contestant, game::gomoku::Gomoku, search::Settings};

/// The allocations in two games between copies of one player.
fn count_allocations(name: &str, depth: u8) -> u64 {
    let start = Gomoku::default();
    let player = contestant(name, &start, Settings::depth(depth).with_beam(8)).unwrap();
    let play = || {
        let tally = Match::new(start).games(2).play(&player, &player).unwrap();
        assert_eq!(tally.games(), 2);
    };

    // The counter sees only its own thread, so the games must run on that one.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    pool.install(|| allocation_counter::measure(play))
        .count_total
}

#[test]
fn a_hundred_times_the_nodes_take_no_more_allocations() {
    let genome = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/best.genome");
    for name in ["classic", "champion", genome] {
        let shallow = count_allocations(name, 2);
        let deep = count_allocations(name, 6);
        assert!(shallow > 0, "{name}");
        // The stacks may double a few times more.
        assert!(deep <= shallow + 20, "{name}: {shallow} and {deep}");
    }
}
