//! The routes of `evoku play --web`.

use super::{
    host::GameHost,
    hosted_game::HostedGame,
    http::{Answer, Request, Response},
    judging::Judging,
    seating::SeatChoice,
    server::Site,
};
use serde::{Deserialize, de::DeserializeOwned};
use std::path::PathBuf;

/// The site on which people play.
pub(crate) struct Playing {
    pub host: GameHost,
    judging: Judging,
}

impl Playing {
    pub(crate) fn new(host: GameHost) -> Self {
        Self {
            host,
            judging: Judging::default(),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewGame {
    game: String,
    seats: [SeatChoice; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlayOn {
    ply: usize,
    seats: [SeatChoice; 2],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cells {
    path: Vec<usize>,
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

    fn takes_file(&self, path: &str) -> bool {
        path == "/api/open"
    }

    fn answer(&self, request: &Request) -> Answer {
        let host = &self.host;
        match request.path.as_str() {
            "/api/game" => {
                request.require_method("GET")?;
                let revision = known_revision(&request.query)?;
                return Ok(Response::json(&host.state(revision)));
            }
            "/api/position" => {
                request.require_method("GET")?;
                return Ok(Response::json(&host.position(request.parameter("ply")?)?));
            }
            "/api/standing" => {
                request.require_method("GET")?;
                let ply = request.parameter("ply")?;
                let revision = request.parameter("revision")?;
                return Ok(Response::json(&self.judging.standing(host, ply, revision)?));
            }
            "/api/review" => {
                let NoFields {} = posted(request)?;
                return Ok(Response::json(&self.judging.review(host)?));
            }
            "/api/review/progress" => {
                request.require_method("GET")?;
                return Ok(Response::json(&self.judging.progress()));
            }
            "/api/explain" => {
                let Cells { path } = posted(request)?;
                return Ok(Response::json(&host.explain(&path)?));
            }
            "/api/record" => {
                request.require_method("GET")?;
                return Ok(host.record(request.query == "names"));
            }
            "/api/hint" => {
                let NoFields {} = posted(request)?;
                return Ok(Response::json(&host.hint()?));
            }
            "/api/new" => {
                let NewGame { game, seats } = posted(request)?;
                host.start(&game, &seats)?;
            }
            "/api/open" => {
                request.require_method("POST")?;
                let game: String = request.parameter("game")?;
                let format: String = request.parameter("format")?;
                let name = PathBuf::from(format!("record.{format}"));
                let note = host.open(&game, &name, &request.body, request.parameter("number")?)?;
                let mut state = host.state(None);
                state["note"] = note.into();
                return Ok(Response::json(&state));
            }
            "/api/continue" => {
                let PlayOn { ply, seats } = posted(request)?;
                host.play_on(ply, &seats)?;
            }
            "/api/restore" => {
                let NoFields {} = posted(request)?;
                host.change(HostedGame::restore)?;
            }
            "/api/move" => {
                let Move { r#move, revision } = posted(request)?;
                host.play(&r#move, revision)?;
            }
            "/api/undo" => {
                let NoFields {} = posted(request)?;
                host.change(HostedGame::take_back)?;
            }
            "/api/pause" => {
                let Pause { paused } = posted(request)?;
                host.change(|game| {
                    game.is_paused = paused;
                    Ok(())
                })?;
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
