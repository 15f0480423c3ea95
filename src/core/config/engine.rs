//! The player that a run tunes. For an outside engine, that is its command and its parameters.

use super::{
    table::{config_error, key_error, tables},
    text::{SIZE_LIMIT, entries, line_at},
};
use crate::{
    Error, Result,
    core::{error::excerpt, text::read_text},
};
use serde::{Deserialize, Serialize};
use std::path::Path;
use toml::Value;

const MOST_PARAMETERS: usize = 1000;
const PREFIX: &str = "engine:";
const KEYS: [&str; 4] = ["start", "min", "max", "step"];
const FORM: &str = "give each parameter a `[name]` heading, and under it `start`, `min`, `max` \
                    and optionally `step`; a name with a dot needs quotes";
/// Whole numbers up to this size are exact as floats.
const LARGEST_NUMBER: f64 = 1e15;
const LONGEST_NAME: usize = 64;
/// Without a `step`, the range is this many steps wide.
const USUAL_STEPS: f64 = 10.0;
/// This bounds the decimals of a value.
const SMALLEST_STEP: f64 = 1e-12;

tables! {
    /// A run that evolves a player's search settings, or an engine's parameters, instead of a network.
    pub(crate) struct Tuning as "tuning." {
        player: String = String::new();
        /// Those of a player that is an outside engine.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        parameters: Vec<EngineParameter> = Vec::new();
    }
}

impl Tuning {
    pub(crate) fn is_on(&self) -> bool {
        !self.player.is_empty()
    }

    /// Whether the player is an outside engine, and not evoku's own search.
    pub(crate) fn is_of_engine(&self) -> bool {
        self.template().is_some()
    }

    /// The engine's command and clock, with `{name}` in place of values.
    fn template(&self) -> Option<&str> {
        let (prefix, template) = self.player.split_at_checked(PREFIX.len())?;
        prefix.eq_ignore_ascii_case(PREFIX).then_some(template)
    }

    /// The engine's time for a move, as it is written after the `@`.
    pub(crate) fn move_time(&self) -> Option<&str> {
        Some(self.template()?.rsplit_once('@')?.1)
    }

    /// Each parameter's name and value. Missing genes count as zero, which gives the start.
    pub(crate) fn values(&self, genes: &[f32]) -> Vec<(String, Number)> {
        let genes = genes.iter().copied().chain(std::iter::repeat(0.0));
        let parameters = self.parameters.iter().zip(genes);
        parameters
            .map(|(parameter, gene)| (parameter.name.clone(), parameter.value(gene)))
            .collect()
    }

    /// The engine with the values of these genes, as a player that any command can name. Names and
    /// values have no spaces or quotation marks, so neither can add a word to the command.
    pub(crate) fn player_with(&self, genes: &[f32]) -> String {
        let mut command = self.template().unwrap_or_default().to_owned();
        let mut info = String::new();
        for (name, value) in self.values(genes) {
            let placeholder = format!("{{{name}}}");
            if command.contains(&placeholder) {
                command = command.replace(&placeholder, &value.to_string());
            } else {
                info += &format!("info:{name}={value} ");
            }
        }
        format!("{PREFIX}{info}{command}")
    }

    /// Checks that an engine has sound parameters, and that no other player has any.
    pub(crate) fn check_parameters(&self) -> Result<()> {
        let checked = if self.is_of_engine() {
            check_list(&self.parameters)
        } else if self.parameters.is_empty() {
            Ok(())
        } else {
            let fix = "leave them out, or tune engine:COMMAND";
            Err(config_error("only an outside engine has parameters", fix))
        };
        checked.map_err(|error| error.under("tuning.parameters"))
    }
}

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

    fn check(&self) -> Result<()> {
        let refuse = |problem: String, fix: String| Err(fault(&self.name, problem, &fix));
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

/// The parameters of a file that has a table for each, in the file's order.
pub(crate) fn read_parameters(path: &Path) -> Result<Vec<EngineParameter>> {
    parse_parameters(&read_text(path, SIZE_LIMIT)?).map_err(|error| error.in_file(path))
}

fn parse_parameters(text: &str) -> Result<Vec<EngineParameter>> {
    let mut parameters = Vec::new();
    for (offset, name, table) in entries(text, false)? {
        let parameter = parse_parameter(&name, &table);
        parameters.push(parameter.map_err(|error| error.at(line_at(text, offset)))?);
    }
    check_list(&parameters)?;
    Ok(parameters)
}

fn parse_parameter(name: &str, table: &Value) -> Result<EngineParameter> {
    let fault = |text: String| fault(name, text, FORM);
    let Some(table) = table.as_table() else {
        return Err(fault("this is not a table".to_owned()));
    };

    let mut numbers = [None; KEYS.len()];
    for (key, value) in table {
        let mut known = KEYS.iter();
        let Some(index) = known.position(|known| known.eq_ignore_ascii_case(key)) else {
            return Err(fault(format!("`{}` is not known", excerpt(key))));
        };
        let number = value.clone().try_into::<Number>();
        let number = number.map_err(|_| fault(format!("`{key}` is not a number")))?;
        if numbers[index].replace(number).is_some() {
            return Err(fault(format!("`{key}` is set twice")));
        }
    }

    let needed =
        |index: usize| numbers[index].ok_or_else(|| fault(format!("`{}` is missing", KEYS[index])));
    let parameter = EngineParameter {
        name: name.to_owned(),
        start: needed(0)?,
        min: needed(1)?,
        max: needed(2)?,
        step: numbers[3],
    };
    parameter.check()?;
    Ok(parameter)
}

fn check_list(parameters: &[EngineParameter]) -> Result<()> {
    if parameters.is_empty() {
        return Err(config_error("there is no parameter to tune", FORM));
    }
    if parameters.len() > MOST_PARAMETERS {
        let fix = format!("tune at most {MOST_PARAMETERS} at a time");
        return Err(config_error("there are too many parameters", fix));
    }
    for (index, parameter) in parameters.iter().enumerate() {
        parameter.check()?;
        let name = &parameter.name;
        if parameters[..index].iter().any(|other| other.name == *name) {
            return Err(fault(name, "this is listed twice".into(), "remove one"));
        }
    }
    Ok(())
}

/// An error in the parameter of this name.
fn fault(name: &str, problem: String, fix: &str) -> Error {
    key_error(&format!("[{}]", excerpt(name)), problem, fix)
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
