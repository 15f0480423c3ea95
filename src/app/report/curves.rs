//! Strength, diversity and game length by generation, for one run or the spread of several.

use super::{History, history::measured, html};
use crate::{
    Error, Result,
    app::draw::{
        chart::{Chart, INK},
        escape,
        series::{self, MOST_POINTS, Point},
    },
    core::{arena::Share, registry::PlayerName, store::Metrics},
};

pub(super) fn sections(histories: &[History]) -> String {
    let section = |title: &str, note: &str, chart: Chart, class: &str| match chart.main.is_empty() {
        true => html::section(title, "No generation is complete yet.", ""),
        false => html::section(
            title,
            note,
            &format!(r#"<div class="{class}">{}</div>"#, chart.draw(title, "")),
        ),
    };
    let plain = |part: fn(&Metrics) -> f64| {
        chart(histories, false, &|row| {
            Some(Share {
                score: part(row),
                low: part(row),
                high: part(row),
            })
        })
    };
    let strength = match strength(histories) {
        Some(Strength {
            title,
            conditions,
            legend,
            chart,
        }) => section(
            &title,
            &format!("{conditions}. {legend}."),
            chart,
            "chart tall",
        ),
        None if histories.iter().all(|run| run.config.measure.games == 0) => {
            html::section("Strength", "It was not measured: measure.games is 0.", "")
        }
        None => html::section("Strength", "It has not been measured yet.", ""),
    };
    let diversity = "How much a gene varies across the population. Near zero, evolution has little to choose from.";
    let length = "Mean moves after the opening in each generation's tournament. A collapse shows that defence was lost.";
    format!(
        r#"{strength}<div class="pair">{}{}</div>"#,
        section("Diversity", diversity, plain(|row| row.diversity), "chart"),
        section(
            "Game length",
            length,
            plain(|row| row.mean_game_length),
            "chart"
        ),
    )
}

/// The strength chart as an image of its own, with no background.
pub(crate) fn learning_curve(histories: &[History]) -> Result<String> {
    let Strength {
        title,
        conditions,
        legend,
        chart,
    } = strength(histories).ok_or_else(|| {
        Error::argument("no score has been measured, so there is no curve")
            .fix("leave out --svg, or train with measure.games above 0")
    })?;
    let plot = chart.draw(&title, r#"x="46" y="76" width="688" height="260""#);
    let [title, conditions, legend] = [title, conditions, legend].map(|text| escape(&text));
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 380" width="760" height="380" font-family="system-ui, sans-serif" fill="{INK}"><title>{title}</title><text x="12" y="22" font-size="17" font-weight="600">{title}</text><text x="12" y="42" font-size="12">{conditions}.</text><text x="12" y="58" font-size="12">{legend}.</text>{plot}</svg>
"#
    ))
}

struct Strength {
    title: String,
    conditions: String,
    legend: String,
    chart: Chart,
}

fn strength(histories: &[History]) -> Option<Strength> {
    let chart = Some(chart(histories, true, &measured)).filter(|chart| !chart.main.is_empty())?;
    let config = &histories
        .iter()
        .find(|run| run.last_score().is_some())?
        .config;
    let opponent = &config.measure.opponent;
    let caveat = if histories.iter().any(History::trained_against_yardstick) {
        " (trained against)"
    } else {
        ""
    };
    let has_own_search = PlayerName::parse(opponent).is_ok_and(|player| player.limit.is_some());
    let conditions = format!(
        "{}; the best genome plays {} games a measurement at {}{}",
        config.setup(),
        config.measure.games.next_multiple_of(2),
        config.search.settings(),
        if has_own_search {
            ", its opponent as named"
        } else {
            ""
        },
    );
    let mut legend = match histories.len() {
        1 => "The band is the 95% interval".to_owned(),
        seeds => format!(
            "Thin lines are the {seeds} seeds, the bold line their mean and the band their range"
        ),
    };
    if histories
        .iter()
        .any(|run| run.rows.iter().filter_map(measured).count() > MOST_POINTS)
    {
        legend += "; neighbouring generations are averaged";
    }
    Some(Strength {
        title: format!("Score against {opponent}{caveat}"),
        conditions,
        legend,
        chart,
    })
}

fn chart(histories: &[History], is_score: bool, read: &dyn Fn(&Metrics) -> Option<Share>) -> Chart {
    let limit = if is_score { 1.0 } else { 1e9 };
    let point = |row: &Metrics| {
        let Share {
            score: value,
            low,
            high,
        } = read(row)?;
        // The rows come from a text file that anything may have edited.
        let is_sane = [value, low, high]
            .iter()
            .all(|number| (0.0..=limit).contains(number));
        is_sane.then_some(Point {
            generation: row.generation.into(),
            value,
            low,
            high,
        })
    };
    let runs: Vec<Vec<Point>> = histories
        .iter()
        .map(|run| run.rows.iter().filter_map(point).collect())
        .collect();
    match runs.as_slice() {
        [run] => Chart {
            main: series::bucketed(run),
            others: Vec::new(),
            is_score,
        },
        _ => Chart {
            main: series::bucketed(&series::across(&runs)),
            others: runs.iter().map(|run| series::bucketed(run)).collect(),
            is_score,
        },
    }
}
