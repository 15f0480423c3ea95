//! The JSON form: the description's fields, `genes`, and `tensors` as nested lists.

use super::{Arrays, Contents, Description, GENES, malformed, shorten};
use crate::{
    Result,
    core::{error::excerpt, text},
};
use ndarray::{ArrayD, ArrayViewD};
use serde_json::{Map, Value, json};

const TENSORS: &str = "tensors";

/// Writes one field to a line, so that the description is easy to edit above the long lists.
pub(super) fn write(contents: &Contents) -> Vec<u8> {
    let mut lines = Vec::new();
    if let Value::Object(fields) = json!(contents.description) {
        for (key, value) in fields {
            lines.push(format!("  \"{key}\": {value}"));
        }
    }

    let mut tensor_lines = Vec::new();
    for (name, array) in &contents.arrays {
        let list = to_nested_list(array.view());
        if name == GENES {
            lines.push(format!("  \"{name}\": {list}"));
        } else {
            tensor_lines.push(format!("    \"{name}\": {list}"));
        }
    }
    let tensors = tensor_lines.join(",\n");
    lines.push(format!("  \"{TENSORS}\": {{\n{tensors}\n  }}"));

    format!("{{\n{}\n}}\n", lines.join(",\n")).into_bytes()
}

/// Numbers are widened to doubles, which every JSON reader gets back exactly.
fn to_nested_list(array: ArrayViewD<'_, f32>) -> Value {
    if array.ndim() == 0 {
        json!(array.first().copied().map(f64::from))
    } else {
        array.outer_iter().map(to_nested_list).collect()
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Contents> {
    let mut fields = parse_object(&text::decode(bytes)?)?;
    let mut lists = match fields.remove(TENSORS) {
        Some(Value::Object(tensors)) if !tensors.contains_key(GENES) => tensors,
        None => Map::new(),
        Some(_) => {
            return Err(malformed("this is not an object of the network's tensors").at(TENSORS));
        }
    };
    if let Some(genes) = fields.remove(GENES) {
        lists.insert(GENES.to_owned(), genes);
    }
    let description = Description::read(fields)?;

    let mut arrays = Arrays::new();
    for (name, list) in lists {
        let array = read_array(&list).map_err(|error| error.at(excerpt(&name)))?;
        arrays.insert(name, array);
    }
    Ok(Contents {
        description,
        arrays,
    })
}

pub(super) fn parse_object(text: &str) -> Result<Map<String, Value>> {
    serde_json::from_str(text).map_err(|cause| {
        // The parser ends its message with the place, which our errors put first.
        let message = cause.to_string();
        let problem = message.split(" at line ").next().unwrap_or_default();
        let place = format!("line {}, column {}", cause.line(), cause.column());
        malformed(format!("not a JSON object: {}", shorten(problem))).at(place)
    })
}

/// Reads nested lists of numbers. The first list at each depth sets the length of that axis.
fn read_array(list: &Value) -> Result<ArrayD<f32>> {
    let mut shape = Vec::new();
    let mut first = Some(list);
    while let Some(Value::Array(items)) = first {
        shape.push(items.len());
        first = items.first();
    }

    let mut values = Vec::new();
    flatten(list, &shape, &mut values)?;
    ArrayD::from_shape_vec(shape, values).map_err(|cause| malformed(cause.to_string()))
}

/// Appends the numbers of `value` in row-major order, and checks that it has the given shape.
fn flatten(value: &Value, shape: &[usize], values: &mut Vec<f32>) -> Result<()> {
    let Some((&length, inner_shape)) = shape.split_first() else {
        let number = value
            .as_f64()
            .ok_or_else(|| malformed("this is not a number").fix("write a finite number"))?;
        values.push(number as f32);
        return Ok(());
    };

    let Some(items) = value.as_array().filter(|items| items.len() == length) else {
        let problem = format!("this is not a list of {length} like the first");
        return Err(malformed(problem).fix("make the rows equally long"));
    };
    for (index, item) in items.iter().enumerate() {
        flatten(item, inner_shape, values).map_err(|error| error.at(format!("item {index}")))?;
    }
    Ok(())
}
