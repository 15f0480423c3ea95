//! The safetensors form: the arrays as tensors, and the description as JSON in the metadata.

use super::{Arrays, brief, json, malformed};
use crate::{Error, ErrorKind, Result, core::error::excerpt};
use ndarray::ArrayD;
use safetensors::{
    Dtype, SafeTensorError, SafeTensors,
    tensor::{Metadata, TensorView},
};

const METADATA_KEY: &str = "evoku";

pub(super) fn write(description: &str, arrays: &Arrays) -> Result<Vec<u8>> {
    let failure = |cause| {
        let problem = format!("cannot encode the tensors: {cause}");
        Error::new(ErrorKind::System, problem)
    };
    let to_bytes = |array: &ArrayD<f32>| array.iter().flat_map(|one| one.to_le_bytes()).collect();
    let data: Vec<Vec<u8>> = arrays.values().map(to_bytes).collect();
    let mut views = Vec::new();
    for ((name, array), bytes) in arrays.iter().zip(&data) {
        let view = TensorView::new(Dtype::F32, array.shape().to_vec(), bytes);
        views.push((name, view.map_err(failure)?));
    }

    let metadata = [(METADATA_KEY.to_owned(), description.to_owned())];
    safetensors::serialize(views, Some(metadata.into())).map_err(failure)
}

pub(super) fn read(bytes: &[u8]) -> Result<(String, Arrays)> {
    let header = read_header(bytes).map_err(unreadable)?;
    let description = read_description(&header)
        .map_err(|error| error.at(format!("metadata `{METADATA_KEY}`")))?;

    let file = SafeTensors::deserialize(bytes).map_err(unreadable)?;
    // They come in no fixed order, and a file should always give the same error.
    let mut names = header.offset_keys();
    names.sort();
    let mut arrays = Arrays::new();
    for name in names {
        let view = file.tensor(&name).map_err(unreadable)?;
        let array = read_array(&view).map_err(|error| error.at(excerpt(&name)))?;
        arrays.insert(name, array);
    }
    Ok((description, arrays))
}

fn unreadable(cause: SafeTensorError) -> Error {
    let cause = brief(&cause);
    malformed(format!("not a whole safetensors file: {cause}"))
        .at("header")
        .fix("check the format, and copy or export the file again")
}

fn read_description(header: &Metadata) -> Result<String> {
    let metadata = header.metadata().as_ref();
    let Some(text) = metadata.and_then(|metadata| metadata.get(METADATA_KEY)) else {
        let example = r#"{"game": "gomoku", "network": {"kind": "board"}}"#;
        return Err(malformed("the description is missing").fix(format!(
            "save with the export's metadata, or with one such as {example} under that key"
        )));
    };
    json::parse(text)?;
    Ok(text.clone())
}

/// Reads the header, and checks the lengths that it states against the file's.
///
/// The crate's own reader adds those lengths without checking for overflow, so this comes first.
fn read_header(bytes: &[u8]) -> Result<Metadata, SafeTensorError> {
    let (length, rest) = bytes
        .split_first_chunk()
        .ok_or(SafeTensorError::HeaderTooSmall)?;
    let (text, data) = usize::try_from(u64::from_le_bytes(*length))
        .ok()
        .and_then(|length| rest.split_at_checked(length))
        .ok_or(SafeTensorError::InvalidHeaderLength)?;
    let header: Metadata =
        serde_json::from_slice(text).map_err(SafeTensorError::InvalidHeaderDeserialization)?;
    if header.data_len() == data.len() {
        Ok(header)
    } else {
        Err(SafeTensorError::MetadataIncompleteBuffer)
    }
}

fn read_array(view: &TensorView<'_>) -> Result<ArrayD<f32>> {
    let values = match view.dtype() {
        Dtype::F32 => {
            let (numbers, _) = view.data().as_chunks();
            numbers.iter().copied().map(f32::from_le_bytes).collect()
        }
        Dtype::F64 => {
            let (numbers, _) = view.data().as_chunks();
            let narrow = |&bytes| f64::from_le_bytes(bytes) as f32;
            numbers.iter().map(narrow).collect()
        }
        other => {
            let error = malformed(format!("the type is {other:?}"));
            return Err(error.fix("save it as float32 or float64"));
        }
    };
    ArrayD::from_shape_vec(view.shape(), values).map_err(|cause| malformed(cause.to_string()))
}
