//! The stages in which evolution frees the weights of the `free-window` network.
//!
//! | stage | the genes that it adds |
//! |---|---|
//! | 1 | those of `window`, whose units each see one line |
//! | 2 | an offset for each set of weights that turning or mirroring the board maps onto each other |
//! | 3 | an offset for each weight |

use crate::{
    core::eval::{Network, Sharing},
    games::gomoku::eval::{
        stones::{WINDOW_INPUTS, WINDOW_SIZE},
        window::{UnitLine, WindowNetwork},
    },
};
use std::{collections::HashMap, sync::Arc};

/// Steps right and up.
type Step = (isize, isize);

/// `gene_count` is that of the whole network.
pub(super) fn sharing(window: WindowNetwork, shared_genes: usize, gene_count: usize) -> Sharing {
    let sets = symmetric_sets(window);
    let set_count = sets.iter().max().map_or(0, |last| last + 1);
    let offsets = Network::gene_count(WINDOW_INPUTS, window.hidden);

    let expand = move |genotype: &[f32]| {
        let gene = |index: usize| genotype.get(index).copied().unwrap_or(0.0);
        let mut genes: Vec<f32> = (0..shared_genes).map(gene).collect();
        let own_offsets = shared_genes + set_count..;
        genes.extend(own_offsets.take(offsets).map(gene));
        for (offset, set) in genes[shared_genes..].iter_mut().zip(&sets) {
            *offset += gene(shared_genes + set);
        }
        // The calibration is for learning, and changes no move.
        genes.resize(gene_count, 0.0);
        genes
    };
    Sharing {
        added_genes: vec![shared_genes, set_count, offsets],
        expand: Arc::new(expand),
    }
}

/// For each offset of each live unit, the number of its set.
fn symmetric_sets(window: WindowNetwork) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let mut sets = Vec::new();
    for line in window.unit_lines() {
        for place in 0..Network::genes_per_unit(WINDOW_INPUTS) {
            // A unit's bias and output weight follow its inputs, and belong to no cell.
            let (cell, kind) = match place.checked_sub(WINDOW_INPUTS) {
                None => (step_to(place), 0),
                Some(beyond) => ((0, 0), 1 + beyond),
            };
            let next = numbers.len();
            let key = (line.template, kind, least_image(line, cell));
            sets.push(*numbers.entry(key).or_insert(next));
        }
    }
    sets
}

/// The step from the window's centre to an input.
fn step_to(input: usize) -> Step {
    let from_centre = |index: usize| index as isize - (WINDOW_SIZE / 2) as isize;
    (
        from_centre(input % WINDOW_SIZE),
        from_centre(input / WINDOW_SIZE),
    )
}

/// The least of the ways in which a unit's direction and a cell look under the eight symmetries.
/// Weights that are images of each other have the same one.
fn least_image(line: UnitLine, cell: Step) -> Option<[Step; 2]> {
    let (right, up) = line.direction;
    let backwards = line.reads_both_ways.then_some((-right, -up));
    let directions = [line.direction].into_iter().chain(backwards);
    let images = |direction| (0..8).map(move |way| [direction, cell].map(|step| image(step, way)));
    directions.flat_map(images).min()
}

/// A step under the symmetry with this number, whose three bits swap and flip the axes.
fn image((right, up): Step, symmetry: u8) -> Step {
    let flip = |steps: isize, bit: u8| if symmetry & bit == 0 { steps } else { -steps };
    match symmetry & 4 {
        0 => (flip(right, 1), flip(up, 2)),
        _ => (flip(up, 1), flip(right, 2)),
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        core::{
            eval::{Model, NetworkLayout},
            game::{Game, Side},
        },
        games::gomoku::{
            eval::{
                FreeWindowNetwork, WindowNetwork,
                tests::{check_sharing, from_scratch, random_values},
            },
            rules::{Cell, Gomoku, Rule, naive::random_position},
        },
    };

    fn network(hidden: usize) -> FreeWindowNetwork {
        let tempo = true;
        FreeWindowNetwork::new(WindowNetwork { hidden, tempo }).unwrap()
    }

    #[test]
    fn each_stage_keeps_the_last_and_the_final_one_frees_every_weight() {
        // The shared genes and the calibration have no offsets.
        check_sharing(network(10), 24 + 3);
    }

    #[test]
    fn only_the_final_stage_tells_a_board_from_its_images() {
        let position = random_position(15, Rule::Freestyle, 20, 1);
        let turn = |cell: Cell| Cell::at(14 - cell.row(), cell.column());
        let mirror = |cell: Cell| Cell::at(cell.row(), cell.column());
        for (hidden, map) in [(8, turn as fn(_) -> _), (10, mirror), (13, turn)] {
            let stones = position.stones().map(|(cell, side)| (map(cell), side));
            let stones: Vec<_> = stones.collect();
            let image = Gomoku::default().with_stones(&stones, position.side_to_move());
            let image = image.unwrap();

            let sharing = network(hidden).sharing().unwrap();
            let gap_after = |stages: usize| {
                let genotype = random_values(sharing.added_genes[..stages].iter().sum(), 1);
                let evaluator = network(hidden).compile(&(sharing.expand)(&genotype));
                let score = |position| from_scratch(&evaluator, position, Side::First);
                score(&position).abs_diff(score(&image))
            };
            // The walls' weights are summed in another order, so the last digits may differ.
            assert!(gap_after(2) * 100 < gap_after(3), "{hidden}");
        }
    }
}
