//! One parameter of an outside engine, and the value that a gene gives it.

use crate::{Error, ErrorKind, Result, core::error::excerpt};
use serde::{Deserialize, Serialize};

/// Whole numbers up to this size are exact as floats.
const LARGEST_NUMBER: f64 = 1e15;
const LONGEST_NAME: usize = 64;
/// Without a `step`, the range is this many steps wide.
const USUAL_STEPS: f64 = 10.0;
/// This bounds the decimals of a value.
const SMALLEST_STEP: f64 = 1e-12;

/// A number that remembers whether it was written with a decimal point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Number {
    Whole(i64),
    Real(f64),
}

impl Number {
    pub(crate) fn get(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Real(number) => number,
        }
    }
}

/// Never with an exponent, which not every engine reads.
impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EngineParameter {
    pub name: String,
    pub start: Number,
    pub min: Number,
    pub max: Number,
    /// What a gene of 1 adds to the value.
    pub step: Option<Number>,
}

impl EngineParameter {
    /// Whether a name is safe as a word of a command, and in a line of a protocol.
    pub(crate) fn is_name(name: &str) -> bool {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_allowed)
    }

    pub(super) fn check(&self) -> Result<()> {
        let refuse = |problem: String, fix: String| {
            let error = Error::new(ErrorKind::Config, problem).fix(fix);
            Err(error.at(format!("[{}]", excerpt(&self.name))))
        };
        if !Self::is_name(&self.name) {
            let fix = format!("use 1 to {LONGEST_NAME} ASCII letters, digits, `_`, `-` and `.`");
            return refuse("an engine cannot be sent this name".into(), fix);
        }
        let [start, min, max] = [self.start, self.min, self.max].map(Number::get);
        let step = self.step();
        let numbers = [("start", start), ("min", min), ("max", max), ("step", step)];
        for (key, number) in numbers {
            if !(-LARGEST_NUMBER..=LARGEST_NUMBER).contains(&number) {
                let fix = format!("write a number within ±{LARGEST_NUMBER:e}");
                return refuse(format!("{key} = {number:e} is out of range"), fix);
            }
        }
        if min >= max {
            let problem = format!("min = {min} is not below max = {max}");
            return refuse(problem, "give it a range, or leave it out".into());
        }
        if !(min..=max).contains(&start) {
            let problem = format!("start = {start} is not between min and max");
            return refuse(problem, format!("write a number from {min} to {max}"));
        }
        let width = max - min;
        // The width itself may have been rounded down.
        if !(SMALLEST_STEP..=width * (1.0 + 1e-9)).contains(&step) {
            let fix = format!("write a step from {SMALLEST_STEP:e} to {width}, the range's width");
            return refuse(format!("step = {step} does not fit the range"), fix);
        }
        Ok(())
    }

    fn is_whole(&self) -> bool {
        let numbers = [self.start, self.min, self.max];
        let is_whole = |number| matches!(number, Number::Whole(_));
        numbers.into_iter().all(is_whole) && self.step.is_none_or(|step| step.get() >= 1.0)
    }

    fn step(&self) -> f64 {
        let usual = (self.max.get() - self.min.get()) / USUAL_STEPS;
        match self.step {
            Some(step) => step.get(),
            None if self.is_whole() => usual.max(1.0),
            None => usual,
        }
    }

    /// The start plus `gene` steps, kept within the range.
    ///
    /// For half a step past a bound the value stays on it, and then it turns back. If it stayed for
    /// good, a search that strayed there would see no difference between its samples, and be stuck.
    pub(crate) fn value(&self, gene: f32) -> Number {
        let [start, min, max] = [self.start, self.min, self.max].map(Number::get);
        let step = self.step();
        let low = min - step / 2.0;
        let width = max - min + step;
        let place = (start + f64::from(gene) * step - low).rem_euclid(2.0 * width);
        let folded = low + place.min(2.0 * width - place);

        if self.is_whole() {
            return Number::Whole(folded.round().max(min).min(max) as i64);
        }
        if gene == 0.0 {
            return Number::Real(start);
        }
        // Games cannot tell a thousandth of a step, so the digits beyond that are dropped.
        let decimals = (3.0 - libm::log10(step).floor()).max(0.0) as usize;
        let short: f64 = format!("{folded:.decimals$}").parse().unwrap_or(folded);
        // Adding zero turns -0 into 0.
        Number::Real(short.max(min).min(max) + 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values<const N: usize>(keys: &str, genes: [f32; N]) -> [String; N] {
        let text = format!("name = 'a'\n{}", keys.replace(", ", "\n"));
        let parameter: EngineParameter = toml::from_str(&text).unwrap();
        parameter.check().unwrap();
        genes.map(|gene| parameter.value(gene).to_string())
    }

    #[test]
    fn a_value_rests_on_a_bound_and_then_turns_back() {
        let keys = "start = 80, min = 0, max = 100, step = 10";
        assert_eq!(
            values(keys, [0.0, 0.26, 2.0, 2.9, 4.0, -8.5, -11.0]),
            ["80", "83", "100", "100", "90", "0", "20"]
        );
    }

    #[test]
    fn a_decimal_point_or_a_fine_step_allows_fractions() {
        for (keys, expected) in [
            ("start = 1, min = 0, max = 3", "1"),
            ("start = 1.0, min = 0, max = 3", "1.1"),
            ("start = 1, min = 0, max = 3, step = 0.1", "1.0333"),
            ("start = 0, min = 0, max = 2e-7", "0.00000000667"),
        ] {
            assert_eq!(values(keys, [1.0 / 3.0]), [expected]);
        }
        let keys = "start = 0.123456789, min = -1, max = 1";
        assert_eq!(values(keys, [0.0]), ["0.123456789"]);
    }
}
