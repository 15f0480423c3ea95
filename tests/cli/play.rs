//! `evoku play` through a pipe, and the commands that describe the command line.

use crate::scratch::{Printed, Scratch, assert_contains, names_in};
use assert_cmd::Command;

/// Types these lines into a game, and expects it to end well.
fn play(scratch: &Scratch, options: &str, lines: &str) -> Printed {
    let mut command = Command::from_std(scratch.command(&format!("play --seed 1 {options}")));
    command.write_stdin(lines).unwrap().into()
}

#[test]
fn the_user_moves_first_in_every_game_and_the_end_of_input_ends_it() {
    let scratch = Scratch::new();
    for (game, mv, reply) in [
        ("gomoku", "H8", "White"),
        ("othello", "f5", "White"),
        ("draughts", "c3-d4", "Black"),
        ("tictactoe", "b2", "O"),
    ] {
        let Printed { stdout, stderr } = play(
            &scratch,
            &format!("--game {game}"),
            &format!("\u{feff}\r\n {mv}\r\n"),
        );
        assert_eq!(stdout.matches(" plays ").count(), 1, "{stdout}");
        assert_eq!(stderr.as_str(), "", "{stdout}");
        assert!(stdout.contains(&format!("{reply} plays ")), "{stdout}");
        assert!(!stdout.contains('\u{1b}'), "{stdout}");
    }

    let as_white = play(&scratch, "--side white", "");
    assert_contains(&as_white.stdout, "Black plays h8.");
    scratch.refuses(
        "play --game tictactoe --side black",
        "--side: `black` is no side",
    );
}

#[test]
fn a_bad_line_is_explained_and_asked_again() {
    let lines = format!(
        "a1\nz9\nudno\nundo\nload nowhere\n{}\nf5\n",
        "x".repeat(10_000)
    );
    let Printed { stdout, stderr } = play(&Scratch::new(), "--game othello", &lines);
    for reason in [
        "a1 turns no disc",
        "off the board",
        "did you mean undo?",
        "no move to take back",
        "nowhere.txt: cannot read",
    ] {
        assert!(stderr.contains(reason), "{stderr}");
    }
    assert_eq!(stderr.matches("not a square").count(), 1);
    assert_eq!(stdout.matches("White plays").count(), 1);
}

#[test]
fn a_game_is_won_taken_back_saved_and_loaded() {
    let scratch = Scratch::new();
    scratch.write("nearly.txt", "a1 a2 b1 b2");
    let lines = "hint\nc1\nsave won\nsave nearly.txt\nundo\nsave won\nquit\nhint\n";
    let Printed { stdout, stderr } = play(&scratch, "--game tictactoe --load nearly.txt", lines);
    assert!(stdout.contains("[X][X][X]"), "{stdout}");
    assert!(stdout.contains("X wins"), "{stdout}");
    assert!(stdout.contains(" O (O)"), "{stdout}");
    assert_eq!(stdout.matches("Hint: c1").count(), 1);
    assert!(stderr.contains("nearly.txt: this file exists already"));
    assert_eq!(scratch.text("won.txt"), "# game: tictactoe\na1 a2 b1 b2\n");

    scratch.write("problem.sgf", "(;SZ[9]AB[aa][bb]AW[cc]PL[W])");
    let Printed { stderr, .. } = play(
        &scratch,
        "--load problem.sgf --side white",
        "save copy.psq\nsave copy\n",
    );
    assert!(stderr.contains("cannot hold the position"));
    assert!(scratch.text("copy.sgf").contains("AB[bb][aa]AW[cc]PL[W]"));

    play(&scratch, "--game draughts", "c3-d4\nsave \"my game\"\n");
    let loaded = play(&scratch, "", "load my game.pdn\n");
    assert_contains(&loaded.stdout, "White 12, Black 12");
}

#[test]
fn swap2_is_played_from_either_seat() {
    let scratch = Scratch::new();
    let options = "classic --level 1 --opening-rule swap2";
    let lines = "h8\nBlack\nundo\nwhite\nundo\ntwo\na1\no15\nsave game\n";
    let Printed { stdout, stderr } = play(&scratch, &format!("{options} --side second"), lines);
    assert_contains(&stderr, "choose black or white or two");
    for news in [
        "Your opponent places ",
        "Human takes Black. You are Black.\nWhite plays ",
        "Human takes White. You are White.",
        "Human places two more stones.",
        "classic, level 1 takes ",
    ] {
        assert_contains(&stdout, news);
    }
    let record = scratch.text("game.sgf");
    assert_eq!(
        record.contains("PW[Human]"),
        stdout.contains("level 1 takes Black")
    );

    // Nobody would take White against these stones.
    let opened = play(&scratch, "--level 4 --opening-rule swap2", "h8\na1\nh9\n");
    assert_contains(&opened.stdout, "takes Black. You are White.");
    scratch.refuses("play --game othello --opening-rule swap2", "--opening-rule");
}

#[test]
fn a_game_on_a_clock_shows_it_and_is_lost_on_time() {
    let scratch = Scratch::new();
    let options = "--game tictactoe --clock 1h+1m --threads 2 --thinking";
    let Printed { stdout, stderr } = play(&scratch, options, "b2\nundo\nthinking\nb2\n");
    assert_eq!(stdout.matches("[you 60:00, opponent 60:00]").count(), 2);
    assert_eq!(stdout.matches("O plays").count(), 2);
    assert_contains(&stderr, " nodes ");
    assert!(!stderr.contains("warning"), "{stderr}");

    // No search is as quick as this.
    let lost = play(&scratch, "classic --clock 0.00001ms", "h8\nh9\nsave lost\n");
    assert_contains(&lost.stdout, "Black wins: White ran out of time.");
    assert_contains(&lost.stderr, "the game is over");
    assert_contains(&scratch.text("lost.sgf"), "RE[B+T]");

    scratch.refuses("play --clock 1m --hash 4000000000", "--hash: this is more");
    let idle = play(&scratch, "--game tictactoe --threads 2", "b2\n");
    assert_contains(&idle.stderr, "--threads has no effect");
    assert!(!idle.stderr.contains(" nodes "), "{}", idle.stderr);
}

#[test]
fn each_level_beats_the_one_below() {
    let scratch = Scratch::new();
    for pair in [
        "classic@1 champion@level1",
        "champion@level2 champion@level1",
        "champion@level3 champion@level2",
    ] {
        let result = scratch.json(&format!("pit {pair} --game draughts --games 200"));
        assert!(result["score"].as_f64() > Some(0.6), "{pair}");
    }
}

#[test]
fn every_command_has_completions_a_manual_page_and_an_example() {
    let scratch = Scratch::new();
    scratch.run("man --out pages");
    let pages = names_in(&scratch.path("pages"));
    let completions = scratch.run("completions bash");
    let commands: Vec<_> = pages
        .iter()
        .filter_map(|page| page.strip_prefix("evoku-")?.strip_suffix(".1"))
        .collect();
    assert!(commands.contains(&"train"));
    assert!(scratch.run("man").contains(".TH evoku 1"));

    for command in commands {
        assert_contains(&completions, &format!("evoku,{command})"));

        let help = scratch.run(&format!("{command} --help"));
        assert_contains(&help, &format!("  evoku {command}"));
    }
}
