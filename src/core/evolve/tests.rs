//! Each strategy on textbook functions, against what is published of it.

use super::{
    Crossover, Genes, Optimizer, Origin, Selection, State, Strategy,
    operators::{Average, Blocks, Decay, OnePoint, Operators, Roulette, TwoPoint, gaussian},
    population,
};
use crate::{
    Registry,
    core::{
        config::{Config, Parameters},
        random::{Purpose, Stream, Streams},
    },
};

const N: usize = 10;
const CMA: &str = "strategy.kind = 'cma'\nmutation.sigma = 0.5";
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

pub(super) fn strategy(settings: &str) -> Box<dyn Strategy> {
    let config = Config::parse(settings).unwrap();
    Registry::built_in().strategy(&config).unwrap()
}

fn parameters(settings: &str) -> Parameters {
    Parameters::of(&Config::parse(settings).unwrap())
}

/// An optimizer that starts at `start` in every coordinate.
fn optimizer(settings: &str, size: usize, start: f32, seed: u64) -> Optimizer {
    let mut origin = Origin::random(size, N, 1.0);
    origin.saved.push(vec![start; N]);
    Optimizer::new(strategy(settings), &origin, seed).unwrap()
}

fn values(optimizer: &Optimizer, function: Function) -> Vec<f64> {
    let value = |genes: &Genes| function(&population::to_doubles(genes).to_vec());
    optimizer.ask().iter().map(value).collect()
}

/// Plays a generation with this fitness, and returns the best guess.
pub(super) fn advance(optimizer: &mut Optimizer, fitness: Function) -> Genes {
    optimizer.tell(&values(optimizer, fitness)).unwrap()
}

/// The least value in each generation.
fn descent(mut optimizer: Optimizer, function: Function) -> impl Iterator<Item = f64> {
    std::iter::repeat_with(move || {
        let values = values(&optimizer, function);
        let fitness: Vec<f64> = values.iter().map(|value| -value).collect();
        optimizer.tell(&fitness).unwrap();
        values[population::ranking(&fitness)[0]]
    })
}

/// The median over five seeds of the evaluations that reach 1e-9, with 30,000 for never.
fn evaluations(settings: &str, function: Function, size: usize, start: f32) -> usize {
    let count = |seed| {
        descent(optimizer(settings, size, start, seed), function)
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
    let cases: [(Function, _, _); 4] = [
        (sphere, 1.0, 1200..1900),
        (ellipsoid, 1.0, 4500..7000),
        (turned_ellipsoid, 1.0, 4500..7000),
        (rosenbrock, 0.0, 5000..8000),
    ];
    for (function, start, usual) in cases {
        let count = evaluations(CMA, function, 10, start);
        assert!(usual.contains(&count), "{count} is outside {usual:?}");
    }
}

/// Ros and Hansen: faster than CMA-ES where the axes are the coordinates, and lost where they are not.
#[test]
fn separable_cma_es_needs_a_separable_function() {
    let separable = CMA.replace("cma", "separable-cma");
    assert!(evaluations(&separable, ellipsoid, 10, 1.0) < 4000);
    assert_eq!(evaluations(&separable, turned_ellipsoid, 10, 1.0), 30_000);
}

#[test]
fn weight_decay_shrinks_children_and_spares_elites() {
    let strategy = strategy("mutation = { rate = 0, weight_decay = 0.25 }\nselection.elites = 1");
    let state = State::new(vec![vec![4.0, -8.0]; 8], vec![0.0; 8]);
    let next = strategy.tell(&state, &[0.5; 8], 0, Streams::new(1, 1, Purpose::Breeding));
    assert_eq!(next.state.population[..2], [[4.0, -8.0], [3.0, -6.0]]);
}

/// Schwefel: self-adaptation converges on the sphere at a steady rate, where a fixed step size stalls.
#[test]
fn self_adaptation_keeps_converging_where_a_fixed_step_stalls() {
    let run = |mutation: &str| {
        let settings = format!(
            "selection = {{ parents = 8, elites = 0 }}\n\
             mutation = {{ sigma = 0.3, weight_decay = 0, {mutation} }}"
        );
        descent(optimizer(&settings, 40, 3.0, 1), sphere)
    };
    assert!((0.05..1.5).contains(&run("decay_generations = 0").nth(200).unwrap()));
    let digits: Vec<f64> = run("kind = 'self-adaptive', final_sigma = 0")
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
    let settings = "strategy = { kind = 'antithetic', learning_rate = 3 }\n\
                    mutation = { sigma = 0.3, final_sigma = 1e-6, decay_generations = 300 }";
    let step = |function: Function| {
        let mut optimizer = optimizer(settings, 2000, 0.0, 1);
        advance(&mut optimizer, function);
        optimizer.state().memory.clone()
    };
    assert!(sphere(&step(sphere)) < 1e-20);
    let uphill = step(|x| x[0]);
    // The mean of a normal draw weighted by its centred rank is 1/√π.
    assert!(
        (uphill[0] - 3.0 * 0.3 / std::f64::consts::PI.sqrt()).abs() < 0.03
            && sphere(&uphill[1..]) < 0.01,
        "{uphill:?}"
    );
    assert!(evaluations(settings, sphere, 40, 1.0) < 12_000);
}

#[test]
fn each_crossover_mixes_as_it_says() {
    let child = |crossover: &dyn Crossover, index| {
        let mut child = [0.0; 12];
        crossover.cross(&mut child, &[2.0; 12], &mut stream(index));
        child
    };
    assert_eq!(child(&Average, 0), [1.0; 12]);
    // The lengths of the runs of genes from one parent, in each of 50 children.
    let runs = |crossover: &dyn Crossover| -> Vec<Vec<usize>> {
        let lengths = |child: [f32; 12]| child.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        (0..50)
            .map(|index| lengths(child(crossover, index)))
            .collect()
    };
    assert_eq!(runs(&TwoPoint).iter().map(Vec::len).max(), Some(3));
    assert!(runs(&OnePoint).iter().all(|runs| runs.len() == 2));
    let blocks = runs(&Blocks { length: 4 }).concat();
    assert!(blocks.iter().all(|run| run % 4 == 0));
    let inherited: f32 = (0..100)
        .flat_map(|index| child(&Blocks { length: 1 }, index))
        .sum();
    assert!((1100.0..1300.0).contains(&inherited));
}

#[test]
fn mutation_has_its_rate_and_scheduled_size() {
    let mut genes = vec![0.0; 20_000];
    let settings =
        "mutation = { rate = 0.3, sigma = 0.4, final_sigma = 0.1, decay_generations = 10 }";
    let mutation = gaussian(&parameters(settings)).unwrap();
    mutation.mutate(&mut genes, 0.0, 5, &mut stream(0));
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
    let ranks = |settings| {
        let selection = Operators::built_in()
            .selection(&parameters(settings))
            .unwrap();
        (0..2000).map(move |index| selection.select(100, &mut stream(index)))
    };
    assert_eq!(ranks("selection.parents = 8").max(), Some(7));
    let tournaments = ranks("selection = { kind = 'tournament', tournament_size = 3 }");
    assert!((23..26).contains(&(tournaments.sum::<usize>() / 2000)));
}

#[test]
fn roulette_chances_are_in_proportion_to_fitness() {
    // How often each rank is chosen, in tenths.
    let tenths = |fitness: [f64; 3]| {
        let mut stream = Streams::new(1, 0, Purpose::Breeding).get(0);
        let mut counts = [0; 3];
        for _ in 0..10_000 {
            counts[Roulette.select_by_fitness(&fitness, &mut stream)] += 1;
        }
        counts.map(|count| (count + 500) / 1000)
    };
    assert_eq!(tenths([0.6, 0.3, 0.1]), [6, 3, 1]);
    assert_eq!(tenths([2.0, -1.0, -2.0]), [8, 2, 0]);
    assert_eq!(tenths([0.0; 3]), [3; 3]);
    assert_eq!(tenths([f64::INFINITY, 0.0, f64::NEG_INFINITY]), [3; 3]);
}

#[test]
fn a_fall_to_zero_takes_all_its_generations() {
    let settings = "mutation = { sigma = 1, final_sigma = 0, decay_generations = 4 }";
    let decay = Decay::of_sigma(&parameters(settings));
    let values = [0, 1, 2, 4, 9].map(|generation| decay.at(generation));
    assert_eq!(values, [1.0, 0.75, 0.5, 0.0, 0.0]);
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
    let cma = || strategy(CMA);
    let step = |optimizer: &mut Optimizer| advance(optimizer, |x| x[0]);
    let mut unbroken = Optimizer::new(cma(), &Origin::random(6, 3, 1.0), 7).unwrap();
    step(&mut unbroken);
    let mut resumed = Optimizer::resume(cma(), unbroken.state().clone(), 7, 1).unwrap();
    assert_eq!(step(&mut resumed), step(&mut unbroken));

    assert!(unbroken.tell(&[0.0; 5]).is_err());
    assert!(unbroken.tell(&[f64::NAN; 6]).is_err());
    assert!(Optimizer::new(cma(), &Origin::random(1, 3, 1.0), 7).is_err());
    let forgetful = State::new(unbroken.ask().to_vec(), Vec::new());
    assert!(Optimizer::resume(cma(), forgetful, 7, 2).is_err());
}
