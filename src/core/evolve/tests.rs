//! Each strategy on textbook functions, against what is published of it.

use super::{
    Crossover, Mutation, Optimizer, Origin, Selection, State, Strategy,
    antithetic::Antithetic,
    cma::Cma,
    covariance::Covariance,
    crossover::{average::Average, blocks::Blocks, one_point::OnePoint, two_point::TwoPoint},
    genetic::Genetic,
    islands::Islands,
    mutation::{gaussian::Gaussian, self_adaptive::SelfAdaptive},
    population,
    schedule::Schedule,
    selection::{tournament::Tournament, truncation::Truncation},
};
use crate::core::random::{Purpose, Stream, Streams};

const N: usize = 10;
type Function = fn(&[f64]) -> f64;

fn sphere(x: &[f64]) -> f64 {
    x.iter().map(|x| x * x).sum()
}

/// Its axes differ a million-fold in curvature.
fn ellipsoid(x: &[f64]) -> f64 {
    x.iter()
        .zip(0..)
        .map(|(x, index)| 1e6f64.powf(f64::from(index) / (N - 1) as f64) * x * x)
        .sum()
}

fn turned_ellipsoid(x: &[f64]) -> f64 {
    let mut turned = x.to_vec();
    for (a, b) in (0..N).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (sin, cos) = ((a * N + b) as f64).sin_cos();
        (turned[a], turned[b]) = (
            cos * turned[a] - sin * turned[b],
            sin * turned[a] + cos * turned[b],
        );
    }
    ellipsoid(&turned)
}

fn rosenbrock(x: &[f64]) -> f64 {
    x.windows(2)
        .map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2))
        .sum()
}

fn stream(index: u64) -> Stream {
    Streams::new(1, 0, Purpose::Start).get(index)
}

/// The least value in each generation, from a start at `start` in every coordinate.
fn descent(
    strategy: &dyn Strategy,
    function: Function,
    size: usize,
    start: f32,
    seed: u64,
) -> impl Iterator<Item = f64> {
    let origin = Origin {
        population_size: size,
        gene_count: N,
        sigma: 1.0,
        saved: vec![vec![start; N]],
    };
    let mut state = strategy.start(&origin, Streams::new(seed, 0, Purpose::Start));
    (0..).map(move |generation| {
        let fitness: Vec<f64> = state
            .population
            .iter()
            .map(|genes| -function(&population::to_doubles(genes).to_vec()))
            .collect();
        state = strategy
            .tell(
                &state,
                &fitness,
                generation,
                Streams::new(seed, generation + 1, Purpose::Breeding),
            )
            .state;
        -fitness[population::ranking(&fitness)[0]]
    })
}

/// The median over five seeds of the evaluations that reach 1e-9, with 30,000 for never.
fn evaluations(strategy: &dyn Strategy, function: Function, size: usize, start: f32) -> usize {
    let count = |seed| {
        descent(strategy, function, size, start, seed)
            .take(30_000 / size)
            .position(|least| least < 1e-9)
    };
    let mut counts =
        [1, 2, 3, 4, 5].map(|seed| count(seed).map_or(30_000, |generations| generations * size));
    counts.sort_unstable();
    counts[2]
}

/// Hansen's own pycma 4.6, from the same starts and without its active update, takes a median 1,511
/// evaluations on the sphere, 5,651 on the ellipsoid and 6,001 on Rosenbrock's function, and 3,061 on
/// the ellipsoid with a diagonal matrix. Turning the axes must make no difference to the full matrix.
#[test]
fn cma_es_takes_its_usual_number_of_evaluations() {
    let cma = Cma {
        covariance: Covariance::Full,
        first_sigma: 0.5,
    };
    let cases: [(Function, _, _); 4] = [
        (sphere, 1.0, 1200..1900),
        (ellipsoid, 1.0, 4500..7000),
        (turned_ellipsoid, 1.0, 4500..7000),
        (rosenbrock, 0.0, 5000..8000),
    ];
    for (function, start, usual) in cases {
        let count = evaluations(&cma, function, 10, start);
        assert!(usual.contains(&count), "{count} is outside {usual:?}");
    }
}

/// Ros and Hansen: faster than CMA-ES where the axes are the coordinates, and lost where they are not.
#[test]
fn separable_cma_es_needs_a_separable_function() {
    let separable = Cma {
        covariance: Covariance::Diagonal,
        first_sigma: 0.5,
    };
    assert!(evaluations(&separable, ellipsoid, 10, 1.0) < 4000);
    assert_eq!(evaluations(&separable, turned_ellipsoid, 10, 1.0), 30_000);
}

fn genetic(mutation: impl Mutation + 'static) -> Genetic {
    let selection = Box::new(Truncation { parents: 8 });
    let crossover = Box::new(Average);
    Genetic {
        elites: 0,
        mean_of: 8,
        selection,
        selects_every: 1,
        crossover,
        crossover_probability: 1.0,
        islands: Islands::ONE,
        weight_decay: 0.0,
        mutation: Box::new(mutation),
    }
}

#[test]
fn weight_decay_shrinks_children_and_spares_elites() {
    let still = Gaussian {
        rate: 0.0,
        sigma: Schedule {
            first: 0.0,
            last: 0.0,
            generations: 0,
        },
    };
    let strategy = Genetic {
        elites: 1,
        weight_decay: 0.25,
        ..genetic(still)
    };
    let state = State {
        population: vec![vec![4.0, -8.0]; 8],
        memory: vec![0.0; 8],
    };
    let next = strategy.tell(&state, &[0.5; 8], 0, Streams::new(1, 1, Purpose::Breeding));
    assert_eq!(next.state.population[..2], [[4.0, -8.0], [3.0, -6.0]]);
}

/// Schwefel: self-adaptation converges on the sphere at a steady rate, where a fixed step size stalls.
#[test]
fn self_adaptation_keeps_converging_where_a_fixed_step_stalls() {
    let fixed = genetic(Gaussian {
        rate: 1.0,
        sigma: Schedule {
            first: 0.3,
            last: 0.3,
            generations: 0,
        },
    });
    assert!((0.05..1.5).contains(&descent(&fixed, sphere, 40, 3.0, 1).nth(200).unwrap()));
    let adaptive = genetic(SelfAdaptive {
        rate: 1.0,
        first_sigma: 0.3,
        least_sigma: 0.0,
    });
    let digits: Vec<f64> = descent(&adaptive, sphere, 40, 3.0, 1)
        .step_by(50)
        .take(4)
        .map(|least| -least.log10())
        .collect();
    assert!(
        digits
            .windows(2)
            .all(|pair| (4.0..12.0).contains(&(pair[1] - pair[0]))),
        "{digits:?}"
    );
}

/// Mirrored samples cancel whatever is even in the noise: at the sphere's centre nothing moves, and
/// on a plane the step points along the gradient.
#[test]
fn the_antithetic_strategy_follows_the_gradient() {
    let strategy = Antithetic {
        sigma: Schedule {
            first: 0.3,
            last: 1e-6,
            generations: 300,
        },
        learning_rate: 3.0,
        rate_factor: Schedule {
            first: 1.0,
            last: 1.0,
            generations: 0,
        },
        momentum: 0.0,
        is_adam: false,
        step_rate: 0.0,
    };
    let step = |function: Function| {
        let origin = Origin {
            population_size: 2000,
            gene_count: N,
            sigma: 1.0,
            saved: vec![vec![0.0; N]],
        };
        let streams = Streams::new(1, 0, Purpose::Start);
        let state: State = strategy.start(&origin, streams);
        let fitness: Vec<f64> = state
            .population
            .iter()
            .map(|genes| function(&population::to_doubles(genes).to_vec()))
            .collect();
        strategy.tell(&state, &fitness, 0, streams).state.memory
    };
    assert!(sphere(&step(sphere)) < 1e-20);
    let uphill = step(|x| x[0]);
    // The mean of a normal draw weighted by its centred rank is 1/√π.
    assert!(
        (uphill[0] - 3.0 * 0.3 / std::f64::consts::PI.sqrt()).abs() < 0.03
            && sphere(&uphill[1..]) < 0.01,
        "{uphill:?}"
    );
    assert!(evaluations(&strategy, sphere, 40, 1.0) < 12_000);
}

#[test]
fn each_crossover_mixes_as_it_says() {
    let child = |crossover: &dyn Crossover, index| {
        let mut child = [0.0; 12];
        crossover.cross(&mut child, &[2.0; 12], &mut stream(index));
        child
    };
    assert_eq!(child(&Average, 0), [1.0; 12]);
    let runs = |child: [f32; 12]| {
        child
            .chunk_by(|a, b| a == b)
            .map(<[f32]>::len)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (0..50)
            .map(|index| runs(child(&TwoPoint, index)).len())
            .max(),
        Some(3)
    );
    assert!((0..50).all(|index| runs(child(&OnePoint, index)).len() == 2));
    assert!(
        (0..50)
            .flat_map(|index| runs(child(&Blocks { length: 4 }, index)))
            .all(|run| run % 4 == 0)
    );
    let inherited: f32 = (0..100)
        .flat_map(|index| child(&Blocks { length: 1 }, index))
        .sum();
    assert!((1100.0..1300.0).contains(&inherited));
}

#[test]
fn mutation_has_its_rate_and_scheduled_size() {
    let mut genes = vec![0.0; 20_000];
    Gaussian {
        rate: 0.3,
        sigma: Schedule {
            first: 0.4,
            last: 0.1,
            generations: 10,
        },
    }
    .mutate(&mut genes, 0.0, 5, &mut stream(0));
    let changed: Vec<f64> = genes
        .into_iter()
        .filter(|&gene| gene != 0.0)
        .map(f64::from)
        .collect();
    assert!((5800..6200).contains(&changed.len()));
    assert!(((sphere(&changed) / changed.len() as f64).sqrt() - 0.2).abs() < 0.005);
}

#[test]
fn selection_favours_the_fit() {
    let ranks = |selection: &dyn Selection| {
        (0..2000)
            .map(|index| selection.select(100, &mut stream(index)))
            .collect::<Vec<_>>()
    };
    assert_eq!(ranks(&Truncation { parents: 8 }).into_iter().max(), Some(7));
    assert!((23..26).contains(&(ranks(&Tournament { size: 3 }).into_iter().sum::<usize>() / 2000)));
}

/// A dependency that changed these would change every run.
#[test]
fn random_draws_do_not_drift() {
    let mut stream = stream(0);
    assert_eq!(
        [(); 2].map(|()| stream.normal()),
        [-1.709742597069946, -0.10378175256006968]
    );
}

#[test]
fn an_optimizer_resumes_exactly_and_refuses_what_does_not_fit() {
    let cma = || {
        Box::new(Cma {
            covariance: Covariance::Full,
            first_sigma: 0.5,
        })
    };
    let advance = |optimizer: &mut Optimizer| {
        let fitness: Vec<f64> = optimizer
            .ask()
            .iter()
            .map(|genes| genes[0].into())
            .collect();
        optimizer.tell(&fitness).unwrap()
    };
    let mut unbroken = Optimizer::new(cma(), &Origin::random(6, 3, 1.0), 7).unwrap();
    advance(&mut unbroken);
    let mut resumed = Optimizer::resume(cma(), unbroken.state().clone(), 7, 1).unwrap();
    assert_eq!(advance(&mut resumed), advance(&mut unbroken));

    assert!(unbroken.tell(&[0.0; 5]).is_err());
    assert!(unbroken.tell(&[f64::NAN; 6]).is_err());
    assert!(Optimizer::new(cma(), &Origin::random(1, 3, 1.0), 7).is_err());
    let forgetful = State::new(unbroken.ask().to_vec(), Vec::new());
    assert!(Optimizer::resume(cma(), forgetful, 7, 2).is_err());
}
