//! The page's routes that open a record file and download one.

use super::PlayPage;
use crate::{
    Result,
    app::{
        play::{LiveGame, PEOPLE, Seat, levels},
        web::{
            hosted_game::MovesFrom,
            http::{HttpResult, Request, Response},
        },
    },
    core::{position::Position, record_files::RecordFile},
};
use serde_json::Value;
use std::path::PathBuf;

impl PlayPage {
    /// Replaces the game with one from a record file, and adds a note on how that was read. A file
    /// that names no game is of the one in the query.
    pub(super) fn open_record(&self, request: &Request) -> HttpResult<Value> {
        let assumed = self.start_of(&request.parameter::<String>("game")?)?;
        let name = PathBuf::from(format!("record.{}", request.parameter::<String>("format")?));
        let number = request.parameter("number")?;
        let file = RecordFile::from_bytes(&self.registry, &name, &request.body, number)?;
        let setup = file.setup_over(&self.registry, assumed.setup().clone())?;
        let start = self.registry.start(&setup)?;
        let game = self.seat_record(&file, &start)?;

        let mut state = self.replace(game, MovesFrom::File)?;
        state["note"] = if file.names_game() {
            file.note(&start).into()
        } else {
            let title = start.title();
            format!("the file names no game, so {title} is assumed; the Game menu chooses another")
                .into()
        };
        Ok(state)
    }

    /// A record's game, with the players that it names. If it names none and is unfinished, the
    /// present players go on with it, on a new clock.
    fn seat_record(&self, file: &RecordFile, start: &Position) -> Result<LiveGame> {
        let mut record = file.replay(start)?;
        let is_nameless = record.names.iter().all(String::is_empty);
        let mut terms = self.plain_terms();
        let seats = if is_nameless && record.result.is_none() {
            terms.clock = self.games.read().shown.game.terms().clock;
            self.games.read().shown.game.seats.clone()
        } else {
            for name in record.names.iter_mut().filter(|name| name.is_empty()) {
                "unnamed".clone_into(name);
            }
            // The seat that the page would have recorded under a name, or else a person's.
            record.names.each_ref().map(|name| {
                self.players_of(start)
                    .flat_map(|player| {
                        levels().map(|level| Seat::Machine(player.clone(), Some(level)))
                    })
                    .find(|seat| seat.label() == *name)
                    .unwrap_or(Seat::Person)
            })
        };

        // A player may not fit the record's game or board. The game can still be looked at.
        let game_of = |seats| LiveGame::new(start, Some(record.clone()), seats, self.next_seed());
        game_of(seats)
            .or_else(|_| game_of(PEOPLE))?
            .with_terms(terms)
    }

    /// The game so far, as a file to save. Plain text has no room for the players' names or for
    /// another first position, so those take a format of the game's own.
    pub(super) fn download_record(&self, request: &Request) -> HttpResult {
        request.require_method("GET")?;
        let game = &self.games.read().shown.game;
        let info = game.position().info();
        let extension = match info.record_formats.first() {
            Some(format) if request.query == "names" || !game.began_as_usual() => format.extension,
            _ => game.position().usual_record_extension(),
        };
        let mut response = Response::new("text/plain", game.write_file(extension));
        response.file_name = Some(format!("{}.{extension}", info.name));
        Ok(response)
    }
}
