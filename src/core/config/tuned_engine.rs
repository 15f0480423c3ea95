//! The outside engine that a run tunes: its file of parameters, and its command for some genes.

use super::{
    engine_parameter::{EngineParameter, Number},
    layer::{line_at, malformed},
    schema::Tuning,
};
use crate::{
    Error, ErrorKind, Result,
    core::{error::excerpt, text::read_text},
};
use std::{collections::BTreeMap, path::Path};
use toml::{Spanned, Value};

const SIZE_LIMIT: u64 = 1 << 20;
const MOST_PARAMETERS: usize = 1000;
const PREFIX: &str = "engine:";
const KEYS: [&str; 4] = ["start", "min", "max", "step"];
const FORM: &str = "give each parameter a `[name]` heading, and under it `start`, `min`, `max` \
                    and optionally `step`; a name with a dot needs quotes";

impl Tuning {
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
        let checked = match (self.is_of_engine(), self.parameters.is_empty()) {
            (true, _) => check_list(&self.parameters),
            (false, true) => Ok(()),
            (false, false) => Err(problem("only an outside engine has parameters")
                .fix("leave them out, or tune engine:COMMAND")),
        };
        checked.map_err(|error| error.under("tuning.parameters"))
    }
}

/// The parameters of a file that has a table for each, in the file's order.
pub(crate) fn read_parameters(path: &Path) -> Result<Vec<EngineParameter>> {
    parse_parameters(&read_text(path, SIZE_LIMIT)?).map_err(|error| error.in_file(path))
}

fn parse_parameters(text: &str) -> Result<Vec<EngineParameter>> {
    let tables: BTreeMap<Spanned<String>, Value> =
        toml::from_str(text).map_err(|cause| malformed(text, &cause))?;
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|(name, _)| name.span().start);

    let mut parameters = Vec::new();
    for (name, table) in tables {
        let parameter = parse_parameter(name.get_ref(), &table);
        parameters.push(parameter.map_err(|error| error.at(line_at(text, name.span().start)))?);
    }
    check_list(&parameters)?;
    Ok(parameters)
}

fn parse_parameter(name: &str, table: &Value) -> Result<EngineParameter> {
    let fault = |text: String| problem(text).at(format!("[{}]", excerpt(name))).fix(FORM);
    let Some(table) = table.as_table() else {
        return Err(fault("this is not a table".to_owned()));
    };

    let mut numbers = [None; KEYS.len()];
    for (key, value) in table {
        let mut known = KEYS.iter();
        let Some(index) = known.position(|known| known.eq_ignore_ascii_case(key)) else {
            return Err(fault(format!("`{}` is not known", excerpt(key))));
        };
        let number = match *value {
            Value::Integer(number) => Number::Whole(number),
            Value::Float(number) => Number::Real(number),
            _ => return Err(fault(format!("`{key}` is not a number"))),
        };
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
        return Err(problem("there is no parameter to tune").fix(FORM));
    }
    if parameters.len() > MOST_PARAMETERS {
        return Err(
            problem(format!("there are {} parameters", parameters.len()))
                .fix(format!("tune at most {MOST_PARAMETERS} at a time")),
        );
    }
    for (index, parameter) in parameters.iter().enumerate() {
        parameter.check()?;
        let name = &parameter.name;
        if parameters[..index].iter().any(|other| other.name == *name) {
            return Err(problem(format!("`{name}` is listed twice")).fix("remove one of the two"));
        }
    }
    Ok(())
}

fn problem(text: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, text)
}
