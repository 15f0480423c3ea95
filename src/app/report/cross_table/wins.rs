//! Who beats whom, as arrows between champions that stand in a ring.

use crate::{app::report::html, core::train::ChampionTable};
use maud::{Markup, html};
use std::f64::consts::TAU;

/// Lengths, in the units of a picture that is 320 wide.
const RING: f64 = 134.0;
const NODE: f64 = 23.0;
const HEAD_LENGTH: f64 = 9.0;
const HEAD_HALF_WIDTH: f64 = 3.5;

pub(super) fn figure(table: &ChampionTable) -> Markup {
    let count = table.generations.len();
    let centres: Vec<[f64; 2]> = (0..count)
        .map(|place| {
            let (sine, cosine) = libm::sincos(TAU * place as f64 / count as f64);
            [RING * sine, -RING * cosine]
        })
        .collect();
    let pairs = (0..count).flat_map(|later| (0..later).map(move |earlier| [later, earlier]));
    let advances = pairs.filter(|&[later, earlier]| table.beats(later, earlier));

    let picture = html! {
        svg class="wins" viewBox="-160 -160 320 320" role="img" aria-label=(table.verdict()) {
            @for [winner, loser] in advances {
                path d=(arrow(centres[winner], centres[loser])) {}
            }
            @for [winner, loser] in table.upsets() {
                path class="upset" d=(arrow(centres[winner], centres[loser])) {}
            }
            @for (generation, [x, y]) in table.generations.iter().zip(&centres) {
                g transform=(format!("translate({x:.1} {y:.1})")) {
                    circle class="node" r=(NODE) {}
                    text y="4" { (generation) }
                }
            }
        }
    };
    let caption = "Champions by generation, clockwise. An arrow leads from winner to loser, and is \
                   thick and orange if the winner is the earlier.";
    html::figure(picture, caption)
}

/// The path of an arrow between the rims of two nodes.
fn arrow(from: [f64; 2], to: [f64; 2]) -> String {
    let length = libm::hypot(to[0] - from[0], to[1] - from[1]);
    let [dx, dy] = [0, 1].map(|axis| (to[axis] - from[axis]) / length);
    let point = |along: f64, across: f64| {
        let x = from[0] + along * dx - across * dy;
        let y = from[1] + along * dy + across * dx;
        format!("{x:.1} {y:.1}")
    };
    let tip = length - NODE - 3.0;
    let neck = tip - HEAD_LENGTH;
    format!(
        "M{} L{} M{} L{} L{}Z",
        point(NODE, 0.0),
        point(neck, 0.0),
        point(neck, HEAD_HALF_WIDTH),
        point(tip, 0.0),
        point(neck, -HEAD_HALF_WIDTH),
    )
}
