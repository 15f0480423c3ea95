use super::{Classic, Men};
use crate::{
    core::{
        eval::{
            Evaluator, Model, SigmoidNetwork, TupleNetwork,
            tuples::properties::{check_tuple_board, from_scratch, random_genes},
        },
        game::{Game, Notation, Side, notation::write_square, properties::random_line, squares},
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
    for seed in 0..10 {
        let mut position = Draughts::default();
        for mv in random_line::<Draughts>(seed).0 {
            assert_eq!(
                from_scratch(&evaluator, &turned(&position)),
                from_scratch(&evaluator, &position)
            );
            position.play_unchecked(mv);
        }
    }
}

fn with_random_genes<M: Model<Draughts>>(model: M) -> M::Evaluator {
    model.compile(&random_genes(model.gene_count()))
}

#[test]
fn tuples_match_their_definition_move_by_move() {
    check_tuple_board::<Men>();
}

#[test]
fn both_colours_are_scored_alike() {
    check_symmetry(Classic);
    check_symmetry(with_random_genes(SigmoidNetwork::<Draughts>::new(4)));
    check_symmetry(with_random_genes(TupleNetwork::<Men>::new(2, 3, false)));
    check_symmetry(with_random_genes(TupleNetwork::<Men>::new(3, 1, true)));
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
