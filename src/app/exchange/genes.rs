//! Finds the genes that a file's arrays stand for, and refuses arrays that disagree.

use super::{Arrays, GENES, malformed};
use crate::{
    Error, Result,
    core::{
        config::{NetworkKind, name_of},
        error::excerpt,
        eval::{GENE_LIMIT, Tensors},
        registry::{BuiltIn, with_game},
        store::Genome,
    },
};
use ndarray::{ArrayD, Dimension};

/// `is_original` says whether genes are those that were exported, and so which copy was edited.
pub(super) fn recover(
    genome: &Genome,
    mut tensors: Arrays,
    is_original: &dyn Fn(&[f32]) -> bool,
) -> Result<Vec<f32>> {
    let (layout, count) = with_game!(genome.setup, start => {
        start.family(&genome.network).map(|family| (family.layout, family.model.gene_count))
    })?;
    let given = tensors.remove(GENES);
    if let Some(genes) = &given {
        check_shape(GENES, genes, &[count])?;
        check_range(GENES, genes)?;
    }
    let given: Option<Vec<f32>> = given.map(|genes| genes.into_iter().collect());
    let implied = layout.tensors(given.as_deref().unwrap_or(&vec![0.0; count]));
    for (name, tensor) in &tensors {
        let Some((_, expected)) = implied.iter().find(|(known, _)| known == name) else {
            let known: Vec<&str> = implied.iter().map(|(name, _)| *name).collect();
            let fix = format!("the tensors are {}", known.join(", "));
            return Err(malformed("this network has no such tensor")
                .at(excerpt(name))
                .fix(fix));
        };
        check_shape(name, tensor, expected.shape())?;
    }
    let kind = name_of(&genome.network.kind);
    let is_free = genome.network.kind == NetworkKind::Board;
    match (given, first_difference(&tensors, &implied)) {
        (Some(genes), None) => Ok(genes),
        (None, _) if is_free => from_free_weights(&tensors),
        (None, _) => Err(malformed("these are missing").at(GENES).fix(format!(
            "give the {count} genes; a {kind} network's tensors are made from them and cannot be imported"
        ))),
        (Some(_), Some(difference)) if !is_free => Err(difference.fix(format!(
            "a {kind} network's tensors are made from its genes: edit the genes, and leave the tensors out"
        ))),
        (Some(genes), Some(difference)) => {
            let mut all: Arrays = implied.into_iter().map(|(name, tensor)| (name.to_owned(), tensor)).collect();
            all.extend(tensors);
            let from_tensors = from_free_weights(&all)?;
            match (is_original(&genes), is_original(&from_tensors)) {
                (true, _) => Ok(from_tensors),
                (_, true) => Ok(genes),
                _ => Err(difference.fix("leave out the genes or the tensors, whichever are out of date")),
            }
        }
    }
}

/// A board network's genes: each unit's input weights, bias and output weight, then the output bias.
fn from_free_weights(tensors: &Arrays) -> Result<Vec<f32>> {
    let tensor = |name: &str| {
        let missing = || {
            malformed("this tensor is missing")
                .at(name)
                .fix("give all four tensors, or the genes")
        };
        let tensor = tensors.get(name).ok_or_else(missing)?;
        check_range(name, tensor).map(|()| tensor)
    };
    let units = tensor("hidden_weights")?
        .rows()
        .into_iter()
        .zip(tensor("hidden_biases")?)
        .zip(tensor("output_weights")?);
    let genes =
        units.flat_map(|((weights, bias), output)| weights.into_iter().chain([bias, output]));
    Ok(genes.chain(tensor("output_bias")?).copied().collect())
}

fn first_difference(tensors: &Arrays, implied: &Tensors) -> Option<Error> {
    implied.iter().find_map(|(name, expected)| {
        let mut pairs = tensors.get(*name)?.indexed_iter().zip(expected);
        let ((index, found), expected) = pairs.find(|((_, found), expected)| found != expected)?;
        Some(
            malformed(format!("this is {found} where the genes give {expected}"))
                .at(format!("{name}{:?}", index.slice())),
        )
    })
}

fn check_shape(name: &str, array: &ArrayD<f32>, expected: &[usize]) -> Result<()> {
    if array.shape() == expected {
        return Ok(());
    }
    let found = excerpt(&format!("{:?}", array.shape()));
    Err(malformed(format!(
        "the shape is {found} where the network has {expected:?}"
    ))
    .at(name)
    .fix("reshape it, or change `network` to match"))
}

fn check_range(name: &str, array: &ArrayD<f32>) -> Result<()> {
    match array
        .indexed_iter()
        .find(|(_, value)| !(-GENE_LIMIT..=GENE_LIMIT).contains(value))
    {
        Some((index, value)) => Err(malformed(format!("{value} is out of range"))
            .at(format!("{name}{:?}", index.slice()))
            .fix(format!("write a number within ±{GENE_LIMIT}"))),
        None => Ok(()),
    }
}
