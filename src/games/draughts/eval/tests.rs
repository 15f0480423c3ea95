use super::{Classic, planes::PlaneNetwork};
use crate::{
    core::{
        eval::{
            Evaluator, Model, NetworkLayout, SigmoidNetwork,
            figure::{Figure, TableCell},
            properties::{
                check_gradient, check_images, output_of, random_genes, with_random_genes,
            },
            tuples::{
                TupleNetwork,
                large::LargeTupleNetwork,
                properties::{check_large_tuple_board, check_tuple_board},
            },
        },
        game::{Game, Notation, Side, notation::write_square, squares},
    },
    games::draughts::rules::Draughts,
};

fn read(fen: &str) -> Draughts {
    Draughts::default().read_position(fen).unwrap()
}

/// The board turned round, with the colours exchanged.
fn turned(position: &Draughts) -> Draughts {
    let names = |board: u64, prefix: &'static str| {
        squares(board.reverse_bits())
            .map(move |square| format!("{prefix}{}", write_square(square % 8, square / 8)))
    };
    let list = |side| {
        names(position.men(side), "")
            .chain(names(position.kings(side), "K"))
            .collect::<Vec<_>>()
            .join(",")
    };
    let side = ['B', 'W'][position.side_to_move().index()];
    let white = list(Side::Second);
    let black = list(Side::First);
    read(&format!("{side}:W{white}:B{black}"))
}

fn check_symmetry(evaluator: impl Evaluator<Draughts>) {
    check_images(evaluator, 10, |position| vec![turned(position)]);
}

#[test]
fn tuples_match_their_definition_move_by_move() {
    check_tuple_board::<Draughts>(true);
}

/// With tuples of one square, a man's worth does not depend on what stands nearby.
#[test]
fn the_figures_add_up_to_what_a_man_is_worth() {
    let network = TupleNetwork::<Draughts>::new(1, 1, false);
    let genes = random_genes(network.gene_count());
    let board = Draughts::default().diagram();
    let figures = network.figures(&genes, &board).unwrap().figures;
    let [Figure::BoardMap(map), .., Figure::Table { rows, .. }] = &figures[..] else {
        panic!("{figures:?}");
    };
    let TableCell::Number(anywhere) = rows[0][1] else {
        panic!("{rows:?}");
    };
    let is_c3 = |&&(cell, _): &&(usize, f32)| cell == board.cell(2, 2);
    let (_, on_c3) = map.values.iter().find(is_c3).unwrap();

    let evaluator = network.compile(&genes);
    let for_black = |fen| output_of(&evaluator, &read(fen));
    let worth = for_black("B:Wa1:Bh8") - for_black("B:Wa1,c3:Bh8");
    assert!(
        (worth - f64::from(anywhere + on_c3)).abs() < 1e-3,
        "{worth}"
    );
}

#[test]
fn the_gradient_of_tuples_is_that_of_their_scores() {
    check_gradient(&TupleNetwork::<Draughts>::new(2, 2, false));
    check_gradient(&TupleNetwork::<Draughts>::new(6, 4, true));
}

#[test]
fn large_tuples_match_their_definition_and_their_gradient() {
    check_large_tuple_board::<Draughts>(|position, square| {
        let mover = position.side_to_move();
        let square = [square, 63 - square][mover.index()];
        let holds = |board: u64| (board >> square & 1) as i32;
        let piece = |side| holds(position.men(side)) + 2 * holds(position.kings(side));
        piece(mover) - piece(!mover)
    });
}

#[test]
fn both_colours_are_scored_alike() {
    check_symmetry(Classic);
    check_symmetry(with_random_genes(PlaneNetwork::LARGE));
    check_symmetry(with_random_genes(LargeTupleNetwork::<Draughts>::new(2, 16)));
    check_symmetry(with_random_genes(SigmoidNetwork::<Draughts>::new(4)));
    for (length, phases, tempo) in [(2, 3, false), (3, 1, true)] {
        let network = TupleNetwork::<Draughts>::new(length, phases, tempo);
        check_symmetry(with_random_genes(network));
    }
}

#[test]
fn classic_prefers_a_king_to_a_man_and_a_man_to_nothing() {
    let scores =
        ["W:Wa1:Bh8", "W:Wa1,e3:Bh8", "W:Wa1,Ke3:Bh8"].map(|fen| Classic.score(&read(fen)));
    assert!(
        scores[0] == 0 && scores[0] < scores[1] && scores[1] < scores[2],
        "{scores:?}"
    );
}
