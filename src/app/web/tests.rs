use super::*;
use crate::{
    app::play::{LiveGame, PEOPLE},
    core::registry::Registry,
};
use serde_json::{Value, json};
use std::time::Duration;

/// What follows the path in a request that the server admits.
const HEAD: &str = "HTTP/1.1\r\nHost: localhost:1\r\nContent-Type: application/json\r\n";

/// Two people at gomoku. No thread moves for a machine, so its turn lasts.
fn page() -> PlayPage {
    let registry = Registry::built_in();
    let start = registry.usual_start(None).unwrap();
    let game = LiveGame::new(&start, None, PEOPLE, 1).unwrap();
    let players = vec![registry.player("champion").unwrap()];
    PlayPage::new(&registry, players, game).unwrap()
}

fn post(path: &str, body: &str) -> String {
    format!(
        "POST /api/{path} {HEAD}Content-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

fn open(query: &str, file: &str) -> String {
    post(&format!("open?{query}"), file).replace("json", "octet-stream")
}

fn new_game(second: &str, level: u8) -> String {
    let seats =
        format!(r#"[{{"player":"human","level":1}},{{"player":"{second}","level":{level}}}]"#);
    post("new", &format!(r#"{{"game":"gomoku","seats":{seats}}}"#))
}

fn send(page: &PlayPage, request: &str) -> (u16, Value) {
    let response = respond(&|request| page.answer(request), &mut request.as_bytes());
    let response = String::from_utf8(response).unwrap();
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    (status, serde_json::from_str(body).unwrap_or_default())
}

#[test]
fn bad_requests_are_refused_and_the_game_goes_on() {
    let page = page();
    assert_eq!(send(&page, &post("move", r#"{"move":"h8"}"#)).0, 200);
    let move_with = |rest: &str| format!("POST /api/move {HEAD}{rest}");
    let endless = format!("Content-Length: {}\r\n\r\n", "9".repeat(18));
    let cookie = format!("Host: localhost\r\nCookie: {}", "a".repeat(40_000));
    let get = |rest: &str| format!("GET /api/game HTTP/1.1\r\n{rest}\r\n\r\n");
    for (status, request) in [
        (400, "\u{1}nonsense\r\n\r\n".to_owned()),
        (400, format!("GET /api/game {HEAD}")),
        (400, get("Accept: */*")),
        (400, get("Host: localhost\r\nHost: example.com")),
        (400, format!("GET /api/game?after=x {HEAD}\r\n")),
        (400, move_with("Content-Length: -1\r\n\r\n")),
        (400, move_with("Content-Length: 99\r\n\r\n{}")),
        (400, post("move", "{")),
        (400, post("move", r#"{"move":8}"#)),
        (400, post("move", &"[".repeat(4000))),
        (403, get("Host: example.com")),
        (403, get("Host: localhost.example.com:1")),
        (403, get("Host: localhost:1\r\nOrigin: http://localhost:2")),
        (403, get("Host: localhost:1\r\nOrigin: null")),
        (403, get("Host: localhost:1\r\nSec-Fetch-Site: cross-site")),
        (404, format!("GET /../Cargo.toml {HEAD}\r\n")),
        (405, format!("GET /api/undo {HEAD}\r\n")),
        (405, format!("DELETE / {HEAD}\r\n")),
        (409, post("move", r#"{"move":"h9","revision":0}"#)),
        (411, move_with("Transfer-Encoding: chunked\r\n\r\n")),
        (413, post("move", &" ".repeat(5000))),
        (413, move_with(&endless)),
        (
            415,
            post("undo", "{}").replace("application/json", "text/plain"),
        ),
        (422, post("move", r#"{"move":"h8"}"#)),
        (400, format!("GET /api/position?ply=-1 {HEAD}\r\n")),
        (422, format!("GET /api/position?ply=2 {HEAD}\r\n")),
        (409, post("restore", "{}")),
        (415, post("open?game=gomoku&format=txt&number=1", "h8")),
        (400, open("game=chess&format=txt&number=1", "h8")),
        (400, open("game=gomoku&format=txt", "h8")),
        (422, open("game=gomoku&format=exe&number=1", "h8")),
        (422, open("game=gomoku&format=txt&number=2", "h8")),
        (
            422,
            open("game=gomoku&format=sgf&number=1", "(;B[hh];W[hh])"),
        ),
        (422, new_game("champion", 6)),
        (422, new_game("engine:true", 1)),
        (422, new_game("checkpoints/gomoku-patterns.genome", 1)),
        (
            422,
            new_game("champion", 1).replace("\"level\":1", "\"level\":0"),
        ),
        (409, post("search", r#"{"ply":0,"revision":1,"lines":1}"#)),
        (409, post("move", r#"{"move":"a1","ply":0}"#)),
        (409, format!("GET /api/lines?id=7&after=0 {HEAD}\r\n")),
        (422, post("choose", r#"{"choice":"black"}"#)),
        (431, get(&cookie)),
    ] {
        let (found, body) = send(&page, &request);
        assert_eq!(found, status, "{request:.200}");
        assert!(body["error"].is_string(), "{request:.200}");
    }

    let (_, game) = send(&page, &post("move", r#"{"move":"h9","revision":1}"#));
    assert_eq!(game["moves"], json!(["h8", "h9"]));
}

#[test]
fn a_person_cannot_move_for_a_machine() {
    let page = page();
    for (status, request) in [
        (200, new_game("champion", 1)),
        (409, post("undo", "{}")),
        (200, post("move", r#"{"move":"h8"}"#)),
        (409, post("move", r#"{"move":"h9"}"#)),
        (409, post("hint", "{}")),
        (200, post("undo", "{}")),
        (200, post("move", r#"{"move":"h9"}"#)),
    ] {
        assert_eq!(send(&page, &request).0, status, "{request}");
    }
}

#[test]
fn a_new_game_that_nobody_has_played_in_keeps_the_one_before() {
    let page = page();
    send(&page, &post("move", r#"{"move":"h8"}"#));
    send(&page, &new_game("champion", 1));
    send(&page, &new_game("champion", 2));

    let (_, game) = send(&page, &post("restore", "{}"));
    assert_eq!(game["moves"], json!(["h8"]));
    assert_eq!(game["seats"][1]["player"], "human");
    assert!(game["previous"].is_null());
}

#[test]
fn a_record_keeps_its_names_and_result_and_seats_only_players_on_offer() {
    let page = page();
    let query = "game=othello&format=sgf&number=1";
    let file = "(;GM[4]SZ[15]PB[engine:true]PW[champion, level 2]RE[B+R];B[hh])";
    let (_, game) = send(&page, &open(query, file));

    assert_eq!(game["game"], "gomoku");
    assert_eq!(game["seats"][0]["player"], "human");
    assert_eq!(game["seats"][0]["label"], "engine:true");
    assert_eq!(game["seats"][1]["player"], "champion");
    assert_eq!(game["seats"][1]["level"], 2);
    assert_eq!(game["recorded_result"], "Black wins");
    assert_eq!(game["paused"], true);
}

#[test]
fn a_server_frees_its_port_when_it_is_dropped() {
    let first = WatchPage::serve(Some(0)).unwrap();
    let port = Some(first.server.address.port());
    assert!(WatchPage::serve(port).is_err());
    drop(first);
    assert!(WatchPage::serve(port).is_ok());
}

/// Posts a request that must succeed.
fn act(page: &PlayPage, path: &str, body: Value) -> Value {
    let (status, answer) = send(page, &post(path, &body.to_string()));
    assert_eq!(status, 200, "{answer}");
    answer
}

/// The next report of the search that gave this one.
fn poll(page: &PlayPage, report: &Value) -> (u16, Value) {
    let (id, updates) = (&report["id"], &report["updates"]);
    send(
        page,
        &format!("GET /api/lines?id={id}&after={updates} {HEAD}\r\n"),
    )
}

#[test]
fn analysis_ends_with_proven_lines_for_any_ply() {
    let page = page();
    send(&page, &open("game=tictactoe&format=txt&number=1", "b2 b1"));
    let revision = &act(&page, "analyze", json!({"on": true}))["revision"];
    for (ply, verdict) in [(2, "win in 5 plies"), (1, "draw")] {
        let subject = json!({"ply": ply, "revision": revision, "lines": 3});
        let mut report = act(&page, "search", subject.clone());
        while report["status"] != "done" {
            report = match report["status"].as_str() {
                Some("stopped") => act(&page, "search", subject.clone()),
                _ => poll(&page, &report).1,
            };
        }
        assert_eq!(report["lines"].as_array().unwrap().len(), 3);
        assert_eq!(report["lines"][2]["verdict"], verdict);
        assert_eq!(report["lines"][2]["proven"], true);
        assert_eq!(act(&page, "search", subject)["id"], report["id"]);
    }
}

#[test]
fn a_search_gives_way_to_the_next_and_ends_when_nobody_asks() {
    let page = page();
    act(&page, "move", json!({"move": "h8"}));
    act(&page, "move", json!({"move": "h9"}));
    act(&page, "analyze", json!({"on": true}));
    let search = |ply: u8, lines: u8| {
        let subject = json!({"ply": ply, "revision": 3, "lines": lines});
        send(&page, &post("search", &subject.to_string()))
    };
    assert_eq!([search(3, 1).0, search(1, 0).0, search(1, 9).0], [422; 3]);

    let ((_, first), (_, mut second)) = (search(1, 2), search(2, 2));
    assert_eq!(poll(&page, &first).0, 409);
    std::thread::sleep(live_analysis::TIME_UNWATCHED + Duration::from_millis(1));
    for _ in 0..200 {
        if second["status"] == "searching" {
            second = poll(&page, &second).1;
        }
    }
    assert_eq!(second["status"], "stopped");
}

#[test]
fn during_analysis_a_person_moves_for_both_sides_and_from_any_ply() {
    let page = page();
    send(&page, &new_game("champion", 1));
    act(&page, "analyze", json!({"on": true}));
    for mv in ["h8", "h9", "i8", "i9"] {
        act(&page, "move", json!({"move": mv}));
    }
    assert_eq!(
        act(&page, "undo", json!({}))["moves"],
        json!(["h8", "h9", "i8"])
    );

    let branch = act(&page, "move", json!({"move": "g7", "ply": 1}));
    assert_eq!(branch["moves"], json!(["h8", "g7"]));
    assert_eq!(
        act(&page, "restore", json!({}))["moves"],
        json!(["h8", "h9", "i8"])
    );
    act(&page, "analyze", json!({"on": false}));
    assert_eq!(send(&page, &post("move", r#"{"move":"a1"}"#)).0, 409);
}

#[test]
fn a_new_game_takes_a_clock_and_an_opening_rule_that_suit_it() {
    let page = page();
    let new = |game: &str, clock: Value, opening_rule: &str| {
        let seats = json!([{"player": "human", "level": 1}, {"player": "champion", "level": null}]);
        let body =
            json!({"game": game, "seats": seats, "clock": clock, "opening_rule": opening_rule});
        send(&page, &post("new", &body.to_string()))
    };
    assert_eq!(new("gomoku", json!("soon"), "free").0, 422);
    assert_eq!(new("gomoku", json!(null), "free").0, 422);
    assert_eq!(new("othello", json!("1h"), "swap2").0, 422);

    let (_, game) = new("gomoku", json!("1h+3s"), "swap2");
    assert_eq!(game["clock"]["left"], json!([3600.0, 3600.0]));
    assert_eq!(
        act(&page, "move", json!({"move": "h8"}))["clock"]["running"],
        0
    );
    assert!(act(&page, "pause", json!({"paused": true}))["clock"]["running"].is_null());
}
