//! `report.html`, as training and `evoku report` write it.

use crate::scratch::{RUN_FILES, Scratch};
use std::fs;

/// The first score in a generation's row of the cross table.
fn first_score_in_row(page: &str, generation: u64) -> f64 {
    let (_, row) = page
        .split_once(&format!("<tr><th>{generation}</th>"))
        .unwrap();
    let (cell, _) = row.split_once("</td>").unwrap();
    let (_, score) = cell.rsplit_once('>').unwrap();
    score.parse().unwrap()
}

#[test]
fn training_writes_a_self_contained_report_of_every_network() {
    for (kind, drawing) in [
        ("window", "units 9 to 10"),
        ("free-window", "unit 1, output"),
        ("stones", "units 1 to 8"),
        ("board", "unit 1, output"),
        ("patterns", "..XX*XX.."),
    ] {
        let scratch = Scratch::new();
        let summary = scratch.train("run", &format!("--set network.kind={kind}"));
        assert!(summary.contains("report.html"));

        let page = scratch.text("run/report.html");
        for expected in [
            "Score against classic",
            "Diversity",
            "of 3, finished",
            "Generation 3: ",
            drawing,
        ] {
            assert!(page.contains(expected), "{expected} for {kind}");
        }
        for unwanted in ["http:", "https:", "src=", "url(", "NaN"] {
            assert!(!page.contains(unwanted), "{unwanted} for {kind}");
        }
    }
}

#[test]
fn rebuilding_plays_what_pit_plays_and_changes_nothing_else() {
    let scratch = Scratch::new();
    scratch.train("run", "--generations 12");
    let files = || RUN_FILES.map(|name| scratch.read(&format!("run/{name}")));
    let before = files();
    scratch.run("report run --games 20");
    let page = scratch.text("run/report.html");
    assert!(page.contains("20 games a cell at depth 2"));

    let best = scratch.json("inspect run/best.genome");
    let shown = first_score_in_row(&page, best["generation"].as_u64().unwrap());
    let result = scratch.json("pit run run:1 --games 20");
    let played = result["score"].as_f64().unwrap();
    // The table rounds to two places.
    assert!((shown - played).abs() < 0.006, "{shown} and {played}");

    assert!(scratch.run("resume run").contains("report.html"));
    assert_eq!(files(), before);
    assert_eq!(scratch.text("run/report.html"), page);
}

#[test]
fn a_run_with_nothing_to_show_has_a_report() {
    let scratch = Scratch::new();
    scratch.train("unborn", "--time 0.000001ms");
    scratch.run("report unborn");
    assert!(
        scratch
            .text("unborn/report.html")
            .contains("No generation is complete yet")
    );

    scratch.train("unmeasured", "--set measure.games=0");
    assert!(
        scratch
            .text("unmeasured/report.html")
            .contains("It was not measured")
    );
    scratch.refuses(
        "report unmeasured --svg curve.svg",
        "no score has been measured",
    );
    fs::remove_dir_all(scratch.path("unmeasured/champions")).unwrap();
    scratch.run("report unmeasured");
    scratch.refuses("report nowhere", "there is no run here");
}

#[cfg(unix)]
#[test]
fn names_stay_text_and_opponents_are_flagged() {
    let scratch = Scratch::new();
    scratch.train("'<i>&'", "");
    scratch.train(
        "'<u>'",
        r#"--set 'tournament.opponents=["<i>&@1"]' --set 'measure.opponent="<i>&"'"#,
    );
    scratch.run("report '<u>' --games 2 --svg curve.svg");
    for file in ["<u>/report.html", "curve.svg"] {
        let page = scratch.text(file);
        assert!(page.contains("Score against &lt;i&gt;&amp; (trained against)"));
        assert!(!page.contains("<i>"));
        assert!(!page.contains("<u>"));
    }
    scratch.write("notes.txt", "mine");
    scratch.refuses("report '<u>' --svg notes.txt", "not an SVG");
}

#[test]
fn seeds_get_a_report_of_their_spread() {
    let scratch = Scratch::new();
    scratch.train("all", "--seeds 1..3");
    let page = scratch.text("all/report.html");
    assert!(page.contains("the 3 seeds"));
    assert!(page.contains(r#"href="seed-3/report.html""#));
    assert_eq!(
        page.matches("<polyline").count(),
        4 * 4,
        "four charts of three seeds and their mean"
    );
    fs::remove_file(scratch.path("all/report.html")).unwrap();
    scratch.run("report all --games 0");
    assert_eq!(scratch.text("all/report.html"), page);
    fs::write(scratch.path("all/report.html"), "mine").unwrap();
    scratch.refuses("report all --games 0", "evoku did not write this file");
}

#[test]
fn a_report_that_cannot_be_written_is_one_warning() {
    let scratch = Scratch::new();
    scratch.train("run", "");
    fs::remove_file(scratch.path("run/report.html")).unwrap();
    fs::create_dir(scratch.path("run/report.html")).unwrap();
    let resumed = scratch.assert("resume run --generations 5").success();
    let notes = String::from_utf8_lossy(&resumed.get_output().stderr);
    assert_eq!(
        notes
            .matches("warning: the report is not up to date")
            .count(),
        1,
        "{notes}"
    );
    assert_eq!(scratch.json("inspect run")["generation"], 5);
    scratch.assert("report run --games 0").code(1);
}
