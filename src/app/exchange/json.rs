//! The JSON form: the description's fields, `genes`, and `tensors` as nested lists.

use super::{
    Arrays, Contents, Description, GENES, description::FIELDS, malformed, nested_list::NestedList,
    shorten,
};
use crate::{
    Result,
    core::{error::excerpt, text},
};
use ndarray::ArrayViewD;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{Map, Value, json};
use std::{collections::BTreeMap, fmt};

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
    let text = text::decode_keeping_line_ends(bytes)?;
    let text = text.trim_start_matches('\u{feff}');
    let file: File = parse(text.trim_end_matches(text::END_OF_FILE))?;
    let mut lists = file.tensors;
    if lists.contains_key(GENES) {
        return Err(malformed("this is not an object of the network's tensors").at(TENSORS));
    }
    lists.extend(file.genes.map(|genes| (GENES.to_owned(), genes)));
    let description = Description::read(file.fields)?;

    let mut arrays = Arrays::new();
    for (name, list) in lists {
        let array = list.into_array();
        let array = array.map_err(|error| error.at(excerpt(&name)))?;
        arrays.insert(name, array);
    }
    Ok(Contents {
        description,
        arrays,
    })
}

/// Reads a description that stands alone.
pub(super) fn read_description(text: &str) -> Result<Description> {
    let file: File = parse(text)?;
    if file.genes.is_some() || !file.tensors.is_empty() {
        return Err(malformed("weights do not belong here").fix("save them as tensors"));
    }
    Description::read(file.fields)
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        // The parser ends its message with the place, which our errors put first.
        let message = cause.to_string();
        let problem = message.split(" at line ").next().unwrap_or_default();
        let place = format!("line {}, column {}", cause.line(), cause.column());
        malformed(format!("not a JSON object: {}", shorten(problem))).at(place)
    })
}

/// A file's object. Only the description is held as JSON values, which take eight times the memory
/// of the numbers that they hold.
#[derive(Default)]
struct File {
    fields: Map<String, Value>,
    genes: Option<NestedList>,
    tensors: BTreeMap<String, NestedList>,
}

impl<'de> Deserialize<'de> for File {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for File {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                GENES => self.genes = Some(map.next_value()?),
                TENSORS => self.tensors = map.next_value()?,
                known if FIELDS.contains(&known) => _ = self.fields.insert(key, map.next_value()?),
                // The name is enough for the description to refuse it, or to pass over it.
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    self.fields.insert(key, Value::Null);
                }
            }
        }
        Ok(self)
    }
}
