//! The brain, as a manager sees it.

use super::{BrainOptions, RULE_CODES, brain::ABOUT, info::ManagerInfo, serve, stones::Stones};
use crate::{
    core::{
        game::properties::seeded,
        search::{Limit, Settings},
        spec::Source,
        text::MAX_LINE_LENGTH,
    },
    games::gomoku::rules::{Gomoku, Point},
};
use proptest::prelude::*;
use std::{io::Cursor, time::Duration};

/// Every line that the classic player writes in answer to `input`.
fn output_within(limit: Option<Limit>, input: &[u8]) -> Vec<String> {
    output_of(&Source::HandWritten("classic".into()), limit, input)
}

fn output_of(player: &Source, limit: Option<Limit>, input: &[u8]) -> Vec<String> {
    let input = Box::new(Cursor::new(input.to_vec()));
    let mut output = Vec::new();
    serve(player, BrainOptions::new(limit), input, &mut output).unwrap();
    let output = String::from_utf8(output).unwrap();
    output.lines().map(str::to_owned).collect()
}

/// The same without its messages.
fn replies_within(limit: Limit, input: &[u8]) -> Vec<String> {
    let mut lines = output_within(Some(limit), input);
    lines.retain(|line| !line.starts_with("MESSAGE "));
    lines
}

/// Plays the manager's side of a transcript, in which `>` begins its lines (separated by `|`) and
/// `<` the brain's. Each of those must come in turn, and only messages may come between them. A `*`
/// stands for any other word, and a line may go on after its pattern.
#[track_caller]
fn check_transcript(transcript: &str) {
    let lines_after = |mark| {
        let lines = transcript.lines().map(str::trim);
        lines.filter_map(move |line| line.strip_prefix(mark))
    };
    let input = Vec::from_iter(lines_after("> "))
        .join("|")
        .replace('|', "\r\n");
    let output = output_within(None, input.as_bytes());

    let mut patterns = lines_after("< ").peekable();
    for line in &output {
        let fits = |pattern: &&str| {
            let mut words = line.split_whitespace();
            let fits = |wanted| {
                words
                    .next()
                    .is_some_and(|word| wanted == word || (wanted == "*" && word != "MESSAGE"))
            };
            pattern.split(' ').all(fits)
        };
        let is_expected = patterns.next_if(fits).is_some() || line.starts_with("MESSAGE ");
        assert!(
            is_expected,
            "{line} for {:?} in {output:#?}",
            patterns.peek()
        );
    }
    assert_eq!(patterns.next(), None, "{output:#?}");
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
    check(
        "yxwhat|7,7|DONE|DONE|yxwhat|HELLO",
        "UNKNOWN UNKNOWN UNKNOWN UNKNOWN",
    );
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
fn gomocup_transcript() {
    check_transcript(
        "> ABOUT|INFO max_memory 50000000|INFO max_node 400|START 15
         < name=\"evoku\",
         < OK
         > INFO timeout_match 0|INFO time_left 2147483647|TURN 7,7
         < MESSAGE depth 2 ev * n * n/ms * tm * pv *
         < MESSAGE depth 3
         < *
         > RESTART|INFO thread_num 2|INFO pondering 1
         < OK
         > BOARD|5,5,1|0,0,2|6,5,1|0,2,2|7,5,1|4,5,2|8,5,1|0,4,2|DONE
         < MESSAGE depth * ev +M1 n * n/ms * tm * pv 9,5
         < 9,5
         > TURN 0,6
         < MESSAGE the game is over
         < *
         > RESTART|INFO thread_num 1|SWAP2BOARD|7,7|0,0|8,7|DONE
         < OK
         < SWAP
         > SWAP2BOARD|7,7,2|0,0,1|8,7,2|DONE
         < SWAP
         > TURN 0,14|TAKEBACK 0,14
         < *
         < OK
         > SWAP2BOARD|DONE
         < * * *
         > SWAP2BOARD|7,7|DONE|SWAP2BOARD|7,7|7,7|8,8|DONE
         < ERROR Swap2 has no turn
         < ERROR 7,7 is taken
         > INFO rule 2|BEGIN|END|ABOUT
         < ERROR INFO rule: rule 2 is not supported;",
    );
}

#[test]
fn yixin_transcript() {
    // The window sends the row first, so its 5,9 is j10.
    check_transcript(
        "> info show_detail 1|yxshowinfo|START 15 15
         < MESSAGE INFO MAX_THREAD_NUM *
         < MESSAGE INFO MAX_HASH_SIZE 20
         < OK
         > INFO max_node 400|INFO timeout_match 100000000|INFO time_left 100000000
         > INFO timeout_turn 2000000|INFO max_depth 225|INFO caution_factor 2|INFO hash_size 1024
         > INFO rule 2|yxquerydatabaseall|7,7|done|yxstop|yxhashclear
         > start 15 15|yxboard|7,7,1|0,0,2|7,8,1|0,2,2|8,9,1|0,4,2|9,9,1|0,6,2|done|yxshowforbid
         < OK
         < FORBID 0709.
         > INFO rule 0|yxshowforbid
         < FORBID .
         > yxboard|5,5,2|5,4,1|5,6,2|0,0,1|5,7,2|0,2,1|5,8,2|done|yxnbest 3
         < MESSAGE depth 2, * nodes, * ms
         < MESSAGE * j10
         < MESSAGE -M2
         < MESSAGE -M2
         < MESSAGE REALTIME LOSE *
         < MESSAGE REALTIME BEST 5,9
         < 5,9
         > yxblock|5,4|done|board|5,5,1|0,0,2|5,6,1|0,2,2|5,7,1|0,4,2|5,8,1|0,6,2|done
         < 5,9
         > yxblockundo|5,4|done|yxblock|5,9|done|takeback 5,9|yxnbest 1
         < OK
         < 5,4
         > yxnbest 2
         < ERROR the game is over;
         > yxblockreset|yxblockpathreset|yxsoosorvstep2|7,7|done|hello
         < UNKNOWN command yxsoosorvstep2
         < UNKNOWN command HELLO
         > yxswap2step1
         < MESSAGE SWAP2 MOVE1 * *
         < MESSAGE SWAP2 MOVE3 * *
         > yxboard|7,7,2|0,0,1|8,7,2|done|yxswap2step2|yxswap2step3
         < MESSAGE SWAP2 SWAP1 YES
         < ERROR this turn of Swap2 follows 5 stones;
         > yxboard|0,0,2|7,7,1|14,0,2|8,7,1|0,14,2|done|yxswap2step3|yxbalancetwo 0
         < MESSAGE SWAP2 SWAP2 NO
         < *
         < *",
    );
}

#[test]
fn a_stop_ends_the_searches_before_it_and_no_others() {
    let input = "START 15\nINFO timeout_turn 2000000\nTURN 7,7\nyxstop\n\
                 RESTART\nINFO max_depth 5\nTURN 7,7\n";
    let output = output_within(None, input.as_bytes());
    let [.., last_depth, last_move] = output.as_slice() else {
        panic!("{output:?}");
    };
    assert!(last_depth.starts_with("MESSAGE depth 5 "), "{output:?}");
    assert!(Point::parse(last_move).is_some());
}

#[test]
fn swap2_has_three_answers() {
    check_swap2_answers(&Source::champion());
    check_swap2_answers(&Source::HandWritten("classic".into()));
}

#[track_caller]
fn check_swap2_answers(player: &Source) {
    let answers = |boards: &[&str]| {
        let mut input = "START 15\n".to_owned();
        for stones in boards {
            input += &format!("SWAP2BOARD {stones} DONE ").replace(' ', "\n");
        }
        output_of(player, Some(Limit::Depth(2)), input.as_bytes()).split_off(1)
    };
    let count = |answer: &String| answer.split(' ').filter_map(Point::parse).count();
    let choices = answers(&["7,7 0,0 8,7", "0,0 7,7 14,14", "0,0 7,7 14,0 8,7 0,14"]);
    assert_eq!(choices[0], "SWAP");
    assert_eq!([count(&choices[1]), count(&choices[2])], [1, 1]);

    // Its own proposals differ, and some are so level that it would rather not choose.
    let proposals = answers(&[""; 4]);
    assert!(proposals.iter().all(|proposal| count(proposal) == 3));
    assert!(proposals.windows(2).all(|pair| pair[0] != pair[1]));
    let responses = answers(&Vec::from_iter(proposals.iter().map(String::as_str)));
    assert!(responses.iter().any(|it| count(it) == 2), "{responses:?}");
}

#[test]
fn the_managers_limits_choose_the_search() {
    let millis = Duration::from_millis;
    let mut info = ManagerInfo::new(BrainOptions::new(None), Settings::depth(2), 0);
    let mut settings_after = |lines: &str| {
        lines.split('|').for_each(|line| info.apply(line));
        info.settings(Duration::ZERO)
    };
    let endless = settings_after("timeout_match 2147483647");
    assert_eq!(endless, Settings::move_time(millis(1000)));
    let turn = Duration::from_micros(191_000);
    let per_move = settings_after("timeout_turn 200|timeout_match 0|time_left 0");
    assert_eq!(per_move, Settings::move_time(turn));
    assert_eq!(settings_after("timeout_match 900000"), per_move);
    let few_nodes = Settings::nodes(500).with_move_cap(turn);
    assert_eq!(settings_after("max_node 500"), few_nodes);
    assert_eq!(settings_after("max_node 1000000000"), per_move);

    let scarce = settings_after("time_left 1004|time_increment 20");
    assert_eq!(
        scarce,
        Settings::clock(millis(1000), millis(20)).with_move_cap(turn)
    );
    assert_eq!(settings_after("timeout_turn 0"), Settings::depth(2));

    let large = settings_after("thread_num 3|max_memory 367001600");
    assert_eq!((large.threads, large.memory), (3, 164 << 20));
    assert_eq!(settings_after("hash_size 99999999999999999999"), large);
    assert_eq!(settings_after("max_memory 0").memory, 1 << 30);
}

/// One line of input: mostly a command, valid or nearly so, and sometimes random bytes.
fn command() -> impl Strategy<Value = Vec<u8>> {
    let text = prop_oneof![
        "(START|RECTSTART 5,) [4-7]|RESTART|BEGIN|BOARD|SWAP2BOARD|DONE|DONE|ABOUT",
        "yx(board|block|blockundo|nbest [0-9]|stop|showinfo|showforbid|swap2step[1-3]|balancetwo)",
        "(TURN|TAKEBACK|PLAY|) [0-5],[0-5](,[1-3])?",
        "INFO (rule|timeout_turn|timeout_match|time_left|max_memory|show_detail) -?([0145]|[0-9]{1,40})",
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
            let is_keyword = ["OK", "ERROR", "UNKNOWN", "SWAP", "FORBID"].contains(&word);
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
