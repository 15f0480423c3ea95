//! `report.html`, as training and `evoku report` write it.

mod sandbox;

use sandbox::Sandbox;
use std::fs;

fn text(sandbox: &Sandbox, name: &str) -> String {
    String::from_utf8(sandbox.read(name)).unwrap()
}

#[test]
fn training_writes_a_self_contained_report_of_every_network() {
    for (kind, drawing) in [("stones", "units 1 to 8"), ("board", "unit 1, output"), ("patterns", "..XX*XX..")] {
        let sandbox = Sandbox::new();
        assert!(sandbox.train("run", &format!("--set network.kind={kind}")).contains("report.html"));
        let page = text(&sandbox, "run/report.html");
        for expected in ["Score against classic", "Diversity", "of 3, finished", "Generation 3: ", drawing] {
            assert!(page.contains(expected), "{expected} for {kind}");
        }
        assert!(["http:", "https:", "src=", "url(", "NaN"].iter().all(|text| !page.contains(text)));
    }
}

#[test]
fn rebuilding_plays_what_pit_plays_and_changes_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.train("run", "--generations 12");
    let files = || {
        ["checkpoint.bin", "best.genome", "metrics.csv", "config.toml"].map(|name| sandbox.read(&format!("run/{name}")))
    };
    let before = files();
    sandbox.output("report run --games 20");
    let page = text(&sandbox, "run/report.html");
    assert!(page.contains("20 games a cell at depth 2"));
    let last = &sandbox.json("inspect run/best.genome")["generation"];
    let first_cell = page.split(&format!("<tr><th>{last}</th>")).nth(1).unwrap().split("</td>").next().unwrap();
    let score = sandbox.json("pit run run:1 --games 20")["score"].as_f64().unwrap();
    assert!((first_cell.rsplit('>').next().unwrap().parse::<f64>().unwrap() - score).abs() < 0.006, "{first_cell}");
    assert!(sandbox.output("resume run").contains("report.html"));
    assert_eq!((files(), text(&sandbox, "run/report.html")), (before, page));
}

#[test]
fn a_run_with_nothing_to_show_has_a_report() {
    let sandbox = Sandbox::new();
    sandbox.train("unborn", "--time 0.000001ms");
    sandbox.output("report unborn");
    assert!(text(&sandbox, "unborn/report.html").contains("No generation is complete yet"));
    sandbox.train("unmeasured", "--set measure.games=0");
    assert!(text(&sandbox, "unmeasured/report.html").contains("It was not measured"));
    sandbox.refuses("report unmeasured --svg curve.svg", "no score has been measured");
    fs::remove_dir_all(sandbox.path("unmeasured/champions")).unwrap();
    sandbox.output("report unmeasured");
    sandbox.refuses("report nowhere", "there is no run here");
}

#[cfg(unix)]
#[test]
fn names_stay_text_and_opponents_are_flagged() {
    let sandbox = Sandbox::new();
    sandbox.train("'<i>&'", "");
    sandbox.train("'<u>'", r#"--set 'tournament.opponents=["<i>&@1"]' --set 'measure.opponent="<i>&"'"#);
    sandbox.output("report '<u>' --games 2 --svg curve.svg");
    for file in ["<u>/report.html", "curve.svg"] {
        let page = text(&sandbox, file);
        assert!(page.contains("Score against &lt;i&gt;&amp; (trained against)"));
        assert!(!page.contains("<i>") && !page.contains("<u>"));
    }
    sandbox.refuses("report '<u>' --svg tiny.toml", "not an SVG");
}

#[test]
fn seeds_get_a_report_of_their_spread() {
    let sandbox = Sandbox::new();
    sandbox.train("all", "--seeds 1..3");
    let page = text(&sandbox, "all/report.html");
    assert!(page.contains("the 3 seeds") && page.contains(r#"href="seed-3/report.html""#));
    assert_eq!(page.matches("<polyline").count(), 3 * 4, "three charts of three seeds and their mean");
    fs::remove_file(sandbox.path("all/report.html")).unwrap();
    sandbox.output("report all --games 0");
    assert_eq!(text(&sandbox, "all/report.html"), page);
    fs::write(sandbox.path("all/report.html"), "mine").unwrap();
    sandbox.refuses("report all --games 0", "evoku did not write this file");
}

#[test]
fn a_report_that_cannot_be_written_is_one_warning() {
    let sandbox = Sandbox::new();
    sandbox.train("run", "");
    fs::remove_file(sandbox.path("run/report.html")).unwrap();
    fs::create_dir(sandbox.path("run/report.html")).unwrap();
    let resumed = sandbox.run("resume run --generations 5").success();
    let notes = String::from_utf8_lossy(&resumed.get_output().stderr);
    assert_eq!(notes.matches("warning: the report is not up to date").count(), 1, "{notes}");
    assert_eq!(sandbox.json("inspect run")["generation"], 5);
    sandbox.run("report run --games 0").code(1);
}
