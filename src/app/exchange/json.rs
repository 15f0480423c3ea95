//! The JSON form: the description's fields, `genes`, and `tensors` as nested lists.

use super::{Arrays, Contents, Description, GENES, malformed};
use crate::{
    Result,
    core::{error::excerpt, text},
};
use ndarray::{ArrayD, ArrayViewD};
use serde_json::{Map, Value, json};

const TENSORS: &str = "tensors";

/// A field to a line, so that the description can be read and edited above the long lists.
pub(super) fn write(contents: &Contents) -> Vec<u8> {
    let description = json!(contents.description);
    let fields = description
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| format!("  \"{key}\": {value}"));
    let list =
        |(name, array): (&String, &ArrayD<f32>)| format!("  \"{name}\": {}", nested(array.view()));
    let (genes, tensors): (Vec<_>, Vec<_>) =
        contents.arrays.iter().partition(|(name, _)| *name == GENES);
    let tensors: Vec<String> = tensors
        .into_iter()
        .map(|tensor| format!("  {}", list(tensor)))
        .collect();
    let tensors = format!("  \"{TENSORS}\": {{\n{}\n  }}", tensors.join(",\n"));
    let lines: Vec<String> = fields
        .chain(genes.into_iter().map(list))
        .chain([tensors])
        .collect();
    format!("{{\n{}\n}}\n", lines.join(",\n")).into_bytes()
}

/// Numbers are widened to doubles, which every JSON reader gets back exactly.
fn nested(array: ArrayViewD<'_, f32>) -> Value {
    match array.ndim() {
        0 => json!(array.first().copied().map(f64::from)),
        _ => array.outer_iter().map(nested).collect(),
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Contents> {
    let mut fields = object(&text::decode(bytes)?)?;
    let mut lists = match fields.remove(TENSORS) {
        Some(Value::Object(tensors)) if !tensors.contains_key(GENES) => tensors,
        None => Map::new(),
        Some(_) => {
            return Err(malformed("this is not an object of the network's tensors").at(TENSORS));
        }
    };
    lists.extend(fields.remove_entry(GENES));
    let description = Description::read(fields)?;
    let named = |(name, list): (String, Value)| {
        let array = array(&list).map_err(|error| error.at(excerpt(&name)))?;
        Ok((name, array))
    };
    Ok(Contents {
        description,
        arrays: lists.into_iter().map(named).collect::<Result<Arrays>>()?,
    })
}

pub(super) fn object(text: &str) -> Result<Map<String, Value>> {
    serde_json::from_str(text).map_err(|cause| {
        let message = cause.to_string();
        let problem: String = message
            .split(" at line ")
            .next()
            .unwrap_or_default()
            .chars()
            .take(200)
            .collect();
        malformed(format!("not a JSON object: {problem}")).at(format!(
            "line {}, column {}",
            cause.line(),
            cause.column()
        ))
    })
}

fn array(list: &Value) -> Result<ArrayD<f32>> {
    let firsts = std::iter::successors(list.as_array(), |items| items.first()?.as_array());
    let shape: Vec<usize> = firsts.map(Vec::len).collect();
    let mut values = Vec::new();
    flatten(list, &shape, &mut values)?;
    ArrayD::from_shape_vec(shape, values).map_err(|cause| malformed(cause.to_string()))
}

fn flatten(value: &Value, shape: &[usize], values: &mut Vec<f32>) -> Result<()> {
    let Some((&length, inner)) = shape.split_first() else {
        let number = value
            .as_f64()
            .ok_or_else(|| malformed("this is not a number").fix("write a finite number"))?;
        values.push(number as f32);
        return Ok(());
    };
    let ragged = || {
        malformed(format!("this is not a list of {length} like the first"))
            .fix("make the rows equally long")
    };
    let items = value
        .as_array()
        .filter(|items| items.len() == length)
        .ok_or_else(ragged)?;
    let item = |(index, item)| {
        flatten(item, inner, values).map_err(|error| error.at(format!("item {index}")))
    };
    items.iter().enumerate().try_for_each(item)
}
