//! A run's population with its fitness, as JSON, safetensors or CSV. It is only ever written.

use super::{Format, GENES, safetensors};
use crate::{Result, core::state::TrainingState};
use ndarray::{Array2, arr1};
use serde_json::{Value, json};

const FITNESS: &str = "fitness";

/// The genomes that play in the generation after the state's last, and how they fare there.
pub(crate) struct Population<'a> {
    pub state: &'a TrainingState,
    pub fitness: &'a [f64],
}

impl Population<'_> {
    pub(crate) fn export(&self, format: Format) -> Result<Vec<u8>> {
        let genomes = &self.state.strategy.population;
        let mut description = self.description();
        match format {
            Format::Json => {
                // Widened to doubles, which every JSON reader gets back exactly.
                let widen =
                    |genes: &Vec<f32>| genes.iter().copied().map(f64::from).collect::<Value>();
                description[GENES] = genomes.iter().map(widen).collect();
                description[FITNESS] = json!(self.fitness);
                Ok(format!("{description}\n").into_bytes())
            }
            Format::Safetensors => {
                let shape = (genomes.len(), self.state.strategy.gene_count());
                let genes = Array2::from_shape_fn(shape, |(genome, gene)| genomes[genome][gene]);
                let fitness = arr1(self.fitness).mapv(|fitness| fitness as f32);
                let arrays = [
                    (GENES.to_owned(), genes.into_dyn()),
                    (FITNESS.to_owned(), fitness.into_dyn()),
                ];
                safetensors::write_arrays(&arrays.into(), &description)
            }
        }
    }

    /// A row for each genome: its number, its fitness and its genes.
    pub(crate) fn to_csv(&self) -> Vec<u8> {
        let strategy = &self.state.strategy;
        let gene_names = (0..strategy.gene_count()).map(|gene| format!("gene_{gene}"));
        let header = ["genome", FITNESS]
            .map(str::to_owned)
            .into_iter()
            .chain(gene_names);

        // Writing plain fields to memory has no way to fail.
        let mut writer = csv::Writer::from_writer(Vec::new());
        let _ = writer.write_record(header);
        for (index, (genes, fitness)) in strategy.population.iter().zip(self.fitness).enumerate() {
            let _ = writer.serialize((index, fitness, genes));
        }
        writer.into_inner().unwrap_or_default()
    }

    fn description(&self) -> Value {
        let config = &self.state.config;
        json!({
            "game": config.game,
            "board": config.board,
            "network": config.network,
            "seed": config.seed,
            "generation": self.state.generation.saturating_add(1),
        })
    }
}
