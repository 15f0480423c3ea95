//! Finds the genes that a file's arrays stand for, and refuses arrays that disagree.

use super::{Arrays, GENES, by_name, malformed};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        eval::{GENE_LIMIT, Tensors},
        spec::NetworkInfo,
    },
};
use ndarray::{ArrayD, Dimension};

/// Returns the genes that the arrays stand for.
///
/// An export holds the weights twice: as genes, and as the tensors that are made from them. Only a
/// board network's tensors can be turned back into genes. When its two copies disagree, the edited
/// one wins; `is_original` says whether genes are those that were exported.
pub(super) fn recover(
    kind: &str,
    network: &NetworkInfo,
    mut tensors: Arrays,
    is_original: &dyn Fn(&[f32]) -> bool,
) -> Result<Vec<f32>> {
    let count = network.gene_count;
    let genes = match take_genes(&mut tensors, count)? {
        // With nothing to compare, the tensors need not be made. They can be far larger.
        Some(genes) if tensors.is_empty() => return Ok(genes),
        genes => genes,
    };

    // Without genes, zeros still give the names and shapes of the tensors.
    let expected = network
        .layout
        .tensors(genes.as_deref().unwrap_or(&vec![0.0; count]));
    check_names_and_shapes(&tensors, &expected)?;

    let can_import_tensors = network.layout.are_tensors_the_genes();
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

/// Removes the genes from among the arrays, if they are there, and checks them.
fn take_genes(arrays: &mut Arrays, count: usize) -> Result<Option<Vec<f32>>> {
    let Some(genes) = arrays.remove(GENES) else {
        return Ok(None);
    };
    check_shape(GENES, &genes, &[count])?;
    check_range(GENES, &genes)?;
    Ok(Some(genes.into_iter().collect()))
}

/// Lists each hidden unit's input weights, bias and output weight, and then the output bias.
fn genes_of_board_network(tensors: &Arrays) -> Result<Vec<f32>> {
    let hidden_weights = required_tensor(tensors, "hidden_weights")?;
    let hidden_biases = required_tensor(tensors, "hidden_biases")?;
    let output_weights = required_tensor(tensors, "output_weights")?;
    let output_bias = required_tensor(tensors, "output_bias")?;

    let mut genes = Vec::new();
    let units = hidden_weights.rows().into_iter().zip(hidden_biases);
    for ((input_weights, &bias), &output_weight) in units.zip(output_weights) {
        genes.extend(input_weights);
        genes.push(bias);
        genes.push(output_weight);
    }
    genes.extend(output_bias);
    Ok(genes)
}

fn required_tensor<'a>(tensors: &'a Arrays, name: &str) -> Result<&'a ArrayD<f32>> {
    let tensor = tensors.get(name).ok_or_else(|| {
        malformed("this tensor is missing")
            .at(name)
            .fix("give all four tensors, or the genes")
    })?;
    check_range(name, tensor)?;
    Ok(tensor)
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
    Err(malformed(format!(
        "the shape is {found} where the network has {expected:?}"
    ))
    .at(name)
    .fix("reshape it, or change `network` to match"))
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
