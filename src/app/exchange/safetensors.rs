//! The safetensors form: the arrays as tensors, and the description as JSON in the metadata.

use super::{Contents, Description, json, malformed};
use crate::{Error, ErrorKind, Result, core::error::excerpt};
use ndarray::ArrayD;
use safetensors::{
    Dtype, SafeTensorError, SafeTensors,
    tensor::{Metadata, TensorView},
};

const METADATA_KEY: &str = "evoku";

pub(super) fn write(contents: &Contents) -> Result<Vec<u8>> {
    let to_bytes =
        |array: &ArrayD<f32>| array.iter().flat_map(|value| value.to_le_bytes()).collect();
    let data: Vec<Vec<u8>> = contents.arrays.values().map(to_bytes).collect();
    let views = contents
        .arrays
        .iter()
        .zip(&data)
        .map(|((name, array), bytes)| {
            TensorView::new(Dtype::F32, array.shape().to_vec(), bytes).map(|view| (name, view))
        });
    let metadata = [(
        METADATA_KEY.to_owned(),
        serde_json::json!(contents.description).to_string(),
    )];
    views
        .collect::<Result<Vec<_>, _>>()
        .and_then(|views| safetensors::serialize(views, Some(metadata.into())))
        .map_err(|cause| {
            Error::new(
                ErrorKind::System,
                format!("cannot encode the tensors: {cause}"),
            )
        })
}

pub(super) fn read(bytes: &[u8]) -> Result<Contents> {
    let unreadable = |cause: SafeTensorError| {
        malformed(format!(
            "not a whole safetensors file: {}",
            cause.to_string().chars().take(200).collect::<String>()
        ))
        .at("header")
        .fix("check the format, and copy or export the file again")
    };
    let header = header(bytes).map_err(unreadable)?;
    let place = format!("metadata `{METADATA_KEY}`");
    let text = header.metadata().as_ref().and_then(|metadata| metadata.get(METADATA_KEY)).ok_or_else(|| {
        malformed("the description is missing").at(&place).fix(
            r#"save with the export's metadata, or with one such as {"game": "gomoku", "network": {"kind": "board"}} under that key"#,
        )
    })?;
    let description = json::object(text)
        .and_then(Description::read)
        .map_err(|error| error.at(place))?;
    let mut tensors = SafeTensors::deserialize(bytes)
        .map_err(unreadable)?
        .tensors();
    // They come in no fixed order, and a file should always give the same error.
    tensors.sort_by(|(a, _), (b, _)| a.cmp(b));
    let named = |(name, view): (String, TensorView<'_>)| {
        let array = array(&view).map_err(|error| error.at(excerpt(&name)))?;
        Ok((name, array))
    };
    Ok(Contents {
        description,
        arrays: tensors.into_iter().map(named).collect::<Result<_>>()?,
    })
}

/// The crate's own reader adds the stated lengths unchecked, so they are held to the file's first.
fn header(bytes: &[u8]) -> Result<Metadata, SafeTensorError> {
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

fn array(view: &TensorView<'_>) -> Result<ArrayD<f32>> {
    let values = match view.dtype() {
        Dtype::F32 => view
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes))
            .collect(),
        Dtype::F64 => view
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f64::from_le_bytes(bytes) as f32)
            .collect(),
        other => {
            return Err(
                malformed(format!("the type is {other:?}")).fix("save it as float32 or float64")
            );
        }
    };
    ArrayD::from_shape_vec(view.shape(), values).map_err(|cause| malformed(cause.to_string()))
}
