use super::{inputs::View, *};
use crate::core::{
    eval::{
        Evaluator, Example, GradientSums, SCORE_LIMIT,
        properties::{
            check_against_finite_differences, features_of, from_scratch, loss_of, output_of,
            positions, random_genes,
        },
    },
    game::{Game, Notation, moves_of, notation::write_square, squares},
};

const NETWORK: PlaneNetwork = PlaneNetwork::LARGE;
const ALL_GENES: usize = BUCKETS * GENES;

/// Genes as at the start of learning, with noise on those that start at zero.
fn usual_genes() -> Vec<f32> {
    let noise = random_genes(ALL_GENES);
    let mut genes = noise.clone();
    NETWORK.initialise(&mut genes);
    for gene in (0..ALL_GENES).filter(|gene| gene % GENES >= LINEAR_WEIGHTS) {
        genes[gene] += 0.1 * noise[gene];
    }
    genes
}

fn quiet_positions(seed: u64) -> impl Iterator<Item = Draughts> {
    positions(seed)
        .filter(|position: &Draughts| position.outcome().is_none() && position.is_quiet())
}

#[test]
fn each_plane_holds_the_squares_that_the_manual_says() {
    let fen = "W:Wc3,g3,b6,Ka1:Be5,a7,h6,Kh8";
    let position = Draughts::default().read_position(fen).unwrap();
    let names = View::of(Pieces::of(&position)).planes().map(|plane| {
        let name = |square| write_square(square % 8, square / 8);
        squares(plane).map(name).collect::<Vec<_>>().join(" ")
    });
    let pieces = ["c3 g3 b6", "e5 h6 a7", "a1", "h8"];
    let safe_steps = ["b4", "h4 c7", "g5", ""];
    let attacked_and_reached = ["b6", "b2", "f6 g7"];
    let exposed_steps = ["f4", "d4", "d4", "f4"];
    let parts: [&[&str]; 4] = [&pieces, &safe_steps, &attacked_and_reached, &exposed_steps];
    assert_eq!(names.to_vec(), parts.concat());
}

#[test]
fn a_score_does_not_depend_on_those_before_it_even_with_the_largest_genes() {
    for genes in [usual_genes(), vec![1e9; ALL_GENES], vec![-1e9; ALL_GENES]] {
        let fresh = NETWORK.compile(&genes);
        let mut used = fresh.clone();
        for position in (1..4).flat_map(positions) {
            let score = used.score(&position);
            assert_eq!(score, from_scratch(&fresh, &position));
            assert!(score.abs() < SCORE_LIMIT);
            // The second of these comes from the cache.
            assert_eq!([(); 2].map(|_| used.score_leaf(&position)), [score; 2]);
        }
    }
}

#[test]
fn learning_and_play_give_the_same_values_and_ranks() {
    let genes = usual_genes();
    let mut evaluator = NETWORK.compile(&genes);
    for mut position in (1..4).flat_map(quiet_positions) {
        let moves = moves_of(&position);
        let loss = |best, target| {
            let features = features_of(&NETWORK, &position, best);
            loss_of(&NETWORK, &genes, &features, target)
        };
        // The losses for a certain loss and a certain win differ by exactly the output.
        let output = f64::from(loss(moves[0], 0.0) - loss(moves[0], 1.0));
        assert!((output - output_of(&evaluator, &position)).abs() < 0.03);

        // The losses for two choices differ by a share of the gap between their ranks.
        let last = moves.len() - 1;
        let gap = (loss(moves[last], 0.5) - loss(moves[0], 0.5)) / gradient::RANK_LOSS_WEIGHT;
        let mut ranks = vec![0; moves.len()];
        evaluator.rank(&mut position, &moves, &mut ranks);
        let played = (ranks[0] - ranks[last]) as f32 / f32::from(ONE);
        assert!((gap - played).abs() < 0.03, "{gap} is not {played}");
    }
}

#[test]
fn the_gradient_of_each_layer_matches_finite_differences() {
    let encode = |position: Draughts| features_of(&NETWORK, &position, moves_of(&position)[0]);
    let encoded: Vec<_> = quiet_positions(7).step_by(5).map(encode).collect();
    let examples: Vec<_> = encoded.iter().map(|own| Example::new(own, 0.9)).collect();
    let genes = &usual_genes()[..GENES];
    for range in [
        0..UNIT_WEIGHTS,
        UNIT_WEIGHTS..RANK_WEIGHTS,
        RANK_WEIGHTS..GENES,
        UNIT_BIASES..GENES,
    ] {
        check_against_finite_differences(&PlaneNetwork::SMALL, genes, range, &examples);
    }
}

#[test]
fn a_position_teaches_only_the_bucket_that_the_manual_says() {
    let fens = [
        "W:WKa1,c3:Bh6",
        "W:Wa1,c3:BKh6",
        "W:WKa1:BKh6",
        "B:Wa1:Bh6,h8",
        "W:Wa1:Bh6,h8",
        "W:Wa1,c1,e1,g1,b2,d2:Bb8,d8,f8,h8,a7,c7",
        "W:Wa1,c1,e1,g1,b2,d2,f2,h2:Bb8,d8,f8,h8,a7,c7,e7,g7",
        "W:Wa1,c1,e1,g1,b2,d2,f2,h2,a3:Bb8,d8,f8,h8,a7,c7,e7,g7,h6",
    ];
    let genes = usual_genes();
    for (bucket, fen) in fens.into_iter().enumerate() {
        let position = Draughts::default().read_position(fen).unwrap();
        let features = features_of(&NETWORK, &position, moves_of(&position)[0]);
        let mut sums = GradientSums::new(ALL_GENES);
        NETWORK.accumulate(&genes, &[Example::new(&features, 0.9)], &mut sums);
        for (index, sums) in sums.values().chunks(GENES).enumerate() {
            let is_taught = sums.iter().any(|&sum| sum != 0.0);
            assert_eq!(is_taught, index == bucket, "{fen}");
        }
    }
}

#[test]
fn a_grown_network_scores_as_the_small_one_did() {
    let genes = &usual_genes()[..GENES];
    let mut small = PlaneNetwork::SMALL.compile(genes);
    let mut large = NETWORK.compile(&NETWORK.genes_from(KIND, genes).unwrap());
    for position in (1..4).flat_map(positions) {
        assert_eq!(large.score(&position), small.score(&position));
    }
    assert_eq!(NETWORK.genes_from("tuples", genes), None);
}
