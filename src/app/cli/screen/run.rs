//! Runs `evoku screen` on the desktop or on screenshots.

use super::Args;
use crate::{
    Error, ErrorKind, Result,
    app::{
        cli::{board, interrupt, output, players::ResolvedPlayer, side::parse_side},
        play::describe_outcome,
        screen::{BoardReader, Bot, BotEvent, BotOptions, Image, Region, X11},
    },
    core::{
        arena::Contestant,
        game::{Game, Notation, Side},
        registry::Registry,
        search::Limit,
    },
    games::draughts::{rules::Draughts, spec::spec},
};
use serde_json::json;

/// The arguments, read and checked.
struct ScreenCommand {
    args: Args,
    player: Contestant<Draughts>,
    start: Draughts,
    side: Option<Side>,
    region: Option<Region>,
}

pub(in crate::app::cli) fn run(args: Args, registry: &Registry) -> Result<()> {
    let resolved = ResolvedPlayer::find(registry, &args.player)?;
    let spec = spec();
    let limit = resolved.limit.unwrap_or(Limit::Level(args.level));
    let settings = spec.info().play_defaults.settings(Some(limit));
    let opening = Draughts::default();
    let player = spec
        .contestant(&resolved.source, &opening, settings, None)
        .map_err(|error| error.in_file(&resolved.name))?;

    let read_side = |text: &str| parse_side(text, opening.side_names(), "draughts");
    let start = read_flag("--position", &args.position, |text| {
        opening.read_position(text)
    })?;
    let command = ScreenCommand {
        player,
        side: read_flag("--side", &args.side, read_side)?,
        region: read_flag("--region", &args.region, str::parse)?,
        start: start.unwrap_or(opening),
        args,
    };
    if command.args.image.is_empty() {
        command.play()
    } else {
        command.read_pictures()
    }
}

/// The value of a flag that may be missing. An error names the flag.
fn read_flag<T>(
    flag: &str,
    text: &Option<String>,
    read: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    let value = text.as_deref().map(read).transpose();
    value.map_err(|error| error.at(flag))
}

impl ScreenCommand {
    fn play(self) -> Result<()> {
        interrupt::end_at_once();
        let args = &self.args;
        let options = BotOptions {
            side: self.side,
            settle: args.settle,
            patience: args.patience,
            is_dry_run: args.dry_run,
            shares_mouse: args.share_mouse,
            skips_landings: args.ends_only,
        };
        let mut desktop = X11::open(args.window.as_deref(), self.region)?;
        let mut bot = Bot::attach(&mut desktop, self.start.clone(), options)?;
        let names = self.start.side_names();
        let side = names[bot.side().index()];
        let how_to_stop = if args.dry_run || args.share_mouse {
            "Ctrl-C stops it"
        } else {
            "move the mouse to stop it"
        };
        output::note(format!("Found the board. Playing {side}; {how_to_stop}."));

        let mut moves = Vec::new();
        let mut report = |event| {
            let line = match event {
                BotEvent::Advice(text) => format!("Play {text}"),
                BotEvent::Move(mover, text) => {
                    moves.push(text.clone());
                    format!("{} {text}", names[mover.index()])
                }
            };
            // With `--json`, stdout is kept for the one object.
            if args.json {
                output::note(line);
                return Ok(());
            }
            output::result(line)
        };
        let outcome = bot.play(
            &mut |position, _| self.player.choose_once(position, &[], args.seed),
            &mut report,
        )?;

        let result = describe_outcome(outcome, names);
        if args.json {
            return output::result(json!({"side": side, "moves": moves, "result": result}));
        }
        output::result(result)
    }

    /// Follows the game through the pictures, and answers the last.
    fn read_pictures(self) -> Result<()> {
        let mut known = None;
        let mut position = self.start.clone();
        let mut side = Side::First;
        for path in &self.args.image {
            let mut image = Image::load(path)?;
            if let Some(region) = self.region {
                image = image.crop(region)?;
            }
            let in_file = |error: Error| error.of_kind(ErrorKind::WrongFile).in_file(path);
            let reader = match &mut known {
                Some(reader) => reader,
                None => known.insert(self.find_board(&image).map_err(in_file)?),
            };
            side = self.side.unwrap_or(reader.bottom);
            reader
                .follow(&image, &mut position, side)
                .map_err(in_file)?;
        }

        let mut mv = None;
        if position.outcome().is_none() && position.side_to_move() == side {
            mv = Some(position.write_move(self.player.choose_once(
                &position,
                &[],
                self.args.seed,
            )?));
        }
        let names = position.side_names();
        let fen = position.write_position();
        if self.args.json {
            return output::result(
                json!({"side": names[side.index()], "position": fen, "move": mv}),
            );
        }
        let advice = match mv {
            Some(mv) => format!("Play {mv}"),
            None if position.outcome().is_some() => "The game is over.".to_owned(),
            None => format!("{} is to move.", names[(!side).index()]),
        };
        let board = board::draw(&position.diagram(), &|_| None).join("\n");
        output::result(format_args!("{board}\n{fen}\n{advice}"))
    }

    /// Finds the board in the first picture, and learns how its pieces look.
    fn find_board(&self, image: &Image) -> Result<BoardReader> {
        let opened = BoardReader::open(image, &self.start);
        if opened.is_ok() || self.args.position.is_some() {
            return opened;
        }
        let guessed = BoardReader::guess(image, self.side)?;
        output::warn(
            "this is not the opening position, so the pieces' looks are guessed; check the result",
        );
        Ok(guessed)
    }
}
