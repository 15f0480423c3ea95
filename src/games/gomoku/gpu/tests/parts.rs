//! Parts of the shaders that whole games seldom reach.

use super::{GPU, stream};
use crate::{
    core::game::{Game, Side},
    games::gomoku::{
        gpu::{BINDINGS, SHARED_SOURCES},
        rules::{Gomoku, Rule},
    },
};

const SIZE: u8 = 11;

/// Runs an entry point on a renju board. Returns a word for each of the `inputs`, and whether each
/// workgroup gave up.
fn run(entry_point: &str, inputs: &[u32], workgroups: usize) -> (Vec<u32>, Vec<bool>) {
    let context = GPU.context().unwrap();
    // The shaders as far as the rules of renju, and the entry points of these tests.
    let source = SHARED_SOURCES[..4].concat() + include_str!("parts.wgsl");
    let kernel = context.kernel(&source, entry_point, &[("IS_RENJU", 1.0)], BINDINGS);
    let buffers = [
        context.upload(&[0, SIZE.into(), 1, 0, 0, 0, 0]),
        context.upload(inputs),
        context.buffer(0),
        context.buffer(0),
        context.buffer(inputs.len()),
        context.buffer(0),
        context.buffer(2 * workgroups),
    ];
    context.dispatch(&kernel.unwrap(), &buffers.each_ref(), workgroups);
    let reports = context.read(&buffers[6]).unwrap();
    let has_given_up = reports.chunks(2).map(|item| item[1] == u32::MAX);
    (context.read(&buffers[4]).unwrap(), has_given_up.collect())
}

#[test]
fn the_gpu_tells_false_threes_from_true_ones() {
    let start = Gomoku::new(SIZE, Rule::Renju).unwrap();
    let mut stream = stream(10);
    // With many black stones and few white ones, threes depend on each other.
    let draw = |_| {
        let stones = start.cells().filter_map(|cell| match stream.below(24) {
            0..6 => Some((cell, Side::First)),
            6 => Some((cell, Side::Second)),
            _ => None,
        });
        let board = start.with_stones(&Vec::from_iter(stones), Side::First).ok();
        board.filter(|board| board.outcome().is_none())
    };
    let boards: Vec<Gomoku> = (0..300).filter_map(draw).collect();
    let cells = || {
        boards
            .iter()
            .flat_map(|board| board.cells().map(move |cell| (board, cell)))
    };

    let contents =
        cells().map(|(board, cell)| board.stone(cell).map_or(0, |side| side.index() as u32 + 1));
    let (fouls, has_given_up) = run("mark_fouls", &Vec::from_iter(contents), boards.len());
    assert!(!has_given_up.contains(&true));
    for ((board, cell), is_foul) in cells().zip(fouls) {
        assert_eq!(
            is_foul == 1,
            board.foul(cell).is_some(),
            "{cell} in {board:?}"
        );
    }
}

#[test]
fn the_gpu_gives_up_just_when_its_driver_cuts_a_loop_short() {
    for turns in [60_000, 200_000] {
        let (counts, has_given_up) = run("count_up", &[turns], 1);
        assert_eq!(has_given_up, [counts != [turns]]);
    }
}
