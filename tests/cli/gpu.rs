//! Choosing where games are played. With the feature `gpu` these tests need an adapter, and a
//! software driver will do.

use crate::scratch::{Scratch, TINY};

#[test]
fn a_short_command_plays_on_the_cpu_unless_told_otherwise() {
    let scratch = Scratch::new();
    let trained = scratch.json(&format!("train {TINY} --set generations=1 --out run"));
    assert_eq!(trained["device"], "cpu");
    let resumed = scratch.json("resume run --generations 2 --device CPU");
    assert_eq!(resumed["device"], "cpu");
    let played = scratch.json("pit run run:1 --games 2 --device auto");
    assert_eq!(played["device"], "cpu");
}

#[cfg(not(feature = "gpu"))]
#[test]
fn a_build_without_the_feature_refuses_a_gpu() {
    let scratch = Scratch::new();
    scratch.train("run", "");
    for command in [
        "train --out new",
        "resume run --generations 9",
        "sweep --vary mutation.rate=0.5,1 --out new",
        "pit run run",
    ] {
        scratch.refuses(&format!("{command} --device gpu"), "--features gpu");
    }
    assert!(!scratch.path("new").exists());
}

#[cfg(feature = "gpu")]
mod with_an_adapter {
    use crate::scratch::{Scratch, TINY, assert_contains};

    /// A config's own method and network, with a few small games. Each of its stages lasts one
    /// generation, and there are two generations after the last begins.
    fn cut_down(scratch: &Scratch, config: &str, rule: &str) -> (String, usize) {
        let plan = scratch.json(&format!("train {config} --dry-run"));
        let stages = plan["config"]["sharing"]["free_after"].as_array().unwrap();
        let free_after = Vec::from_iter(1..=stages.len());
        let command = format!(
            "train {config} --set population.size=4 --set selection.parents=2 \
             --set selection.elites=1 --set tournament.rounds=1 --set challenge.games=2 \
             --set measure.games=0 --set board.size=7 --set board.rule={rule} \
             --set 'sharing.free_after={free_after:?}'"
        );
        (command, stages.len() + 2)
    }

    /// Trains on the CPU alone, and with a part of the run on the GPU.
    fn assert_same_on_both(config: &str, rule: &str, devices: [&str; 2]) {
        let scratch = Scratch::new();
        let (train, last) = cut_down(&scratch, config, rule);
        scratch.run(&format!(
            "{train} --set generations={last} --device cpu --out whole"
        ));

        let stop = if devices[0] == "gpu" { last - 1 } else { 1 };
        let commands = [
            format!("{train} --set generations={stop} --out parts"),
            format!("resume parts --generations {last}"),
        ];
        for (command, device) in commands.iter().zip(devices) {
            let summary = scratch.json(&format!("{command} --device {device}"));
            assert_eq!(summary["device"] == "cpu", device == "cpu", "{summary}");
        }
        scratch.assert_same_run("whole", "parts");
    }

    #[test]
    fn default_trains_to_the_same_bytes_on_a_gpu() {
        assert_same_on_both("default", "freestyle", ["gpu", "gpu"]);
        assert_same_on_both("default", "standard", ["gpu", "cpu"]);
        assert_same_on_both("default", "renju", ["cpu", "gpu"]);
    }

    #[test]
    fn wide_trains_to_the_same_bytes_on_a_gpu() {
        assert_same_on_both("wide", "freestyle", ["cpu", "gpu"]);
        assert_same_on_both("wide", "standard", ["gpu", "cpu"]);
        assert_same_on_both("wide", "renju", ["cpu", "gpu"]);
    }

    #[test]
    fn deep_trains_to_the_same_bytes_on_a_gpu() {
        assert_same_on_both("deep", "freestyle", ["gpu", "cpu"]);
        assert_same_on_both("deep", "standard", ["cpu", "gpu"]);
        assert_same_on_both("deep", "renju", ["gpu", "cpu"]);
    }

    #[test]
    fn a_sweep_on_a_gpu_leaves_its_fixed_opponents_to_the_cpu() {
        let scratch = Scratch::new();
        let sweep = format!(
            "sweep {TINY} --set generations=2 --set board.size=7 --set tournament.rounds=1 \
             --set 'tournament.opponents=[\"classic\"]' --seeds 1 \
             --case 'level: tournament.openings=self-balanced tournament.opening_plies=1' \
             --case 'random: tournament.openings=random'"
        );
        for device in ["cpu", "gpu"] {
            scratch.run(&format!("{sweep} --device {device} --out {device}"));
        }
        for run in ["level/seed-1", "random/seed-1"] {
            scratch.assert_same_run(&format!("cpu/{run}"), &format!("gpu/{run}"));
        }
    }

    #[test]
    fn a_match_between_two_networks_has_the_same_result_on_a_gpu() {
        let scratch = Scratch::new();
        scratch.write("openings.txt", "h8 h9 g7\nh8\nc3 d4 e5 b2\n");
        scratch.train("run", "--device cpu");
        let pit = "pit champion-2@1 run@2 --games 6 --openings openings.txt";
        let mut on_gpu = scratch.json(&format!("{pit} --device gpu"));
        assert_ne!(on_gpu["device"], "cpu");
        on_gpu["device"] = "cpu".into();
        assert_eq!(on_gpu, scratch.json(&format!("{pit} --device cpu")));
    }

    #[test]
    fn what_a_gpu_cannot_play_is_refused_before_anything_is_written() {
        let scratch = Scratch::new();
        for (command, reason) in [
            ("train --set game=othello --out new", "this game"),
            (
                "train --set network.kind=patterns --out new",
                "no patterns network",
            ),
            ("train --set tournament.epsilon=0.1 --out new", "epsilon"),
            ("train --set search.threats=true --out new", "threats"),
            ("train strong --out new", "learn"),
            ("tune champion-2 --out new", "cannot tune"),
            ("sweep --vary tournament.epsilon=0,0.1 --out new", "epsilon"),
            ("pit champion-2 champion-2 --nodes 500", "500 nodes"),
            ("pit champion-2 classic", "player 2 is no genome"),
            ("pit champion-2@10ms champion-2", "10ms"),
            ("pit champion-2 champion-2 --record new.sgf", "record"),
        ] {
            scratch.refuses(&format!("{command} --device gpu"), reason);
            assert!(!scratch.path("new").exists() && !scratch.path("new.sgf").exists());
        }

        scratch.train("run", "");
        let before = scratch.read("run/config.toml");
        let resume = "resume run --generations 9 --set tournament.epsilon=0.1 --device gpu";
        scratch.refuses(resume, "epsilon");
        assert_eq!(scratch.read("run/config.toml"), before);
    }

    #[test]
    fn a_gpu_is_refused_where_there_is_no_adapter() {
        let scratch = Scratch::new();
        // This build has no OpenGL backend, so wgpu finds nothing.
        let mut command = scratch.command("train --device gpu --out run");
        let output = command.env("WGPU_BACKEND", "gl").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_contains(
            &String::from_utf8_lossy(&output.stderr),
            "there is no GPU adapter",
        );
        assert!(!scratch.path("run").exists());
    }
}
