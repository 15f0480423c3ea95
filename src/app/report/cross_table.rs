//! Past champions against each other: steady progress, or a run that goes in circles.

use super::{Effort, History, Watcher, champions, html};
use crate::{
    Result,
    core::{arena::Share, registry::BuiltIn},
};

const TITLE: &str = "Past champions";

pub(super) fn section<G: BuiltIn>(
    history: &History,
    start: &G,
    effort: Effort,
    watch: &mut Watcher<'_>,
) -> Result<String> {
    let alone = || html::section(TITLE, "There is no earlier champion to play against.", "");
    let unplayed = || {
        html::section(
            TITLE,
            "No games were played for this table; “evoku report RUN” plays them.",
            "",
        )
    };
    let available = champions::generations(history).len();
    let Some((count, games)) = effort.cross_table(available) else {
        return Ok(if available < 2 { alone() } else { unplayed() });
    };
    let genomes = champions::choose(history, count);
    if genomes.len() < 2 {
        return Ok(alone());
    }
    let contestants = genomes
        .iter()
        .map(|genome| champions::contestant(history, genome, start));
    let (mut done, total) = (0, games * (genomes.len() * (genomes.len() - 1) / 2) as u64);
    let table = champions::contest(start, games).round_robin(
        &contestants.collect::<Result<Vec<_>>>()?,
        &mut |_, _| {
            done += 2;
            watch(done, total)
        },
    )?;
    if done < total {
        return Ok(unplayed());
    }
    let generations: Vec<u32> = genomes.iter().map(|genome| genome.generation).collect();
    let row = |(player, generation): (usize, &u32)| {
        let cells = (0..genomes.len())
            .map(|opponent| cell(table.share(player, opponent), player < opponent));
        format!("<th>{generation}</th>{}", cells.collect::<String>())
    };
    let labels: Vec<String> = generations.iter().map(u32::to_string).collect();
    let headings: Vec<&str> = ["gen."]
        .into_iter()
        .chain(labels.iter().map(String::as_str))
        .collect();
    let grid = html::table(&headings, generations.iter().enumerate().map(row));
    let note = format!(
        "The row's score against the column: {games} games a cell at {}, from random openings played with both \
         colours. Coloured cells with an arrow are beyond noise (95%); between equals, one in twenty is by chance. \
         Steady progress is blue below the diagonal.",
        history.config.search.settings(),
    );
    let verdict = match setbacks(&generations, &|a, b| {
        table.share(a, b).is_some_and(Share::is_clear_win)
    }) {
        Some(text) => html::flag(&text),
        None => r#"<p class="verdict">No earlier champion beats a later one beyond noise.</p>"#
            .to_owned(),
    };
    Ok(html::section(
        TITLE,
        &note,
        &format!(r#"<div class="cross">{grid}</div>{verdict}"#),
    ))
}

fn cell(share: Option<Share>, is_earlier: bool) -> String {
    let Some(share @ Share { score, low, high }) = share else {
        return r#"<td class="self"></td>"#.to_owned();
    };
    let class = match (share.is_clear_win(), share.is_clear_loss()) {
        (true, _) if is_earlier => "win setback",
        (true, _) => "win",
        (_, true) => "loss",
        _ => "noise",
    };
    let tint = 15.0 + 80.0 * (score - 0.5).abs();
    format!(
        r#"<td class="{class}" style="--tint:{tint:.0}%" title="95%: {low:.2} to {high:.2}">{score:.2}</td>"#
    )
}

/// Says which champions beat later ones, and names a cycle of three if there is one.
fn setbacks(generations: &[u32], beats: &dyn Fn(usize, usize) -> bool) -> Option<String> {
    let count = generations.len();
    let wins = || {
        (0..count)
            .flat_map(|a| (0..count).map(move |b| (a, b)))
            .filter(|&(a, b)| beats(a, b))
    };
    let upsets: Vec<String> = wins()
        .filter(|(a, b)| a < b)
        .map(|(a, b)| format!("{} beats {}", generations[a], generations[b]))
        .collect();
    let cycle =
        wins().find_map(|(a, b)| Some([a, b, (0..count).find(|&c| beats(b, c) && beats(c, a))?]));
    let cycle = cycle.map_or(String::new(), |cycle| {
        let [a, b, c] = cycle.map(|index| generations[index]);
        format!(" A cycle: {a} beats {b}, which beats {c}, which beats {a}.")
    });
    (!upsets.is_empty()).then(|| {
        format!(
            "Earlier champions that beat later ones beyond noise: {}.{cycle}",
            upsets.join(", ")
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_named_and_progress_is_not() {
        assert_eq!(setbacks(&[1, 5, 9], &|a, b| a > b), None);
        let text = setbacks(&[1, 5, 9], &|a, b| a == (b + 1) % 3).unwrap();
        assert!(
            text.ends_with("1 beats 9. A cycle: 1 beats 9, which beats 5, which beats 1."),
            "{text}"
        );
    }
}
