//! Runs whose GPU fails.

use crate::{
    ErrorKind, Registry, Result,
    core::{
        config::{Config, Network},
        device::{Device, Gpu, GpuContext, Job, Played},
        store::RunFolder,
        train::{Amendment, Run, Trainer},
    },
    games::gomoku::{gpu::GomokuGpu, rules::Gomoku, spec},
};
use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering},
};

/// An adapter that passes for a real GPU, and is harmed before its third job.
struct Sabotaged {
    gpu: GomokuGpu,
    jobs: Arc<AtomicUsize>,
    harm: fn(&GpuContext),
}

impl Gpu<Gomoku> for Sabotaged {
    fn check(&self, start: &Gomoku, network: &Network) -> Result<()> {
        self.gpu.check(start, network)
    }

    fn is_real(&self) -> bool {
        true
    }

    fn open(&self) -> Result<&str> {
        self.gpu.open()
    }

    fn play(&self, job: &Job<'_, Gomoku>) -> Result<Vec<Option<Played<Gomoku>>>> {
        if self.jobs.fetch_add(1, Ordering::Relaxed) == 2 {
            (self.harm)(self.gpu.context()?);
        }
        self.gpu.play(job)
    }
}

/// A registry with such a GPU, a tiny config, and the count of the GPU's jobs. A generation gives it
/// a tournament and, from the second on, a challenge.
fn sabotaged(harm: fn(&GpuContext)) -> (Registry, Config, Arc<AtomicUsize>) {
    let jobs = Arc::<AtomicUsize>::default();
    let mut registry = Registry::new();
    registry.add_game(spec().gpu(Sabotaged {
        gpu: GomokuGpu::default(),
        jobs: jobs.clone(),
        harm,
    }));
    let text = "generations = 3\npopulation.size = 4\nboard.size = 6\nmeasure.games = 0\n\
                challenge = { games = 2, every = 1 }\n\
                tournament = { openings = 'random', hall_of_fame = 0, rounds = 1 }";
    let config = registry.parse_config(text).unwrap();
    (registry, config, jobs)
}

/// Expects a run to stop with this problem, and then to resume to the CPU's genes.
fn assert_survives(harm: fn(&GpuContext), problem: &str) {
    let (mut registry, config, _) = sabotaged(harm);
    let mut unbroken = Trainer::with_registry(&registry, &config).unwrap();
    while unbroken.step().unwrap().is_some() {}

    let scratch = tempfile::tempdir().unwrap();
    let folder = RunFolder::at(scratch.path().join("run"));
    let train = |run: &mut Run| run.train_until(None, &AtomicBool::new(false), &mut |_, _| {});
    let trainer = Trainer::with_registry(registry.set_device(Device::Gpu), &config).unwrap();
    let mut run = Run::create(&registry, folder.clone(), trainer).unwrap();
    let error = train(&mut run).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Device);
    assert!(error.to_string().contains(problem), "{error}");
    drop(run);

    registry.set_device(Device::Cpu);
    let (mut run, warnings) = Run::open(&registry, folder, &Amendment::default()).unwrap();
    assert_eq!((run.state().generation, warnings), (1, Vec::new()));
    train(&mut run).unwrap();
    assert_eq!(
        run.state().strategy.population,
        unbroken.state().strategy.population
    );
}

#[test]
fn a_lost_gpu_leaves_the_checkpoint_whole() {
    assert_survives(GpuContext::destroy, "the GPU was lost");
}

#[cfg(target_os = "linux")]
#[test]
fn a_gpu_with_full_memory_leaves_the_checkpoint_whole() {
    assert_survives(GpuContext::exhaust_memory, "the GPU's memory is full");
}

#[test]
fn auto_tries_a_real_gpu_and_plays_on_when_it_is_lost() {
    let (mut registry, config, jobs) = sabotaged(GpuContext::destroy);
    let config = registry
        .change_config(&config, "generations=1000000")
        .unwrap();
    let mut on_cpu = Trainer::with_registry(&registry, &config).unwrap();
    let mut on_auto = Trainer::with_registry(registry.set_device(Device::Auto), &config).unwrap();
    let mut step = || {
        assert_eq!(
            on_auto.step().unwrap().unwrap(),
            on_cpu.step().unwrap().unwrap()
        )
    };
    while jobs.load(Ordering::Relaxed) < 3 {
        step();
    }
    step();
    assert_eq!(jobs.load(Ordering::Relaxed), 3);
    assert_ne!(registry.device.name(), "cpu");
}
