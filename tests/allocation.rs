//! The search allocates nothing at a node.

use evoku::{arena::Match, catalog::contestant, game::gomoku::Gomoku, search::Settings};

#[test]
fn a_hundred_times_the_nodes_take_no_more_allocations() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let allocations = |name: &str, depth: u8| {
        let start = Gomoku::default();
        let player = contestant(name, &start, Settings::depth(depth).with_beam(8)).unwrap();
        let play = || {
            assert_eq!(
                Match::new(start)
                    .games(2)
                    .play(&player, &player)
                    .unwrap()
                    .games(),
                2
            )
        };
        pool.install(|| allocation_counter::measure(play))
            .count_total
    };
    for name in [
        "classic",
        "champion",
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1/best.genome"),
    ] {
        let (shallow, deep) = (allocations(name, 2), allocations(name, 6));
        // The stacks may double a few times more.
        assert!(
            shallow > 0 && deep <= shallow + 20,
            "{name}: {shallow} and {deep}"
        );
    }
}
