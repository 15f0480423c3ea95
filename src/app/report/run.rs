//! The page of one run, and that of a folder of seeds, which shows how much depends on the seed.

use super::{
    champions::{self, Effort},
    curves,
    html::{self, Listing},
    weights,
};
use crate::{
    Result,
    app::draw::{
        chart::{Chart, PENS, ValueSpan},
        series::ChartPoint,
    },
    core::{
        arena::Share,
        error::printable,
        experiment::{Collection, Kind, folder_name, has_settings_of},
        game::Notation,
        registry::Registry,
        state::{EarlyStop, Genome},
        store::{RunFolder, atomic},
        train::{OnProgress, RunHistory},
    },
};
use maud::{Markup, PreEscaped, html};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// The charts of tuned values are drawn from at most this many of the run's best genomes.
const MOST_GENOMES: usize = 60;
const MIXED_SETTINGS: &str =
    "These runs differ in more than their seeds; the settings stated are those of the first.";

/// The text of a run's report. It plays the games that `effort` allows.
pub(crate) fn run_page(
    history: &RunHistory,
    effort: Effort,
    on_progress: &mut OnProgress<'_>,
) -> Result<String> {
    let histories = std::slice::from_ref(history);
    let best = &history.best;
    // Any lesser effort makes a page in passing, and not the last word on the run.
    let mut is_complete = matches!(effort, Effort::Games(_) | Effort::Budget(_));
    let mut shape = "engine".to_owned();
    let mut of_network = Markup::default();
    // A report starts no outside engine, and a run that tunes one has no network to show.
    if best.engine.is_none() {
        let layout = history.start.network_of(best)?.layout;
        shape = html::join(&layout.layers(), "-");
        let champions = champions::section(history, effort, &mut |done, total| {
            let flow = on_progress(done, total);
            is_complete &= flow.is_continue();
            flow
        })?;
        of_network = html! {
            (champions)
            (weights::section(&*layout, &best.genes, &history.start.diagram()))
            (champions::replays(history, effort)?)
        };
    }

    let mut changes = Listing::new("Changes of settings", 1, &["change", "after generation"]);
    for (generation, change) in history.config.describe_changes() {
        changes.add(&[&change, &generation]);
    }
    let contents = html! {
        (trained_against(histories))
        (facts(history, &shape))
        @if history.config.tuning.is_on() { (parameters(history)) }
        (curves::sections(histories))
        (changes.section("The dashed upright lines in the charts mark them."))
        (of_network)
        (config(history))
        // By this, `resume` tells a closing report from one that a kill has left.
        @if is_complete { (PreEscaped("<!-- complete -->")) }
    };
    let subtitle = format!("{} · seed {}", history.outline(), history.config.seed);
    Ok(html::page(&history.name(), &subtitle, contents))
}

fn facts(history: &RunHistory, shape: &str) -> Markup {
    let best = &history.best;
    let progress = format!("{}, {}", history.out_of(), history.status());
    let origin = format!(
        "{} genes, from generation {}",
        best.genes.len(),
        best.generation
    );
    let method = best.method.name().replace('+', " + ");
    let opponents = match best.trained_against.len() {
        0 => "self-play alone",
        _ => "with fixed opponents",
    };
    html! {
        dl class="facts" {
            (last_score(history).unwrap_or_default())
            (html::fact("Generation", &history.generation, &progress))
            (html::fact("Best genome", &shape, &origin))
            (html::fact("Method", &method, best.method.description()))
            (html::fact("Tournament games", &history.tournament_games, opponents))
        }
    }
}

fn last_score(history: &RunHistory) -> Option<Markup> {
    let (generation, Share { score, low, high }) = history.last_score()?;
    let name = format!("Against {}", history.config.measure.opponent);
    let mut remark = format!("95%: {low:.3} to {high:.3}, at generation {generation}");
    if history.score_of_best().is_none() {
        remark += ", by an earlier best genome";
    }
    Some(html::fact(&name, &format!("{score:.3}"), &remark))
}

/// A table of the tuned values, and a chart of each.
fn parameters(history: &RunHistory) -> Markup {
    let genomes = history.champions(MOST_GENOMES);
    let past_values: Vec<_> = genomes.iter().map(Genome::tuned_values).collect();
    let mut table = Listing::new("Parameters", 1, &["parameter", "start", "tuned"]);
    let mut charts = Vec::new();
    for (index, (name, tuned)) in history.best.tuned_values().into_iter().enumerate() {
        let mut start = String::new();
        let mut points = Vec::new();
        for (genome, values) in genomes.iter().zip(&past_values) {
            if let Some((_, value)) = values.get(index) {
                points.push(ChartPoint::exact(genome.generation, value.get()));
                if genome.generation == 0 {
                    start = value.to_string();
                }
            }
        }
        table.add(&[&name, &start, &tuned]);
        let chart = Chart {
            curves: vec![(PENS[0], points)],
            span: ValueSpan::Fitted,
            ..Chart::default()
        };
        let chart = html! { div class="chart" { (chart.draw(&name, None)) } };
        charts.push(html::figure(chart, &name));
    }

    let contents = html! {
        (table.table())
        div class="pair" { @for chart in &charts { (chart) } }
    };
    let note = "The best genome's values, by generation. A value that settles has found its place; \
                one that keeps wandering matters little, or needs more games.";
    html::section("Parameters", note, contents)
}

/// Brings the report of a folder of seeds up to date, and says whether that changed it.
pub(crate) fn update_spread(registry: &Registry, parent: &Path) -> Result<bool> {
    let mut seeds = RunFolder::seeds_in(parent);
    seeds.retain(RunFolder::holds_run);
    if seeds.is_empty() {
        return Ok(false);
    }
    let histories = seeds.iter().map(|seed| RunHistory::read(registry, seed));
    let page = seeds_page(parent, &histories.collect::<Result<Vec<_>>>()?);
    let path = RunFolder::at(parent).report_path();
    let is_stale = !atomic::holds(&path, page.as_bytes());
    if is_stale {
        html::check_replaceable(&path)?;
        atomic::write(&path, page.as_bytes())?;
    }
    Ok(is_stale)
}

/// Brings the report of each folder of seeds in a collection up to date.
pub(crate) fn update_spreads_in(registry: &Registry, collection: &Collection) -> Result<()> {
    match &collection.kind {
        Kind::Run => {}
        Kind::Seeds => _ = update_spread(registry, &collection.path)?,
        Kind::Sweep(sweep) => {
            for variant in &sweep.variants {
                update_spread(registry, &collection.path.join(&variant.folder))?;
            }
        }
    }
    Ok(())
}

/// The folder of seeds of which this run is one, if that has a report.
pub(crate) fn seed_folder_around(run: &Path) -> Option<PathBuf> {
    let run = run.canonicalize().ok()?;
    let parent = RunFolder::at(run.parent()?);
    let is_seed = RunFolder::at(&run).seed().is_some() && !parent.holds_run();
    let has_report = || html::own_page(&parent.report_path()).is_some();
    (is_seed && has_report()).then(|| parent.path().to_owned())
}

fn seeds_page(parent: &Path, histories: &[RunHistory]) -> String {
    let first = &histories[0];
    let begun = histories.iter().filter(|run| run.generation > 0).count();
    let games = histories.iter().map(|run| run.tournament_games);
    let headings = ["seed", "generation", "status", "last score", "95% interval"];
    let table = html::table(&headings, histories.iter().map(seed_row).collect());
    let note = "Each has a report of its own, with its champions, weights and games.";
    let contents = html! {
        (trained_against(histories))
        @if !histories.iter().all(|run| has_settings_of(&run.config, &first.config)) {
            (html::warning(MIXED_SETTINGS))
        }
        dl class="facts" {
            (mean_score(histories).unwrap_or_default())
            (html::fact("Seeds", &histories.len(), &format!("{begun} begun")))
            (html::fact("Tournament games", &games.fold(0, u64::saturating_add), "over all seeds"))
        }
        (curves::sections(histories))
        (html::section("Seeds", note, table))
        (config(first))
    };
    html::page(&folder_name(parent), &first.outline(), contents)
}

/// Seeds' last scores belong in one mean only if they have had one budget, and one measure.
fn mean_score(histories: &[RunHistory]) -> Option<Markup> {
    let first = &histories[0];
    let is_like_first = |run: &RunHistory| {
        let has_same_length = run.config.clone().with_length_of(&first.config) == run.config;
        let have_finished_alike = run.is_finished && first.is_finished && has_same_length;
        (run.generation == first.generation || have_finished_alike)
            && run.measure_opponent == first.measure_opponent
            && curves::are_measured_alike(&run.config, &first.config)
    };
    let scores = histories
        .iter()
        .filter_map(|run| Some(run.last_score()?.1.score));
    let lowest = scores.clone().reduce(f64::min)?;
    let highest = scores.clone().fold(lowest, f64::max);
    let count = scores.clone().count();
    let mean = format!("{:.3}", scores.sum::<f64>() / count as f64);
    let remark = format!("{count} measured, from {lowest:.3} to {highest:.3}");
    let fact = html::fact("Mean last score", &mean, &remark);
    histories.iter().all(is_like_first).then_some(fact)
}

fn seed_row(run: &RunHistory) -> Markup {
    html! {
        th { (html::link_to("", run.folder.path(), &run.name())) }
        td { (run.generation) " " (run.out_of()) }
        td { (run.status()) }
        @if let Some((_, Share { score, low, high })) = run.last_score() {
            td { (format!("{score:.3}")) }
            td { (format!("{low:.3} to {high:.3}")) }
        } @else {
            td colspan="2" {}
        }
    }
}

/// A warning if any of the runs had fixed opponents, and otherwise nothing.
fn trained_against(histories: &[RunHistory]) -> Markup {
    let opponents = histories.iter().flat_map(|run| &run.best.trained_against);
    let names = Vec::from_iter(opponents.cloned().collect::<BTreeSet<_>>()).join(", ");
    let text =
        format!("Trained against {names}; a score against those is no evidence of strength.");
    html! { @if !names.is_empty() { (html::warning(&text)) } }
}

/// The run's config, folded away.
fn config(history: &RunHistory) -> Markup {
    html! {
        section {
            details {
                summary { "Config of seed " (history.config.seed) }
                pre { @for line in history.config.to_string().lines() { (printable(line)) "\n" } }
            }
        }
    }
}

/// A run's history in the words of a report.
impl RunHistory {
    pub(crate) fn name(&self) -> String {
        folder_name(self.folder.path())
    }

    pub(crate) fn status(&self) -> &'static str {
        match self.early_stop {
            Some(EarlyStop::Plateau) => "stopped at a plateau",
            Some(EarlyStop::Target) => "stopped at the target score",
            None if self.is_finished => "finished",
            None => "not finished",
        }
    }

    /// What follows the number of generations played, as in `of 300`.
    pub(crate) fn out_of(&self) -> String {
        match self.config.stop.games {
            0 => format!("of {}", self.config.generations),
            budget => format!("with {} of {budget} games", self.tournament_games),
        }
    }

    /// One line on the game, the networks and the strategy.
    fn outline(&self) -> String {
        let setup = self.start.title();
        let size = self.config.population.size;
        let network = &self.config.network.kind;
        let strategy = &self.config.strategy.kind;
        let genomes = if self.config.tuning.is_of_engine() {
            format!("sets of parameters for {}", self.config.tuning.player)
        } else if self.config.tuning.is_on() {
            format!("search settings for one {network} network")
        } else {
            format!("{network} networks")
        };
        format!("{setup} · {size} {genomes} · {strategy} strategy")
    }
}
