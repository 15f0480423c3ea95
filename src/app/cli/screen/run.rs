//! Runs `evoku screen` on the desktop or on screenshots.

use super::Args;
use crate::{
    Error, ErrorKind, Result,
    app::{
        cli::{board, interrupt, options::parse_side, output},
        play::describe_outcome,
        screen::{BoardReader, Bot, Image, X11},
    },
    core::{
        engine::Engine,
        game::{Game, Notation, Side},
        registry::Registry,
        search::{Limit, Settings},
    },
    games::draughts::{rules::Draughts, spec},
};
use serde_json::json;

const GUESSED: &str =
    "this is not the opening position, so the pieces' looks are guessed; check the result";

pub(in crate::app::cli) fn run(args: Args, registry: &Registry) -> Result<()> {
    let player = registry.player(&args.player)?;
    let game = spec();
    let level = Some(Limit::Level(args.level));
    let settings = player.settings(game.info.play_defaults.settings(level));
    let opening = Draughts::default();
    let ready = game.player(&player.source, &opening, None);
    let ready = ready.map_err(|error| error.in_file(&player.name))?;

    let read_side = |text| parse_side(text, opening.side_names(), "draughts");
    let side = args.side.as_deref().map(read_side).transpose();
    let side = side.map_err(|error| error.at("--side"))?;
    let start = match &args.position {
        Some(text) => opening.read_position(text),
        None => Ok(opening),
    };
    let start = start.map_err(|error| error.at("--position"))?;

    let engine = ready.engine(&start)?.with_seed(args.seed);
    if args.image.is_empty() {
        play(&args, engine, &settings, side)
    } else {
        read_pictures(&args, engine, &settings, side)
    }
}

fn play(
    args: &Args,
    engine: Engine<Draughts>,
    settings: &Settings,
    side: Option<Side>,
) -> Result<()> {
    interrupt::end_at_once();
    let mut desktop = X11::open(args.window.as_deref(), args.region)?;
    let names = engine.position().side_names();
    let mut bot = Bot::attach(&mut desktop, engine, args.bot)?;
    bot.side = side.unwrap_or(bot.side);
    let side = names[bot.side.index()];
    let how_to_stop = if args.bot.dry_run || args.bot.share_mouse {
        "Ctrl-C stops it"
    } else {
        "move the mouse to stop it"
    };
    output::note(format!("Found the board. Playing {side}; {how_to_stop}."));

    if !args.json {
        let outcome = bot.play(settings, &output::result)?;
        return output::result(describe_outcome(outcome, names));
    }
    // Stdout is kept for the one object.
    let note = |line| {
        output::note(line);
        Ok(())
    };
    let result = describe_outcome(bot.play(settings, &note)?, names);
    output::result(json!({"side": side, "moves": bot.moves, "result": result}))
}

/// Follows the game through the pictures, and answers the last.
fn read_pictures(
    args: &Args,
    mut engine: Engine<Draughts>,
    settings: &Settings,
    given_side: Option<Side>,
) -> Result<()> {
    let mut known = None;
    let mut position = engine.position().clone();
    let mut side = Side::First;
    for path in &args.image {
        let mut image = Image::load(path)?;
        if let Some(region) = args.region {
            image = image.crop(region)?;
        }
        let in_file = |error: Error| error.of_kind(ErrorKind::WrongFile).in_file(path);
        // The first picture shows where the board is, and how its pieces look.
        let mut reader = match known.map_or_else(|| BoardReader::open(&image, &position), Ok) {
            Err(_) if args.position.is_none() => {
                let guessed = BoardReader::guess(&image, given_side).map_err(in_file)?;
                output::warn(GUESSED);
                guessed
            }
            opened => opened.map_err(in_file)?,
        };
        side = given_side.unwrap_or(reader.bottom);
        let followed = reader.follow(&image, &mut position, side);
        followed.map_err(in_file)?;
        known = Some(reader);
    }

    let mut mv = None;
    if position.outcome().is_none() && position.side_to_move() == side {
        engine.set_position(&position, &[])?;
        mv = Some(position.write_move(engine.go(settings, |_| {})?));
    }
    let names = position.side_names();
    let fen = position.write_position();
    if args.json {
        return output::result(json!({"side": names[side.index()], "position": fen, "move": mv}));
    }
    let advice = match mv {
        Some(mv) => format!("Play {mv}"),
        None if position.outcome().is_some() => "The game is over.".to_owned(),
        None => format!("{} is to move.", names[(!side).index()]),
    };
    let board = board::draw(&position.diagram(), &|_| None).join("\n");
    output::result(format_args!("{board}\n{fen}\n{advice}"))
}
