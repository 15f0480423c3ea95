//! Bad input exits 2, names the file, the place and the fix, and loses nothing.

use crate::scratch::{Scratch, TINY, names_in};
use std::fs::File;

/// Where a binary file keeps its format version: after eight bytes of magic.
const VERSION_OFFSET: usize = 8;
/// A place past the header, within the payload.
const PAYLOAD_OFFSET: usize = 40;

fn with_byte(bytes: &[u8], offset: usize, value: u8) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    changed[offset] = value;
    changed
}

#[test]
fn damaged_foreign_newer_and_misplaced_files() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {TINY} --generations 1 --out run"));
    for (source, name, command) in [
        ("best.genome", "x.genome", "pit x.genome classic"),
        ("checkpoint.bin", "x/checkpoint.bin", "resume x"),
    ] {
        let good = scratch.read(&format!("run/{source}"));
        let altered = with_byte(&good, PAYLOAD_OFFSET, !good[PAYLOAD_OFFSET]);
        let newer = with_byte(&good, VERSION_OFFSET, 99);

        for (bytes, words) in [
            (good[..PAYLOAD_OFFSET].to_vec(), ["byte 40", "truncated"]),
            (Vec::new(), ["byte 0", "truncated"]),
            (altered, ["checksum", "altered"]),
            (newer, ["version 99 is newer", "upgrade"]),
            (b"\x89PNG and more".to_vec(), ["byte 0", "not an evoku"]),
        ] {
            scratch.write(name, &bytes);
            scratch.fails(2, command, &[name, words[0], words[1], "fix:"]);
            scratch.fails(2, &format!("inspect {name}"), &[name, words[1]]);
            assert_eq!(scratch.read(name), bytes);
        }
    }
    scratch.fails(
        2,
        "resume run/best.genome",
        &["best.genome", "a genome, not a checkpoint"],
    );
    scratch.fails(
        2,
        "train run/best.genome",
        &["best.genome", "not a text file"],
    );
    File::create(scratch.path("huge.genome"))
        .unwrap()
        .set_len(300 << 20)
        .unwrap();
    scratch.fails(
        2,
        "inspect huge.genome",
        &["huge.genome", "limit of 256 MiB"],
    );
    scratch.fails(2, "pit run:9 classic", &["has not reached generation 9"]);
}

#[test]
fn bad_configs_and_flags_write_nothing() {
    let scratch = Scratch::new();
    scratch.write("my.toml", "seed = 1\n[mutation]\nrat = 0.5\n");
    for (arguments, words) in [
        ("train my.toml", &["my.toml: line 3", "mutation.rate"][..]),
        ("train missing.toml", &["missing.toml", "quick"]),
        ("train --set population.size=1000000", &["--set", "4096"]),
        ("train --set mutation.rate=nan", &["NaN"]),
        (
            "train --set network.hidden=4",
            &["--set, network.hidden", "8 or more"],
        ),
        (
            "train --set tournament.opponents=nobody",
            &["--set, tournament.opponents: nobody: there is no such player"],
        ),
        ("train dense --set board.size=9", &["cannot play size 9"]),
        ("train --seed -1", &["--seed", "not negative"]),
        ("train --seeds 5..1", &["1..5"]),
        ("train --time 90", &["90s"]),
        ("train --threads 0", &["--threads"]),
        ("resume nowhere", &["nowhere", "no run here"]),
        ("pit classic nobody", &["nobody", "no such player"]),
        ("pit classic@0 classic", &["from 1 to 32"]),
        ("pit classic classic --games 0", &["--games"]),
        ("pit classic classic --epsilon nan", &["from 0 to 1"]),
        (
            "pit classic classic --depth 2 --move-time 1s",
            &["cannot be used with"],
        ),
        ("pit classic classic --game chess", &["othello"]),
        (
            "pit champion classic --game othello --rule renju",
            &["no choice of rule"],
        ),
        ("analyze --moves h8h8", &["--moves, move 2", "taken"]),
    ] {
        scratch.fails(2, arguments, words);
    }
    assert_eq!(names_in(&scratch.path("")), ["my.toml"]);
}

#[test]
fn a_users_own_files_and_edits_are_not_overwritten() {
    let scratch = Scratch::new();
    scratch.write("mine/config.toml", "seed = 3 # mine");
    scratch.fails(2, "train mine/config.toml --out mine", &["would overwrite"]);
    scratch.run(&format!("train {TINY} --generations 1 --out run"));
    let edited = scratch
        .text("run/config.toml")
        .replace("seed = 1", "seed = 2");
    scratch.write("run/config.toml", &edited);
    scratch.fails(
        2,
        "resume run --generations 2",
        &["config.toml", "`seed = 2` was `seed = 1`", "--from"],
    );
    assert_eq!(scratch.text("run/config.toml"), edited);
}

#[test]
fn configs_from_windows_editors_read_like_clean_ones() {
    let scratch = Scratch::new();
    let text = "\u{feff}seed = 0\r\n\r\n[mutation]\r\nrate = 1\r\n";
    scratch.write("utf8.toml", text);
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("utf16.toml", utf16);

    let clean = scratch.run("train --dry-run --seed 0 --set mutation.rate=1.0");
    assert!(clean.contains("seed = 0\n"));
    assert_eq!(scratch.run("train utf8.toml --dry-run"), clean);
    assert_eq!(scratch.run("train utf16.toml --dry-run"), clean);
}
