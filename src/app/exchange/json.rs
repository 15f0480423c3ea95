//! The JSON form: the description's fields, `genes`, and `tensors` as nested lists.

use super::{Arrays, GENES, brief, malformed};
use crate::{
    Error, Result,
    core::{error::excerpt, text},
};
use ndarray::{ArrayD, ArrayViewD};
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use std::collections::BTreeMap;

const TENSORS: &str = "tensors";
/// No network's tensor has as many axes as this.
const MOST_AXES: usize = 8;

/// The fields of an object, each still as text. As JSON values, the weights would take eight times
/// the memory of their numbers.
pub(super) type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// Writes one field to a line, so that the description is easy to edit above the long lists.
pub(super) fn write(description: &str, arrays: &Arrays) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    for (key, value) in parse(description)? {
        lines.push(format!("  \"{key}\": {value}"));
    }
    let mut tensor_lines = Vec::new();
    for (name, array) in arrays {
        let list = to_nested_list(array.view());
        if name == GENES {
            lines.push(format!("  \"{name}\": {list}"));
        } else {
            tensor_lines.push(format!("    \"{name}\": {list}"));
        }
    }
    let tensors = tensor_lines.join(",\n");
    lines.push(format!("  \"{TENSORS}\": {{\n{tensors}\n  }}"));

    Ok(format!("{{\n{}\n}}\n", lines.join(",\n")).into_bytes())
}

/// Numbers are widened to doubles, which every JSON reader gets back exactly.
fn to_nested_list(array: ArrayViewD<'_, f32>) -> Value {
    if array.ndim() == 0 {
        json!(array.first().copied().map(f64::from))
    } else {
        array.outer_iter().map(to_nested_list).collect()
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<(String, Arrays)> {
    let text = text::decode_keeping_line_ends(bytes)?;
    let text = text.trim_start_matches('\u{feff}');
    let mut fields = parse(text.trim_end_matches(text::END_OF_FILE))?;
    let mut lists: Fields<'_> = take(&mut fields, TENSORS)?.unwrap_or_default();
    if lists.contains_key(GENES) {
        return Err(malformed("this is not an object of the network's tensors").at(TENSORS));
    }
    lists.extend(fields.remove_entry(GENES));
    let description = serde_json::to_string(&fields).unwrap_or_default();

    let mut arrays = Arrays::new();
    for (name, list) in lists {
        let array = read_array(list.get()).map_err(|error| error.at(excerpt(&name)))?;
        arrays.insert(name, array);
    }
    Ok((description, arrays))
}

pub(super) fn parse(text: &str) -> Result<Fields<'_>> {
    serde_json::from_str(text).map_err(|cause| {
        let place = format!("line {}, column {}", cause.line(), cause.column());
        malformed(format!("not a JSON object: {}", brief(&cause))).at(place)
    })
}

/// Removes and converts a field. A missing field and `null` both give `None`.
pub(super) fn take<'a, T: Deserialize<'a>>(
    fields: &mut Fields<'a>,
    key: &str,
) -> Result<Option<T>> {
    let text = fields.remove(key).map_or("null", RawValue::get);
    serde_json::from_str(text).map_err(|cause| malformed(brief(&cause)).at(key))
}

fn read_array(text: &str) -> Result<ArrayD<f32>> {
    let mut values = Vec::new();
    let shape = read_nested(text, MOST_AXES, &mut values)?;
    ArrayD::from_shape_vec(shape, values).map_err(|cause| malformed(cause.to_string()))
}

/// Adds the numbers in some JSON to `values`, and returns the shape of the lists that hold them.
fn read_nested(text: &str, most_axes: usize, values: &mut Vec<f32>) -> Result<Vec<usize>> {
    let text = text.trim();
    let list = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let Some(list) = list.filter(|_| most_axes > 0) else {
        let not_number = |_| malformed("this is not a number").fix("write a finite number");
        values.push(text.parse::<f64>().map_err(not_number)? as f32);
        return Ok(Vec::new());
    };

    let mut depth = 0;
    let ends_item = |letter: char| {
        depth += i64::from(letter == '[') - i64::from(letter == ']');
        letter == ',' && depth == 0
    };
    let mut shape = vec![0];
    for (index, item) in list.trim().split_terminator(ends_item).enumerate() {
        let locate = |error: Error| error.at(format!("item {index}"));
        let inner = read_nested(item, most_axes - 1, values).map_err(locate)?;
        if index == 0 {
            shape.extend(inner);
        } else if inner != shape[1..] {
            let error = malformed("this is not of the first item's shape");
            return Err(locate(error.fix("make the rows equally long")));
        }
        shape[0] += 1;
    }
    Ok(shape)
}
