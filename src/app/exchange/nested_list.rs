//! Reads JSON's nested lists of numbers straight into an array.

use super::malformed;
use crate::{Error, Result};
use ndarray::ArrayD;
use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor,
};
use std::fmt;

/// The numbers of nested lists, in row-major order. The first list at each depth sets the length of
/// that axis.
#[derive(Default)]
pub(super) struct NestedList {
    shape: Vec<usize>,
    /// Whether a number or an empty list has been met, and so every axis is known.
    has_all_axes: bool,
    values: Vec<f32>,
    /// The first fault. It waits here, so that one in the file's description is reported before it.
    fault: Option<Error>,
}

impl NestedList {
    pub(super) fn into_array(self) -> Result<ArrayD<f32>> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let array = ArrayD::from_shape_vec(self.shape, self.values);
        array.map_err(|cause| malformed(cause.to_string()))
    }
}

impl<'de> Deserialize<'de> for NestedList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut list = Self::default();
        deserializer.deserialize_any(Item::at(&mut list, 0))?;
        Ok(list)
    }
}

/// The reader of one value, which lies within `depth` lists.
struct Item<'a> {
    list: &'a mut NestedList,
    depth: usize,
}

impl<'a> Item<'a> {
    fn at(list: &'a mut NestedList, depth: usize) -> Self {
        Self { list, depth }
    }

    fn number<E>(self, number: f64) -> Result<(), E> {
        self.list.has_all_axes = true;
        if self.depth < self.list.shape.len() {
            return self.misfit();
        }
        self.list.values.push(number as f32);
        Ok(())
    }

    /// Notes that this is not what belongs at its depth.
    fn misfit<E>(self) -> Result<(), E> {
        self.list.fault = Some(match self.list.shape.get(self.depth) {
            Some(length) => malformed(format!("this is not a list of {length} like the first"))
                .fix("make the rows equally long"),
            None => malformed("this is not a number").fix("write a finite number"),
        });
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Item<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Item<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("numbers in lists")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let is_first = !self.list.has_all_axes;
        if is_first {
            self.list.shape.push(0);
        } else if self.depth == self.list.shape.len() {
            IgnoredAny.visit_seq(items)?;
            return self.misfit();
        }

        let mut length = 0;
        while let Some(()) = items.next_element_seed(Item::at(self.list, self.depth + 1))? {
            if let Some(fault) = self.list.fault.take() {
                self.list.fault = Some(fault.at(format!("item {length}")));
                return IgnoredAny.visit_seq(items).map(|_| ());
            }
            length += 1;
        }

        self.list.has_all_axes = true;
        if is_first {
            self.list.shape[self.depth] = length;
        } else if self.list.shape[self.depth] != length {
            return self.misfit();
        }
        Ok(())
    }

    fn visit_f64<E>(self, number: f64) -> Result<(), E> {
        self.number(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.number(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.number(number as f64)
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.misfit()
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        self.misfit()
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        self.misfit()
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        IgnoredAny.visit_map(entries)?;
        self.misfit()
    }
}
