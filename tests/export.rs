//! `evoku export` and `evoku import`.

mod sandbox;

use sandbox::Sandbox;
use serde_json::{Value, json};
use std::fs;

/// A run of this network, and its export in `all.json`.
fn exported(kind: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.train("run", &format!("--set network.kind={kind} --set network.hidden=8"));
    sandbox.output("export run all.json");
    sandbox
}

/// Writes an edited copy of `all.json` to `edited.json`.
fn edit(sandbox: &Sandbox, change: impl FnOnce(&mut Value)) {
    let mut export = serde_json::from_slice(&sandbox.read("all.json")).unwrap();
    change(&mut export);
    fs::write(sandbox.path("edited.json"), export.to_string()).unwrap();
}

fn remove(export: &mut Value, key: &str) {
    export.as_object_mut().unwrap().remove(key).unwrap();
}

const IMPORT: &str = "import edited.json new.genome --force";

fn imported_gene(sandbox: &Sandbox, index: usize) -> f32 {
    assert_eq!(sandbox.json(IMPORT)["altered"], true);
    evoku::store::Genome::load(sandbox.path("new.genome")).unwrap().genes()[index]
}

#[test]
fn every_network_comes_back_byte_for_byte() {
    for kind in ["stones", "board", "patterns"] {
        let sandbox = exported(kind);
        for (file, format) in [("a.json", ""), ("a.SafeTensors", ""), ("a.bin", "--format safetensors")] {
            sandbox.output(&format!("export run {file} {format} --moves h8i9"));
            assert_eq!(sandbox.json(&format!("import {file} back.genome --force {format}"))["altered"], false);
            assert_eq!(sandbox.read("back.genome"), sandbox.read("run/best.genome"), "{kind} in {file}");
        }
    }
}

#[test]
fn a_board_network_takes_whichever_copy_was_edited() {
    let sandbox = exported("board");
    edit(&sandbox, |export| export["tensors"]["hidden_weights"][1][2] = json!(7));
    assert_eq!(imported_gene(&sandbox, 227 + 2), 7.0);
    edit(&sandbox, |export| export["genes"][5] = json!(8));
    assert_eq!(imported_gene(&sandbox, 5), 8.0);
    edit(&sandbox, |export| {
        export["genes"][5] = json!(8);
        export["tensors"]["output_bias"][0] = json!(9);
    });
    sandbox.refuses(IMPORT, "edited.json: hidden_weights[0, 5]");
}

#[test]
fn own_weights_need_only_a_game_and_a_network_and_score_as_defined() {
    let sandbox = Sandbox::new();
    let mut weights = vec![0; 225];
    weights[1] = 100;
    let tensors = json!({"hidden_weights": [weights], "hidden_biases": [0], "output_weights": [2], "output_bias": [1]});
    let file = json!({"game": "gomoku", "network": {"kind": "board", "hidden": 1}, "tensors": tensors});
    fs::write(sandbox.path("edited.json"), file.to_string()).unwrap();
    assert_eq!(imported_gene(&sandbox, 226), 2.0);
    let samples = &sandbox.json("export new.genome out.json --moves a2 --moves b1 --moves b1h8")["samples"];
    assert_eq!([0, 1, 2].map(|index| samples[index]["score"].as_f64().unwrap()), [2.0, 1.0, 3.0]);
}

#[test]
fn derived_tensors_must_agree_with_the_genes() {
    let sandbox = exported("stones");
    edit(&sandbox, |export| export["tensors"]["mover_feed"][1] = json!(3));
    sandbox.refuses(IMPORT, "edited.json: mover_feed[1]: this is 3");
    edit(&sandbox, |export| export["genes"][0] = json!(3));
    sandbox.refuses(IMPORT, "leave the tensors out");
    edit(&sandbox, |export| remove(export, "genes"));
    sandbox.refuses(IMPORT, "genes: these are missing");
    assert!(!sandbox.path("new.genome").exists());
    edit(&sandbox, |export| {
        export["genes"][0] = json!(3);
        remove(export, "tensors");
    });
    assert_eq!(imported_gene(&sandbox, 0), 3.0);
}

#[test]
fn an_altered_genome_and_its_descendants_do_not_pass_as_evolved() {
    let sandbox = exported("stones");
    edit(&sandbox, |export| export["generation"] = json!(5000));
    sandbox.output(IMPORT);
    assert_eq!(sandbox.json("inspect new.genome")["generation"], 0);
    sandbox.output("export new.genome again.json");
    sandbox.output("import again.json again.genome");
    assert!(sandbox.output("pit again.genome random --games 2").contains("imported weights"));
    assert!(sandbox.train("child", "--from new.genome --set network.hidden=8").contains("imported weights"));
}

#[test]
fn bad_files_name_the_place() {
    let sandbox = exported("board");
    for (pointer, value, place) in [
        ("/version", json!(2), "version: 2 is newer"),
        ("/game", json!("chess"), "game: unknown variant"),
        ("/board/size", json!(99), "board.size"),
        ("/network/hidden", json!(0), "network.hidden"),
        ("/network/hidden", json!(9), "genes: the shape is [1817]"),
        ("/genes/3", json!(1e300), "genes[3]"),
        ("/genes/3", json!(null), "genes, item 3"),
        ("/tensors/hidden_biases/2", json!(5000), "hidden_biases[2]"),
        ("/tensors/hidden_weights/1", json!([1]), "hidden_weights, item 1"),
        ("/tensors", json!({"bias": [1]}), "bias: this network has no such tensor"),
    ] {
        edit(&sandbox, |export| *export.pointer_mut(pointer).unwrap() = value);
        sandbox.refuses(IMPORT, &format!("edited.json: {place}"));
    }
    fs::write(sandbox.path("edited.json"), "{\n\"game\": ").unwrap();
    sandbox.refuses(IMPORT, "edited.json: line 2");
    sandbox.refuses("import all.json x.genome --format safetensors", "all.json: header");
    sandbox.refuses("import run/best.genome x.genome --format json", "not an export");
    sandbox.refuses("export run weights.txt", "--format");
    sandbox.refuses("export classic x.json", "no genome");
    sandbox.refuses("export run x.json --moves h8h8", "--moves, move 2");
}

#[test]
fn nothing_is_replaced_without_force() {
    let sandbox = exported("stones");
    fs::write(sandbox.path("mine.json"), "mine").unwrap();
    sandbox.refuses("export run mine.json", "--force");
    sandbox.refuses("import all.json mine.json", "--force");
    assert_eq!(sandbox.read("mine.json"), b"mine");
    sandbox.output("export run mine.json --force");
    assert_eq!(sandbox.read("mine.json"), sandbox.read("all.json"));
}
