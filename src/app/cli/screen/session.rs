//! Runs `evoku screen` on the desktop or on screenshots.

use super::Args;
use crate::{
    Error, ErrorKind, Result,
    app::{
        cli::{board, interrupt, output, players::ResolvedPlayer, side::parse_side},
        screen::{BoardReader, Bot, BotEvent, BotOptions, Image, Region, X11},
    },
    core::{
        arena::Contestant,
        game::{Game, Notation, Outcome, Side, play_line},
        registry::Registry,
        search::Limit,
    },
    games::draughts::{
        rules::{Draughts, Move},
        spec::spec,
    },
};
use serde_json::json;

/// The arguments, read and checked.
struct Session<'a> {
    args: &'a Args,
    player: Contestant<Draughts>,
    start: Draughts,
    side: Option<Side>,
    region: Option<Region>,
}

fn side_name(side: Side) -> &'static str {
    Draughts::default().side_names()[side.index()]
}

pub(in crate::app::cli) fn run(args: Args, registry: &Registry) -> Result<()> {
    let session = Session::new(&args, registry)?;
    if args.image.is_empty() {
        session.play()
    } else {
        session.read_pictures()
    }
}

impl<'a> Session<'a> {
    fn new(args: &'a Args, registry: &Registry) -> Result<Self> {
        let resolved = ResolvedPlayer::find(registry, &args.player)?;
        let spec = spec();
        let limit = resolved.limit.unwrap_or(Limit::Level(args.level));
        let settings = spec.info().play_defaults.settings(Some(limit));
        let mut start = Draughts::default();
        let player = spec
            .contestant(&resolved.source, &start, settings, None)
            .map_err(|error| error.in_file(&resolved.name))?;

        if let Some(text) = &args.position {
            start = start
                .read_position(text)
                .map_err(|error| error.at("--position"))?;
        }
        let side = match &args.side {
            Some(text) => {
                let side = parse_side(text, start.side_names(), "draughts");
                Some(side.map_err(|error| error.at("--side"))?)
            }
            None => None,
        };
        let region = match &args.region {
            Some(text) => Some(text.parse().map_err(|error: Error| error.at("--region"))?),
            None => None,
        };
        Ok(Self {
            args,
            player,
            start,
            side,
            region,
        })
    }

    fn search(&self, position: &Draughts) -> Result<Move> {
        self.player.choose_once(position, &[], self.args.seed)
    }

    /// Prints a line, on stderr if stdout is kept for the JSON object.
    fn print_event(&self, line: String) -> Result<()> {
        if self.args.json {
            output::note(line);
            return Ok(());
        }
        output::result(line)
    }

    fn play(&self) -> Result<()> {
        interrupt::end_at_once();
        let &Args {
            settle,
            patience,
            dry_run,
            share_mouse,
            ends_only,
            ..
        } = self.args;
        let options = BotOptions {
            side: self.side,
            settle,
            patience,
            is_dry_run: dry_run,
            shares_mouse: share_mouse,
            skips_landings: ends_only,
        };
        let mut desktop = X11::open(self.args.window.as_deref(), self.region)?;
        let mut bot = Bot::attach(&mut desktop, self.start.clone(), options)?;
        let side = bot.side();
        let mut moves = Vec::new();
        let how_to_stop = if dry_run || share_mouse {
            "Ctrl-C stops it"
        } else {
            "move the mouse to stop it"
        };
        output::note(format_args!(
            "Found the board. Playing {}; {how_to_stop}.",
            side_name(side)
        ));
        let outcome = bot.play(
            &mut |position| self.search(position),
            &mut |seen| match seen {
                BotEvent::Advice(text) => self.print_event(format!("Play {text}")),
                BotEvent::Move(side, text) => {
                    self.print_event(format!("{} {text}", side_name(side)))?;
                    moves.push(text);
                    Ok(())
                }
            },
        )?;
        let result = if let Outcome::Win(winner) = outcome {
            format!("{} wins", side_name(winner))
        } else {
            "Draw".to_owned()
        };
        if self.args.json {
            output::result(json!({"side": side_name(side), "moves": moves, "result": result}))
        } else {
            output::result(result)
        }
    }

    /// Follows the game through the pictures, and answers the last.
    fn read_pictures(&self) -> Result<()> {
        let mut known = None;
        let mut position = self.start.clone();
        for path in &self.args.image {
            let mut image = Image::load(path)?;
            if let Some(region) = self.region {
                image = image.crop(region)?;
            }
            let read = self.read_picture(&image, &mut known, &mut position);
            read.map_err(|error| error.of_kind(ErrorKind::WrongFile).in_file(path))?;
        }
        let side = self
            .side
            .or(known.map(|reader| reader.bottom))
            .unwrap_or(Side::First);
        let is_due = position.outcome().is_none() && position.side_to_move() == side;
        let mv = if is_due {
            Some(position.write_move(self.search(&position)?))
        } else {
            None
        };

        if self.args.json {
            return output::result(json!({
                "side": side_name(side),
                "position": position.write_position(),
                "move": mv,
            }));
        }
        let advice = match mv {
            Some(mv) => format!("Play {mv}"),
            None if position.outcome().is_some() => "The game is over.".to_owned(),
            None => format!("{} is to move.", side_name(!side)),
        };
        let mut lines = board::draw(&position.diagram(), &|_| None);
        lines.push(position.write_position());
        lines.push(advice);
        output::result(lines.join("\n"))
    }

    /// Brings `position` up to date with one picture. The first picture also locates the board.
    fn read_picture(
        &self,
        image: &Image,
        known: &mut Option<BoardReader>,
        position: &mut Draughts,
    ) -> Result<()> {
        let reader = match known {
            Some(reader) => reader,
            None if self.args.position.is_some() => {
                known.insert(BoardReader::open(image, position)?)
            }
            None => known.insert(BoardReader::open(image, position).or_else(|_| {
                let guessed = BoardReader::guess(image, self.side)?;
                output::warn(
                    "this is not the opening position, \
                     so the pieces' looks are guessed; check the result",
                );
                Ok::<_, Error>(guessed)
            })?),
        };
        let snapshot = reader.snapshot(image);
        match reader.moves_since(&snapshot, position, 2) {
            Some(moves) => play_line(position, &moves),
            None => *position = reader.position(&snapshot, self.side.unwrap_or(reader.bottom))?,
        }
        reader.learn_kings(&snapshot, position);
        Ok(())
    }
}
