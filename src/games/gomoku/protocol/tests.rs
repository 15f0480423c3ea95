//! The brain, as a manager sees it.

use super::{
    RULE_CODES,
    brain::{ABOUT, Brain, ManagerInfo},
    stones::Stones,
};
use crate::{
    core::{game::properties::seeded, search::Limit, spec::Source, text::MAX_LINE_LENGTH},
    games::gomoku::{
        rules::{Gomoku, Point},
        spec,
    },
};
use proptest::prelude::*;
use std::time::Duration;

/// The lines with which the classic player answers `input`.
fn replies_within(limit: Limit, input: &[u8]) -> Vec<String> {
    let mut output = Vec::new();
    let brain = Brain::new(spec(), Source::HandWritten("classic".into()), Some(limit)).unwrap();
    brain.serve(input, &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    output.lines().map(str::to_owned).collect()
}

fn first_word(reply: &str) -> &str {
    reply.split(' ').next().unwrap()
}

/// Checks the replies to commands, with each error and move cut to its kind.
#[track_caller]
fn check(commands: &str, kinds: &str) {
    let kind = |reply: &String| match Point::parse(reply) {
        Some(_) => "move".to_owned(),
        None => first_word(reply).to_owned(),
    };
    let replies: Vec<String> = replies_to(commands).iter().map(kind).collect();
    assert_eq!(replies.join(" "), kinds, "{commands:.200}");
}

/// The replies to commands that are separated by `|`.
fn replies_to(commands: &str) -> Vec<String> {
    replies_within(Limit::Depth(2), commands.replace('|', "\r\n").as_bytes())
}

#[test]
fn a_game_can_be_played_taken_back_and_restarted() {
    assert_eq!(
        replies_to("start 15|Begin|takeback 7,7|PLAY 3, 4|restart|BEGIN"),
        ["OK", "7,7", "OK", "3,4", "OK", "7,7"]
    );
    let commands = "RECTSTART 20,20|TURN 19,19|RECTSTART 20,15|END|ABOUT";
    check(commands, "OK move ERROR");
}

#[test]
fn a_bad_command_is_refused_and_changes_nothing() {
    let without_board = "BEGIN|RESTART|START|START 4|START 21|START x|HELLO";
    check(without_board, &("ERROR ".repeat(6) + "UNKNOWN"));
    let bad = "TURN 7,7|TURN 15,0|TURN -1,0|TURN 1|TAKEBACK 0,0|\
               BOARD|1,1,3|DONE|BOARD|1,1,1|1,1,2|DONE|BOARD|1,1|DONE";
    let commands = format!("START 15|BEGIN|{bad}|TAKEBACK 7,7");
    check(&commands, &format!("OK move {}OK", "ERROR ".repeat(8)));
    let too_long = "9".repeat(3 * MAX_LINE_LENGTH);
    check(&format!("START {too_long}|START 15"), "ERROR OK");
}

#[test]
fn an_unmet_info_waits_for_a_reply() {
    let memory = "INFO colour blue|INFO|START 15|INFO max_memory 5|BEGIN|BEGIN";
    check(memory, "OK ERROR move");
    let rule = "START 15|INFO rule 8|BEGIN|BEGIN|INFO rule 1|BEGIN";
    check(rule, "OK ERROR ERROR move");
    let time = "INFO rule 2|INFO rule 0|START 15|INFO timeout_turn soon|BEGIN";
    check(time, "OK ERROR");
}

#[test]
fn board_takes_any_counts_in_any_order() {
    let reply = |stones| replies_to(&format!("START 15|BOARD|{stones}|DONE")).remove(1);
    assert_eq!(reply("3,0,1|0,0,1|2,0,1|1,0,1"), "4,0");
    assert_eq!(reply("0,3,2|0,0,2|9,9,1|0,2,2|0,1,2"), "0,4");
    let after_five = "START 15|BOARD|0,0,2|1,0,2|2,0,2|3,0,2|4,0,2|DONE|TURN 9,9";
    check(after_five, "OK move move");
    let full: String = (0..25)
        .map(|cell| format!("{},{},{}|", cell % 5, cell / 5, 1 + cell % 2))
        .collect();
    check(&format!("START 5|BOARD|{full}DONE"), "OK ERROR");
}

#[test]
fn the_rule_decides_whether_six_win() {
    let board = "BOARD|0,0,1|0,11,2|1,0,1|0,12,2|2,0,1|0,13,2|4,0,1|9,9,2|5,0,1|0,14,2|DONE";
    let reply = |rule| replies_to(&format!("START 15|INFO rule {rule}|{board}")).remove(1);
    assert_eq!([0, 1, 4].map(reply), ["3,0", "0,10", "0,10"]);
}

#[test]
fn swap2_takes_the_better_colour() {
    let replies = replies_to(
        "START 15|SWAP2BOARD|DONE|\
         SWAP2BOARD|7,7|0,0|8,7|DONE|\
         SWAP2BOARD|0,0|7,7|14,0|8,7|0,14|DONE",
    );
    assert_eq!(replies[1].split(' ').filter_map(Point::parse).count(), 3);
    assert_eq!(replies[2], "SWAP");
    assert!(Point::parse(&replies[3]).is_some());
}

#[test]
fn the_budget_fits_the_turn_and_the_game() {
    let millis = Duration::from_millis;
    let mut clock = ManagerInfo::default();
    clock.apply("timeout_turn 100");
    clock.apply("timeout_match 0");
    clock.apply("time_left 0");
    assert!((millis(90)..millis(98)).contains(&clock.budget(None)));
    assert_eq!(clock.budget(Some(millis(20))), millis(20));

    clock.apply("timeout_match 1000");
    for _ in 0..200 {
        clock.spend(clock.budget(None));
    }
    assert_eq!(clock.budget(None), Duration::ZERO);
    clock.begin_game();
    assert!((millis(30)..millis(70)).contains(&clock.budget(None)));
}

/// One line of input: mostly a command, valid or nearly so, and sometimes random bytes.
fn command() -> impl Strategy<Value = Vec<u8>> {
    let text = prop_oneof![
        "(START|RECTSTART 5,) [4-7]|RESTART|BEGIN|BOARD|SWAP2BOARD|DONE|DONE|ABOUT",
        "(TURN|TAKEBACK|PLAY|) [0-5],[0-5](,[1-3])?",
        "INFO (rule|timeout_turn|timeout_match|time_left|max_memory) -?([0145]|[0-9]{1,40})",
    ];
    let noise = prop::collection::vec(any::<u8>(), 0..20);
    prop_oneof![9 => text.prop_map(String::into_bytes), 1 => noise]
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_input_breaks_the_protocol(commands in prop::collection::vec(command(), 0..60)) {
        let mut input = b"START 6\n".to_vec();
        input.extend(commands.join(&b'\n'));

        for reply in replies_within(Limit::Nodes(50), &input) {
            let word = first_word(&reply);
            let is_keyword = ["OK", "ERROR", "UNKNOWN", "SWAP"].contains(&word);
            let is_move = Point::parse(word).is_some();
            prop_assert!(is_keyword || is_move || reply == ABOUT, "{reply}");
            prop_assert!(!reply.contains(char::is_control), "{reply}");
        }
    }

    #[test]
    fn any_board_gets_a_legal_move(
        fields in prop::collection::vec(prop::sample::select(&[0, 0, 0, 0, 1, 1, 2][..]), 64),
        rule_index in 0..3usize,
    ) {
        let (rule, code) = RULE_CODES[rule_index];
        let mut lines = Vec::new();
        for (cell, &field) in fields.iter().enumerate() {
            if field > 0 {
                lines.push(format!("{},{},{field}", cell % 8, cell / 8));
            }
        }
        let input = format!("START 8\nINFO rule {code}\nBOARD\n{}\nDONE\n", lines.join("\n"));

        let replies = replies_within(Limit::Nodes(300), input.as_bytes());
        let cell = Point::parse(&replies[1]).unwrap().cell(8).unwrap();

        let empty = Gomoku::new(8, rule).unwrap();
        let position = Stones::read(8, &lines).unwrap().position(&empty).unwrap();
        prop_assert!(position.playable().any(|legal| legal == cell));
    }
}
