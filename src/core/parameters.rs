//! The names that [`config`](super::config) gives to what is built from a config.

pub(crate) use super::config::{Choices, KeyUse, Parameters, normal_name, same_name};
