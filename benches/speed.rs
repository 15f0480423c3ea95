//! Speed as ratios within one run: the tuned paths against the plain forward pass, all threads
//! against one, and a large population against a small one. Each figure is a median of rounds in
//! which the rivals take turns, so that a busy moment cannot favour one of them.

mod baseline;

use baseline::Baseline;
use evoku::{
    Result,
    arena::{Contestant, Match},
    catalog,
    config::Config,
    game::gomoku::Gomoku,
    search::Settings,
    store::Genome,
    train::Trainer,
};
use std::time::{Duration, Instant};

const ROUNDS: usize = 15;
const LEAST_TIME: Duration = Duration::from_millis(300);

type Job<'a> = Box<dyn FnMut() -> Result<u64> + Send + 'a>;

/// The median rate of each job, on its number of threads. A job returns how much it did.
fn rates<const N: usize>(mut jobs: [(usize, Job<'_>); N]) -> Result<[f64; N]> {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for ((threads, job), samples) in jobs.iter_mut().zip(&mut samples) {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(*threads)
                .build()
                .expect("threads start");
            let (began, mut done) = (Instant::now(), 0);
            while began.elapsed() < LEAST_TIME {
                done += pool.install(&mut *job)?;
            }
            samples.push(done as f64 / began.elapsed().as_secs_f64());
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[ROUNDS / 2]
    }))
}

fn settings() -> Settings {
    Settings::depth(2).with_beam(8)
}

fn self_play(player: Contestant<Gomoku>, games: u64) -> (usize, Job<'static>) {
    (
        1,
        Box::new(move || {
            Ok(Match::new(Gomoku::default())
                .games(games)
                .play(&player, &player)?
                .moves())
        }),
    )
}

fn config(name: &str, changes: &[&str]) -> Result<Config> {
    changes
        .iter()
        .try_fold(Config::load(name)?, |config, change| config.with(change))
}

/// A briefly trained genome, whose games are of a realistic length.
fn trained(name: &str) -> Result<Genome> {
    let mut trainer = Trainer::new(&config(name, &["generations=15", "measure.games=0"])?)?;
    while trainer.step()?.is_some() {}
    Ok(trainer.best_genome().expect("the game is built in"))
}

/// The first generations of a run from this genome; counts their tournaments' games.
fn generations(from: &str, changes: &[&str], threads: usize) -> Result<(usize, Job<'static>)> {
    let config = config("default", changes)?.with(&format!("population.start_from='{from}'"))?;
    let job = move || {
        let mut trainer = Trainer::new(&config)?;
        std::iter::from_fn(|| trainer.step().transpose())
            .map(|metrics| Ok(metrics?.games))
            .sum()
    };
    Ok((threads, Box::new(job)))
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = |name: &str| folder.path().join(name).display().to_string();
    let named = |name: &str| catalog::contestant(name, &Gomoku::default(), settings());

    println!(
        "Moves a second on one thread, {}, in the same seeded games",
        settings()
    );
    for (name, games) in [("default", 12), ("dense", 40)] {
        trained(name)?.save(path(name))?;
        let plain = Contestant::new(Baseline::load(&path(name)), settings());
        let [tuned, plain] = rates([
            self_play(named(&path(name))?, games),
            self_play(plain, games),
        ])?;
        println!(
            "  {name:<9} {tuned:>9.0} tuned, {plain:>6.0} with the plain forward pass: {:.0}×",
            tuned / plain
        );
    }
    let [default, champion, classic] = [&path("default"), "champion-2", "classic"]
        .map(|name| named(name).map(|player| self_play(player, 1000)));
    let [default, champion, classic] = rates([default?, champion?, classic?])?;
    println!("Moves a second on one thread, over 1,000 games");
    for (name, rate) in [
        ("default", default),
        ("champion-2", champion),
        ("classic", classic),
    ] {
        println!(
            "  {name:<9} {rate:>9.0}: {:.2}× the default network",
            rate / default
        );
    }

    println!("Tournament games a second in training");
    let (threads, start) = (rayon::current_num_threads(), path("default"));
    let [one, all] = rates([
        generations(&start, &["generations=5"], 1)?,
        generations(&start, &["generations=5"], threads)?,
    ])?;
    println!(
        "  {one:.0} on one thread, {all:.0} on {threads}: {:.2}×",
        all / one
    );
    let round_robin = |size| {
        let bare = [
            "generations=1",
            "tournament.format=round-robin",
            "tournament.hall_of_fame=0",
            "challenge.games=2",
            "measure.games=0",
        ];
        generations(&start, &[&bare[..], &[size]].concat(), threads)
    };
    let [small, large] = rates([
        round_robin("population.size=32")?,
        round_robin("population.size=320")?,
    ])?;
    println!(
        "  {small:.0} in a round-robin of 32, {large:.0} of 320: {:.2}× the cost a game",
        small / large
    );
    Ok(())
}
