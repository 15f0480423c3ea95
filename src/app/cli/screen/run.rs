//! Runs `evoku screen` on the desktop or on screenshots.

use super::Args;
use crate::{
    Error, ErrorKind, Result,
    app::{
        cli::{board, interrupt, output, side::parse_side},
        play::describe_outcome,
        screen::{BoardReader, Bot, BotEvent, BotOptions, Image, Region, X11},
    },
    core::{
        engine::Engine,
        game::{Game, Notation, Side},
        registry::Registry,
        search::{Limit, Settings},
    },
    games::draughts::{rules::Draughts, spec::spec},
};
use serde_json::json;

/// The arguments, read and checked.
struct ScreenCommand {
    args: Args,
    /// It stands at the position that the board shows at first.
    engine: Engine<Draughts>,
    settings: Settings,
    side: Option<Side>,
    region: Option<Region>,
}

pub(in crate::app::cli) fn run(args: Args, registry: &Registry) -> Result<()> {
    let player = registry.player(&args.player)?;
    let game = spec();
    let level = Some(Limit::Level(args.level));
    let settings = player.settings(game.info().play_defaults.settings(level));
    let opening = Draughts::default();
    let ready = game.player(&player.source, &opening, settings, None);
    let ready = ready.map_err(|error| error.in_file(&player.name))?;

    let read_position = |text: &str| opening.read_position(text);
    let read_side = |text: &str| parse_side(text, opening.side_names(), "draughts");
    let start = read_flag("--position", &args.position, read_position)?;
    let engine = ready.engine(start.as_ref().unwrap_or(&opening))?;
    let command = ScreenCommand {
        engine: engine.with_seed(args.seed),
        settings,
        side: read_flag("--side", &args.side, read_side)?,
        region: read_flag("--region", &args.region, str::parse)?,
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
            settings: self.settings,
            side: self.side,
            settle: args.settle,
            patience: args.patience,
            is_dry_run: args.dry_run,
            shares_mouse: args.share_mouse,
            skips_landings: args.ends_only,
        };
        let mut desktop = X11::open(args.window.as_deref(), self.region)?;
        let names = self.engine.position().side_names();
        let mut bot = Bot::attach(&mut desktop, self.engine, options)?;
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
        let result = describe_outcome(bot.play(&mut report)?, names);
        if args.json {
            return output::result(json!({"side": side, "moves": moves, "result": result}));
        }
        output::result(result)
    }

    /// Follows the game through the pictures, and answers the last.
    fn read_pictures(mut self) -> Result<()> {
        let mut known = None;
        let mut position = self.engine.position().clone();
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
            self.engine.set_position(&position, &[])?;
            mv = Some(position.write_move(self.engine.go(&self.settings, |_| {})?));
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
        let opened = BoardReader::open(image, self.engine.position());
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
