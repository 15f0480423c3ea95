//! Games a second on the GPU and on one CPU core, for the same generations of the same run.
//!
//! Each figure is a whole generation's tournament games over its time, so it includes breeding,
//! transfers and the challenge. The GPU's run has all the CPU's threads beside it.

use evoku::{Device, Registry, Result, config::Config, train::Trainer};
use std::time::{Duration, Instant};

/// The CPU plays whole generations for at least this long, and the GPU then plays the same ones.
const CPU_TIME: Duration = Duration::from_secs(10);

/// All weights are free from the start, as they are in the last stage of a run. Nothing is measured, since
/// games against `classic` stay on the CPU.
const SETTINGS: [&str; 3] = [
    "sharing.free_after=[]",
    "sharing.scales=[]",
    "measure.games=0",
];

/// Trains until `is_enough` says so, and returns the games a second and the trainer. The first
/// generation is not timed, as it compiles the shaders.
fn train(
    registry: &Registry,
    config: &Config,
    is_enough: impl Fn(&Trainer, Duration) -> bool,
) -> Result<(f64, Trainer)> {
    let mut trainer = Trainer::with_registry(registry, config)?;
    trainer.step()?;
    let began = Instant::now();
    let mut games = 0;
    while !is_enough(&trainer, began.elapsed())
        && let Some(metrics) = trainer.step()?
    {
        games += metrics.games;
    }
    Ok((games as f64 / began.elapsed().as_secs_f64(), trainer))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cpu = Registry::built_in();
    let mut gpu = cpu.clone();
    gpu.set_device(Device::Gpu);
    let one_core = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;

    println!("Games a second");
    for name in ["default", "wide", "deep"] {
        let mut config = Config::load(name)?;
        for setting in SETTINGS {
            config = config.with(setting)?;
        }
        // A machine with no adapter should say so before the CPU has played.
        Trainer::with_registry(&gpu, &config)?;

        let (cpu_rate, on_cpu) =
            one_core.install(|| train(&cpu, &config, |_, time| time >= CPU_TIME))?;
        let has_caught_up = |trainer: &Trainer, _| trainer.generation() == on_cpu.generation();
        let (gpu_rate, on_gpu) = train(&gpu, &config, has_caught_up)?;
        assert_eq!(on_gpu.best_genes(), on_cpu.best_genes());
        println!(
            "  {name:<7} {cpu_rate:>7.0} on one core, {gpu_rate:>8.0} on {}: {:.2} times as many",
            gpu.device_name(),
            gpu_rate / cpu_rate
        );
    }
    Ok(())
}
