//! A run's population with its fitness, as JSON, safetensors or CSV. It is only ever written.

use super::{Format, GENES, safetensors};
use crate::{Result, core::state::TrainingState};
use ndarray::{Array2, arr1};
use serde_json::{Value, json};

const FITNESS: &str = "fitness";

/// The genomes that play in the generation after the state's last, and how they fare there.
/// Without a format they are written as CSV.
pub(crate) fn export_population(
    state: &TrainingState,
    fitness: &[f64],
    format: Option<Format>,
) -> Result<Vec<u8>> {
    let genomes = &state.strategy.population;
    let gene_count = state.strategy.gene_count();
    let mut description = json!({
        "game": state.config.game,
        "board": state.config.board,
        "network": state.config.network,
        "seed": state.config.seed,
        "generation": state.generation.saturating_add(1),
    });
    match format {
        Some(Format::Json) => {
            // A JSON value widens each gene to a double, which every reader gets back exactly.
            description[GENES] = Value::from(genomes.clone());
            description[FITNESS] = json!(fitness);
            Ok(format!("{description}\n").into_bytes())
        }
        Some(Format::Safetensors) => {
            let shape = (genomes.len(), gene_count);
            let genes = Array2::from_shape_fn(shape, |(genome, gene)| genomes[genome][gene]);
            let fitness = arr1(fitness).mapv(|fitness| fitness as f32);
            let arrays = [
                (GENES.to_owned(), genes.into_dyn()),
                (FITNESS.to_owned(), fitness.into_dyn()),
            ];
            safetensors::write(&arrays.into(), &description)
        }
        None => {
            let gene_names: Vec<_> = (0..gene_count).map(|gene| format!("gene_{gene}")).collect();
            // Writing plain fields to memory has no way to fail.
            let mut writer = csv::Writer::from_writer(Vec::new());
            let _ = writer.serialize(("genome", FITNESS, gene_names));
            for (index, (genes, fitness)) in genomes.iter().zip(fitness).enumerate() {
                let _ = writer.serialize((index, fitness, genes));
            }
            Ok(writer.into_inner().unwrap_or_default())
        }
    }
}
