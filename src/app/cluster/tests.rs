//! Ranks as threads. `tests/system` runs the same code under `mpirun`.

use super::*;
use crate::core::config::Config;
use std::{sync::Barrier, thread};

/// To whom, from whom, and what.
type Letter = (usize, usize, [u32; 2]);

#[derive(Clone)]
struct ThreadLink {
    rank: usize,
    boxes: Arc<Mutex<Vec<Vec<u8>>>>,
    letters: Arc<Mutex<Vec<Letter>>>,
    barrier: Arc<Barrier>,
}

impl ThreadLink {
    fn exchange(&self, bytes: Vec<u8>) -> Vec<Vec<u8>> {
        lock(&self.boxes)[self.rank] = bytes;
        self.barrier.wait();
        let all = lock(&self.boxes).clone();
        self.barrier.wait();
        all
    }
}

impl Link for ThreadLink {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        lock(&self.boxes).len()
    }

    fn broadcast(&self, bytes: &mut Vec<u8>) {
        *bytes = self.exchange(bytes.clone()).swap_remove(0);
    }

    fn gather(&self, bytes: Vec<u8>) -> Vec<Vec<u8>> {
        self.exchange(bytes)
    }

    fn send(&self, rank: usize, numbers: [u32; 2]) {
        lock(&self.letters).push((rank, self.rank, numbers));
    }

    fn receive(&self) -> Option<(usize, [u32; 2])> {
        let mut letters = lock(&self.letters);
        let place = letters.iter().position(|letter| letter.0 == self.rank)?;
        let (_, sender, numbers) = letters.remove(place);
        Some((sender, numbers))
    }
}

fn on_own_threads(rank: impl FnOnce() + Send) {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(2);
    threads.build().unwrap().install(rank);
}

fn with_ranks(ranks: usize, interrupt: &AtomicBool, lead: impl FnOnce(Leader) + Send) {
    let boxes = Arc::new(Mutex::new(vec![Vec::new(); ranks]));
    let link = ThreadLink {
        rank: 0,
        boxes,
        letters: Arc::default(),
        barrier: Arc::new(Barrier::new(ranks)),
    };
    thread::scope(|scope| {
        for rank in 1..ranks {
            let link = ThreadLink {
                rank,
                ..link.clone()
            };
            scope.spawn(move || on_own_threads(|| work(&link, &Registry::built_in(), interrupt)));
        }
        on_own_threads(|| lead(Leader::new(Box::new(link))));
    });
}

fn trainer(settings: &str) -> Trainer {
    let tiny = "generations = 2\npopulation.size = 8\nchallenge.games = 4\nmeasure.games = 2\n";
    Trainer::new(&Config::parse(&format!("{tiny}{settings}")).unwrap()).unwrap()
}

fn finish(mut trainer: Trainer) -> (Vec<crate::core::store::Metrics>, Vec<u8>) {
    (
        std::iter::from_fn(|| trainer.step().unwrap()).collect(),
        checkpoint::to_bytes(trainer.state()),
    )
}

#[test]
fn any_number_of_ranks_gives_the_same_runs_one_after_another() {
    let runs = [
        "",
        "game = 'othello'\ntournament.format = 'knock-out'\ntournament.opponents = ['classic']",
    ];
    let alone = runs.map(|settings| finish(trainer(settings)));
    for ranks in [1, 2, 5] {
        with_ranks(ranks, &AtomicBool::new(false), |leader| {
            assert!(
                runs.map(|settings| finish(leader.spread(trainer(settings)))) == alone,
                "{ranks} ranks"
            );
        });
    }
}

#[test]
fn a_knock_out_sends_its_genomes_once() {
    with_ranks(2, &AtomicBool::new(false), |leader| {
        let mut trainer = leader.spread(trainer(
            "network.kind = 'board'\ntournament.format = 'knock-out'",
        ));
        trainer.step().unwrap();
        let before = leader.traffic().bytes_broadcast;
        trainer.step().unwrap();
        // The population, its hall of fame, and the two of the challenge.
        let genomes = 8 + trainer.state().hall_of_fame.len() as u64 + 2;
        assert!(leader.traffic().bytes_broadcast - before < (genomes + 2) * 2271 * 4);
    });
}

#[test]
fn a_signal_to_another_rank_stops_the_run_at_a_whole_generation() {
    with_ranks(3, &AtomicBool::new(true), |leader| {
        let mut trainer = leader.spread(trainer("tournament.rounds = 50"));
        assert_eq!(
            (trainer.step().unwrap_err().kind(), trainer.generation()),
            (ErrorKind::Interrupted, 0)
        );
    });
}
