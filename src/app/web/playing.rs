//! The routes of `evoku play --web`.

use super::{
    Table,
    http::{Answer, Request, Response},
    server::Site,
    table::Choice,
};
use crate::core::config::GameKind;
use serde::{Deserialize, de::DeserializeOwned};

pub(crate) struct Playing(pub Table);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewGame {
    game: GameKind,
    seats: [Choice; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Move {
    r#move: String,
    /// If given, the move is for the game as it stood then.
    revision: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pause {
    paused: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

impl Site for Playing {
    fn page(&self) -> &'static str {
        include_str!("page/play.html")
    }

    fn answer(&self, request: &Request) -> Answer {
        let table = &self.0;
        match request.path.as_str() {
            "/api/game" => return Ok(Response::json(&table.state(known_revision(request)?))),
            "/api/record" => return request.needs("GET").map(|()| table.record()),
            "/api/hint" => {
                return Ok(Response::json(
                    &posted(request).and_then(|Nothing {}| table.hint())?,
                ));
            }
            "/api/new" => {
                posted(request).and_then(|NewGame { game, seats }| table.start(game, &seats))?
            }
            "/api/move" => posted(request)
                .and_then(|Move { r#move, revision }| table.play(&r#move, revision))?,
            "/api/undo" => posted(request).and_then(|Nothing {}| table.undo())?,
            "/api/pause" => posted(request).and_then(|Pause { paused }| table.pause(paused))?,
            _ => return Err(Response::not_found()),
        }
        Ok(Response::json(&table.state(None)))
    }
}

fn known_revision(request: &Request) -> Answer<Option<u64>> {
    request.needs("GET")?;
    let revision = request
        .query
        .strip_prefix("after=")
        .and_then(|digits| digits.parse().ok());
    if revision.is_none() && !request.query.is_empty() {
        return Err(Response::refusal(400, "the only query is after=REVISION"));
    }
    Ok(revision)
}

fn posted<T: DeserializeOwned>(request: &Request) -> Answer<T> {
    request.needs("POST")?;
    serde_json::from_slice(&request.body)
        .map_err(|cause| Response::refusal(400, format!("malformed JSON: {cause}")))
}
