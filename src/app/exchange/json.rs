//! The JSON form: the description's fields, `genes`, and `tensors` as nested lists.

use super::{
    Arrays, Description, Export, GENES, brief,
    description::{Fields, take},
    malformed,
};
use crate::{
    Error, Result,
    core::{error::excerpt, text},
};
use ndarray::{ArrayD, ArrayViewD};
use serde_json::{Value, json};

const TENSORS: &str = "tensors";
/// No network's tensor has as many axes as this.
const MOST_AXES: usize = 8;

/// Writes one field to a line, so that the description is easy to edit above the long lists.
pub(super) fn write(contents: &Export) -> Vec<u8> {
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

pub(super) fn read(bytes: &[u8]) -> Result<Export> {
    let text = text::decode_keeping_line_ends(bytes)?;
    let text = text.trim_start_matches('\u{feff}');
    let mut fields = parse(text.trim_end_matches(text::END_OF_FILE))?;
    let mut lists: Fields<'_> = take(&mut fields, TENSORS)?.unwrap_or_default();
    if lists.contains_key(GENES) {
        return Err(malformed("this is not an object of the network's tensors").at(TENSORS));
    }
    lists.extend(fields.remove_entry(GENES));
    let description = Description::read(fields)?;

    let mut arrays = Arrays::new();
    for (name, list) in lists {
        let array = read_array(list.get()).map_err(|error| error.at(excerpt(&name)))?;
        arrays.insert(name, array);
    }
    Ok(Export {
        description,
        arrays,
    })
}

/// Reads a description that stands alone.
pub(super) fn read_description(text: &str) -> Result<Description> {
    let mut fields = parse(text)?;
    let tensors: Fields<'_> = take(&mut fields, TENSORS)?.unwrap_or_default();
    if fields.contains_key(GENES) || !tensors.is_empty() {
        return Err(malformed("weights do not belong here").fix("save them as tensors"));
    }
    Description::read(fields)
}

fn parse(text: &str) -> Result<Fields<'_>> {
    serde_json::from_str(text).map_err(|cause| {
        let place = format!("line {}, column {}", cause.line(), cause.column());
        malformed(format!("not a JSON object: {}", brief(&cause))).at(place)
    })
}

/// Reads nested lists of numbers, from text that is known to be JSON. The first number lies within
/// one list for each axis, and the first list at each depth sets the length of that axis.
fn read_array(text: &str) -> Result<ArrayD<f32>> {
    let opening = text
        .chars()
        .take_while(|&letter| letter == '[' || letter.is_whitespace());
    let axes = opening.filter(|&letter| letter == '[').count();
    let mut reader = ListReader {
        rest: text,
        shape: vec![None; axes.min(MOST_AXES)],
        values: Vec::new(),
    };
    reader.read_item(0)?;
    let shape: Vec<usize> = reader.shape.into_iter().flatten().collect();
    ArrayD::from_shape_vec(shape, reader.values).map_err(|cause| malformed(cause.to_string()))
}

struct ListReader<'a> {
    /// The text that is still to be read.
    rest: &'a str,
    /// The length of each axis, once its first list has ended.
    shape: Vec<Option<usize>>,
    /// The numbers so far, in row-major order.
    values: Vec<f32>,
}

impl ListReader<'_> {
    /// Reads a value that lies within `depth` lists.
    fn read_item(&mut self, depth: usize) -> Result<()> {
        if depth == self.shape.len() {
            return self.read_number();
        }
        if !self.skip('[') {
            return Err(self.misfit(depth));
        }
        let mut length = 0;
        while !self.skip(']') {
            self.skip(',');
            let item = self.read_item(depth + 1);
            item.map_err(|error| error.at(format!("item {length}")))?;
            length += 1;
        }
        if *self.shape[depth].get_or_insert(length) != length {
            return Err(self.misfit(depth));
        }
        Ok(())
    }

    fn read_number(&mut self) -> Result<()> {
        let end = self.rest.find([',', ']']).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        let Ok(number) = word.trim().parse::<f64>() else {
            return Err(malformed("this is not a number").fix("write a finite number"));
        };
        self.values.push(number as f32);
        self.rest = rest;
        Ok(())
    }

    /// Moves past this mark if it comes next, and says whether it did.
    fn skip(&mut self, mark: char) -> bool {
        let after = self.rest.trim_start().strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn misfit(&self, depth: usize) -> Error {
        let length = self.shape[depth].unwrap_or(0);
        malformed(format!("this is not a list of {length} like the first"))
            .fix("make the rows equally long")
    }
}
