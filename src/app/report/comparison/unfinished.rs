//! The page of a sweep that has no comparison yet.

use super::page::link_to;
use crate::{
    app::report::html,
    core::{experiment::Roster, store::Sweep},
};
use maud::html;
use std::path::Path;

pub(super) fn text(folder: &Path, sweep: &Sweep, roster: &Roster<'_>) -> String {
    let finished = || roster.runs().filter(|run| run.is_finished);
    let rows = sweep.variants.iter().map(|variant| {
        let folder = folder.join(&variant.folder);
        let own = finished().filter(|run| run.folder.path().parent() == Some(&folder));
        html! {
            th { (link_to(&folder, &variant.name)) }
            td { (own.count()) " of " (sweep.seeds.len()) }
        }
    });
    let table = html::table(&["combination", "finished seeds"], rows);

    let sections = [
        html! {
            p class="verdict" { "There is no comparison yet. " code { "evoku resume" } " goes on with this sweep." }
            @for caution in &roster.cautions {
                (html::warning(caution))
            }
        },
        html::section(
            "Runs so far",
            "Each combination that has begun has a page with the scores of its seeds.",
            html! { div class="listing" { (table) } },
        ),
        super::page::failures(&roster.failures),
    ];
    let planned = sweep.variants.len() * sweep.seeds.len();
    let subtitle = format!("{} of {planned} runs finished", finished().count());
    html::page("Unfinished sweep", &subtitle, &sections)
}
