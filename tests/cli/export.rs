//! `evoku export` and `evoku import`.

use crate::scratch::Scratch;
use serde_json::{Value, json};
use std::fs;

/// A run of this network, and its export in `all.json`.
fn exported(kind: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.train(
        "run",
        &format!("--set network.kind={kind} --set network.hidden=8"),
    );
    scratch.run("export run all.json");
    scratch
}

/// Writes an edited copy of `all.json` to `edited.json`.
fn edit(scratch: &Scratch, change: impl FnOnce(&mut Value)) {
    let mut export = serde_json::from_slice(&scratch.read("all.json")).unwrap();
    change(&mut export);
    fs::write(scratch.path("edited.json"), export.to_string()).unwrap();
}

fn remove(export: &mut Value, key: &str) {
    export.as_object_mut().unwrap().remove(key).unwrap();
}

const IMPORT: &str = "import edited.json new.genome --force";

/// Imports `edited.json`, expects it to count as altered, and returns one of its genes.
fn imported_gene(scratch: &Scratch, index: usize) -> f32 {
    assert_eq!(scratch.json(IMPORT)["altered"], true);
    scratch.genes("new.genome")[index]
}

#[test]
fn every_network_comes_back_byte_for_byte() {
    for kind in ["window", "free-window", "stones", "board", "patterns"] {
        let scratch = exported(kind);
        for (file, format) in [
            ("a.json", ""),
            ("a.SafeTensors", ""),
            ("a.bin", "--format safetensors"),
        ] {
            scratch.run(&format!("export run {file} {format} --moves h8i9"));
            let imported = scratch.json(&format!("import {file} back.genome --force {format}"));
            assert_eq!(imported["altered"], false);
            assert_eq!(
                scratch.read("back.genome"),
                scratch.read("run/best.genome"),
                "{kind} in {file}"
            );
        }
    }
}

#[test]
fn a_board_network_takes_whichever_copy_was_edited() {
    let scratch = exported("board");
    edit(&scratch, |export| {
        export["tensors"]["hidden_weights"][1][2] = json!(7)
    });
    // Each hidden unit has 225 weights, a bias and an output weight.
    let genes_per_unit = 227;
    assert_eq!(imported_gene(&scratch, genes_per_unit + 2), 7.0);

    edit(&scratch, |export| export["genes"][5] = json!(8));
    assert_eq!(imported_gene(&scratch, 5), 8.0);

    edit(&scratch, |export| {
        export["genes"][5] = json!(8);
        export["tensors"]["output_bias"][0] = json!(9);
    });
    scratch.refuses(IMPORT, "edited.json: hidden_weights[0, 5]");
}

#[test]
fn own_weights_need_only_a_game_and_a_network_and_score_as_defined() {
    let scratch = Scratch::new();
    let mut weights = vec![0; 225];
    weights[1] = 100;
    let tensors = json!({
        "hidden_weights": [weights],
        "hidden_biases": [0],
        "output_weights": [2],
        "output_bias": [1],
    });
    let file =
        json!({"game": "gomoku", "network": {"kind": "board", "hidden": 1}, "tensors": tensors});
    fs::write(scratch.path("edited.json"), file.to_string()).unwrap();
    assert_eq!(imported_gene(&scratch, 226), 2.0);

    let samples =
        &scratch.json("export new.genome out.json --moves a2 --moves b1 --moves b1h8")["samples"];
    assert_eq!(
        [0, 1, 2].map(|index| samples[index]["score"].as_f64().unwrap()),
        [2.0, 1.0, 3.0]
    );
}

#[test]
fn derived_tensors_must_agree_with_the_genes() {
    let scratch = exported("stones");
    edit(&scratch, |export| {
        export["tensors"]["mover_feed"][1] = json!(3)
    });
    scratch.refuses(IMPORT, "edited.json: mover_feed[1]: this is 3");
    edit(&scratch, |export| export["genes"][0] = json!(3));
    scratch.refuses(IMPORT, "leave the tensors out");
    edit(&scratch, |export| remove(export, "genes"));
    scratch.refuses(IMPORT, "genes: these are missing");
    assert!(!scratch.path("new.genome").exists());

    edit(&scratch, |export| {
        export["genes"][0] = json!(3);
        remove(export, "tensors");
    });
    assert_eq!(imported_gene(&scratch, 0), 3.0);
}

#[test]
fn an_altered_genome_and_its_descendants_do_not_pass_as_evolved() {
    let scratch = exported("stones");
    edit(&scratch, |export| export["generation"] = json!(5000));
    scratch.run(IMPORT);
    assert_eq!(scratch.json("inspect new.genome")["generation"], 0);

    scratch.run("export new.genome again.json");
    scratch.run("import again.json again.genome");

    let result = scratch.run("pit again.genome random --games 2");
    assert!(result.contains("imported weights"));

    let summary = scratch.train("child", "--from new.genome --set network.hidden=8");
    assert!(summary.contains("imported weights"));
}

#[test]
fn bad_files_name_the_place() {
    let scratch = exported("board");
    for (pointer, value, place) in [
        ("/version", json!(99), "version: 99 is newer"),
        (
            "/game",
            json!("chess"),
            "game: the game `chess` is not registered",
        ),
        ("/board/size", json!(99), "board.size"),
        ("/network/hidden", json!(0), "network.hidden"),
        ("/network/hidden", json!(9), "genes: the shape is [1817]"),
        ("/genes/3", json!(1e300), "genes[3]"),
        ("/genes/3", json!(null), "genes, item 3"),
        ("/tensors/hidden_biases/2", json!(5000), "hidden_biases[2]"),
        (
            "/tensors/hidden_weights/1",
            json!([1]),
            "hidden_weights, item 1",
        ),
        (
            "/tensors",
            json!({"bias": [1]}),
            "bias: this network has no such tensor",
        ),
    ] {
        edit(&scratch, |export| {
            *export.pointer_mut(pointer).unwrap() = value
        });
        scratch.refuses(IMPORT, &format!("edited.json: {place}"));
    }
    fs::write(scratch.path("edited.json"), "{\n\"game\": ").unwrap();
    scratch.refuses(IMPORT, "edited.json: line 2");
    scratch.refuses(
        "import all.json x.genome --format safetensors",
        "all.json: header",
    );
    scratch.refuses(
        "import run/best.genome x.genome --format json",
        "not an export",
    );
    scratch.refuses("export run weights.txt", "--format");
    scratch.refuses("export classic x.json", "no genome");
    scratch.refuses("export run x.json --moves h8h8", "--moves, move 2");
}

#[test]
fn nothing_is_replaced_without_force() {
    let scratch = exported("stones");
    fs::write(scratch.path("mine.json"), "mine").unwrap();
    scratch.refuses("export run mine.json", "--force");
    scratch.refuses("import all.json mine.json", "--force");
    assert_eq!(scratch.read("mine.json"), b"mine");

    scratch.run("export run mine.json --force");
    assert_eq!(scratch.read("mine.json"), scratch.read("all.json"));
}
