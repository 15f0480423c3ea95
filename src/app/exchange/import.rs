//! Makes a genome from an export, or from another program's weights. Only the game and the network
//! are required of the description. Arrays that disagree with each other are refused.

use super::{
    Arrays, Description, ExportFormat, GENES, UNKNOWN_ORIGIN, VERSION, brief, by_name,
    json::{self, Fields, take},
    malformed,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Network, Setup},
        error::excerpt,
        eval::{GENE_LIMIT, Tensors},
        registry::Registry,
        spec::NetworkInfo,
        state::Genome,
        store::check_search_genes,
    },
};
use ndarray::{ArrayD, Dimension};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

pub(crate) struct Imported {
    pub genome: Genome,
    /// Whether the file was edited after its export, or was written by another program.
    pub is_altered: bool,
}

impl ExportFormat {
    /// Reads a genome. One that does not match its checksum loses its seed and generation.
    pub(crate) fn import(self, registry: &Registry, bytes: &[u8]) -> Result<Imported> {
        if bytes.starts_with(b"EVOKU") {
            let problem = "this is one of evoku's own files, not an export";
            return Err(Error::new(ErrorKind::WrongFile, problem)
                .fix("use it as it is, or make an export with `evoku export`"));
        }
        let (description, arrays) = self.read(bytes)?;
        let mut fields = json::parse(&description)?;
        let checksum: Option<u32> = take(&mut fields, "checksum")?;
        let stated = read_description(registry, fields)?;
        let is_original = |genes: &[f32]| Description::of(&stated, genes).checksum == checksum;

        let start = registry.start(&stated.setup)?;
        let mut genome = stated.clone();
        genome.setup = start.setup().clone();
        genome.network = stated.method.resulting_network(&stated.network);
        let network = start.network(&genome.network)?;
        genome.genes = recover_genes(&genome.network.kind, &network, arrays, &is_original)?;

        let is_altered = !is_original(&genome.genes);
        if is_altered {
            genome.seed = 0;
            genome.generation = 0;
            let opponents = &mut genome.trained_against;
            opponents.retain(|opponent| opponent != UNKNOWN_ORIGIN);
            opponents.push(UNKNOWN_ORIGIN.to_owned());
        }
        Ok(Imported { genome, is_altered })
    }
}

/// The genome that the fields describe, without its genes. Anything left out has its default.
fn read_description(registry: &Registry, mut fields: Fields<'_>) -> Result<Genome> {
    if let Some(version) = take(&mut fields, "version")?.filter(|&stated: &u32| stated > VERSION) {
        let problem = format!("{version} is newer than this release reads ({VERSION})");
        let error = Error::new(ErrorKind::Newer, problem).at("version");
        return Err(error.fix("upgrade evoku"));
    }
    let game: String = take(&mut fields, "game")?.ok_or_else(|| missing("game", r#""gomoku""#))?;
    let usual = registry.usual_start(Some(&game));
    let usual = usual.map_err(|error| error.at("game"))?;
    let board = take(&mut fields, "board")?.unwrap_or_default();
    let board = overlay("board", json!(usual.setup().board), board)?;

    let network: Map<String, Value> = take(&mut fields, "network")?.unwrap_or_default();
    if !network.get("kind").is_some_and(Value::is_string) {
        return Err(missing("kind", r#""board""#).at("network"));
    }
    let genome = Genome {
        setup: Setup { game, board },
        network: overlay("network", json!(Network::default()), network)?,
        seed: take(&mut fields, "seed")?.unwrap_or(0),
        generation: take(&mut fields, "generation")?.unwrap_or(0),
        trained_against: take(&mut fields, "trained_against")?.unwrap_or_default(),
        method: take(&mut fields, "method")?.unwrap_or_default(),
        genes: Vec::new(),
        search_genes: take(&mut fields, "search_genes")?.unwrap_or_default(),
        engine: None,
    };
    genome.network.check_limits()?;
    check_search_genes(&genome.search_genes).map_err(|error| error.under("search_genes"))?;

    // Samples are only for other programs to check against, so they are not read.
    match fields.keys().find(|key| *key != "samples") {
        Some(key) => Err(unknown_key(key)),
        None => Ok(genome),
    }
}

/// The `table` of a config that has the `stated` values in place of its `defaults`.
fn overlay<T: DeserializeOwned>(
    table: &str,
    mut defaults: Value,
    stated: Map<String, Value>,
) -> Result<T> {
    for (key, value) in stated {
        let slot = defaults
            .get_mut(&key)
            .ok_or_else(|| unknown_key(&key).at(table))?;
        if !value.is_null() {
            *slot = value;
        }
    }
    T::deserialize(defaults).map_err(|cause| malformed(brief(&cause)).at(table))
}

fn missing(key: &str, example: &str) -> Error {
    let error = malformed("this is missing").at(key);
    error.fix(format!("add \"{key}\": {example}"))
}

fn unknown_key(key: &str) -> Error {
    malformed("this key is not known")
        .at(excerpt(key))
        .fix("check its spelling, or remove it")
}

/// Returns the genes that the arrays stand for.
///
/// An export holds the weights twice: as genes, and as the tensors that are made from them. Only a
/// board network's tensors can be turned back into genes. When its two copies disagree, the edited
/// one wins; `is_original` says whether genes are those that were exported.
fn recover_genes(
    kind: &str,
    network: &NetworkInfo,
    mut tensors: Arrays,
    is_original: &dyn Fn(&[f32]) -> bool,
) -> Result<Vec<f32>> {
    let count = network.gene_count;
    let genes = tensors.remove(GENES);
    if let Some(genes) = &genes {
        check_shape(GENES, genes, &[count])?;
        check_range(GENES, genes)?;
    }
    let genes = match genes.map(Vec::from_iter) {
        // With nothing to compare, the tensors need not be made. They can be far larger.
        Some(genes) if tensors.is_empty() => return Ok(genes),
        genes => genes,
    };

    // Without genes, zeros still give the names and shapes of the tensors.
    let layout = &network.layout;
    let expected = layout.tensors(genes.as_deref().unwrap_or(&vec![0.0; count]));
    check_names_and_shapes(&tensors, &expected)?;

    let can_import_tensors = layout.are_tensors_the_genes();
    let Some(genes) = genes else {
        if can_import_tensors {
            return genes_of_board_network(&tensors);
        }
        return Err(malformed("these are missing").at(GENES).fix(format!(
            "give the {count} genes; a {kind} network's tensors are made from them \
             and cannot be imported"
        )));
    };
    let Some(difference) = first_difference(&tensors, &expected) else {
        return Ok(genes);
    };
    if !can_import_tensors {
        return Err(difference.fix(format!(
            "a {kind} network's tensors are made from its genes: edit the genes, \
             and leave the tensors out"
        )));
    }

    // The genes supply any tensors that the file leaves out.
    let mut all_tensors = by_name(expected);
    all_tensors.extend(tensors);
    let from_tensors = genes_of_board_network(&all_tensors)?;
    if is_original(&genes) {
        Ok(from_tensors)
    } else if is_original(&from_tensors) {
        Ok(genes)
    } else {
        Err(difference.fix("leave out the genes or the tensors, whichever are out of date"))
    }
}

/// Lists each hidden unit's input weights, bias and output weight, and then the output bias.
fn genes_of_board_network(tensors: &Arrays) -> Result<Vec<f32>> {
    let tensor = |name: &str| {
        let missing = malformed("this tensor is missing").at(name);
        let tensor = tensors
            .get(name)
            .ok_or(missing.fix("give all four tensors, or the genes"))?;
        check_range(name, tensor).map(|()| tensor)
    };
    let mut genes = Vec::new();
    let inputs = tensor("hidden_weights")?.rows().into_iter();
    let units = inputs.zip(tensor("hidden_biases")?);
    for ((input_weights, bias), output_weight) in units.zip(tensor("output_weights")?) {
        genes.extend(input_weights);
        genes.extend([bias, output_weight]);
    }
    genes.extend(tensor("output_bias")?);
    Ok(genes)
}

/// An error about the first weight that is not what the genes give, if there is one.
fn first_difference(tensors: &Arrays, expected: &Tensors) -> Option<Error> {
    for (name, expected_tensor) in expected {
        let Some(tensor) = tensors.get(*name) else {
            continue;
        };
        for ((index, found), expected) in tensor.indexed_iter().zip(expected_tensor) {
            if found != expected {
                let problem = format!("this is {found} where the genes give {expected}");
                return Some(malformed(problem).at(format!("{name}{:?}", index.slice())));
            }
        }
    }
    None
}

fn check_names_and_shapes(tensors: &Arrays, expected: &Tensors) -> Result<()> {
    for (name, tensor) in tensors {
        let Some((_, expected_tensor)) = expected.iter().find(|(known, _)| known == name) else {
            let known: Vec<&str> = expected.iter().map(|(name, _)| *name).collect();
            return Err(malformed("this network has no such tensor")
                .at(excerpt(name))
                .fix(format!("the tensors are {}", known.join(", "))));
        };
        check_shape(name, tensor, expected_tensor.shape())?;
    }
    Ok(())
}

fn check_shape(name: &str, array: &ArrayD<f32>, expected: &[usize]) -> Result<()> {
    if array.shape() == expected {
        return Ok(());
    }
    let found = excerpt(&format!("{:?}", array.shape()));
    let problem = format!("the shape is {found} where the network has {expected:?}");
    let fix = "reshape it, or change `network` to match";
    Err(malformed(problem).at(name).fix(fix))
}

fn check_range(name: &str, array: &ArrayD<f32>) -> Result<()> {
    for (index, value) in array.indexed_iter() {
        if !(-GENE_LIMIT..=GENE_LIMIT).contains(value) {
            return Err(malformed(format!("{value} is out of range"))
                .at(format!("{name}{:?}", index.slice()))
                .fix(format!("write a number within ±{GENE_LIMIT}")));
        }
    }
    Ok(())
}
