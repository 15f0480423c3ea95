//! The routes of `evoku play --web`.

use super::{
    host::{GameHost, SeatChoice},
    http::{Answer, Request, Response},
    server::Site,
};

use serde::{Deserialize, de::DeserializeOwned};

/// The site on which people play.
pub(crate) struct Playing(pub GameHost);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewGame {
    game: String,
    seats: [SeatChoice; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Move {
    r#move: String,
    /// If this is given, the move is refused when the game has changed since.
    revision: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pause {
    paused: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoFields {}

impl Site for Playing {
    fn page(&self) -> &'static str {
        include_str!("page/play.html")
    }

    fn answer(&self, request: &Request) -> Answer {
        let host = &self.0;
        match request.path.as_str() {
            "/api/game" => {
                request.require_method("GET")?;
                let revision = known_revision(&request.query)?;
                return Ok(Response::json(&host.state(revision)));
            }
            "/api/record" => {
                request.require_method("GET")?;
                return Ok(host.record());
            }
            "/api/hint" => {
                let NoFields {} = posted(request)?;
                return Ok(Response::json(&host.hint()?));
            }
            "/api/new" => {
                let NewGame { game, seats } = posted(request)?;
                host.start(&game, &seats)?;
            }
            "/api/move" => {
                let Move { r#move, revision } = posted(request)?;
                host.play(&r#move, revision)?;
            }
            "/api/undo" => {
                let NoFields {} = posted(request)?;
                host.undo()?;
            }
            "/api/pause" => {
                let Pause { paused } = posted(request)?;
                host.pause(paused)?;
            }
            _ => return Err(Response::not_found()),
        }

        // A request that changes the game is answered with its new state.
        Ok(Response::json(&host.state(None)))
    }
}

/// The revision that the page already has, from the query `after=REVISION`.
fn known_revision(query: &str) -> Answer<Option<u64>> {
    if query.is_empty() {
        return Ok(None);
    }
    match query.strip_prefix("after=").map(str::parse) {
        Some(Ok(revision)) => Ok(Some(revision)),
        _ => Err(Response::refusal(400, "the only query is after=REVISION")),
    }
}

/// The JSON body of a POST request.
fn posted<T: DeserializeOwned>(request: &Request) -> Answer<T> {
    request.require_method("POST")?;
    serde_json::from_slice(&request.body)
        .map_err(|cause| Response::refusal(400, format!("malformed JSON: {cause}")))
}
