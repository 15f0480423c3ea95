//! Runs `evoku screen` on the desktop or on screenshots.

use super::Args;
use crate::{
    Error, ErrorKind, Result,
    app::{
        cli::{board, interrupt, output, players::Named},
        screen::{Bot, Eyes, Image, Manners, Region, Seen, X11},
    },
    core::{
        arena::Contestant,
        game::{Game, Notation, Outcome, Side, play_line},
        registry::{BuiltIn, NoEngines},
        search::Limit,
    },
    games::draughts::rules::{Draughts, Move},
};
use serde_json::json;

struct Session<'a> {
    args: &'a Args,
    player: Contestant<Draughts>,
    start: Draughts,
    side: Option<Side>,
    region: Option<Region>,
}

fn name(side: Side) -> &'static str {
    Draughts::SIDE_NAMES[side.index()]
}

pub(in crate::app::cli) fn run(args: Args) -> Result<()> {
    let (named, usual) = (Named::find(&args.player)?, Draughts::default());
    let settings = Draughts::PLAY_DEFAULTS.settings(named.limit.or(Some(Limit::Level(args.level))));
    let start = args.position.as_deref().map(|text| {
        usual
            .read_position(text)
            .map_err(|error| error.at("--position"))
    });
    let region = args
        .region
        .as_deref()
        .map(|text| text.parse().map_err(|error: Error| error.at("--region")));
    let session = Session {
        player: named
            .source
            .contestant(&usual, settings, &NoEngines)
            .map_err(|error| error.in_file(&named.name))?,
        start: start.unwrap_or(Ok(usual))?,
        side: Side::BOTH.into_iter().find(|&side| {
            args.side
                .as_ref()
                .is_some_and(|text| name(side).eq_ignore_ascii_case(text))
        }),
        region: region.transpose()?,
        args: &args,
    };
    if args.image.is_empty() {
        session.play()
    } else {
        session.read_pictures()
    }
}

impl Session<'_> {
    fn search(&self, position: &Draughts) -> Result<Move> {
        self.player.choose_once(position, &[], self.args.seed)
    }

    fn say(&self, line: String) -> Result<()> {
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
        let manners = Manners {
            side: self.side,
            settle,
            patience,
            is_dry_run: dry_run,
            shares_mouse: share_mouse,
            skips_landings: ends_only,
        };
        let mut desktop = X11::open(self.args.window.as_deref(), self.region)?;
        let mut bot = Bot::sit_down(&mut desktop, self.start.clone(), manners)?;
        let (side, mut moves) = (bot.side(), Vec::new());
        let how_to_stop = if dry_run || share_mouse {
            "Ctrl-C stops it"
        } else {
            "move the mouse to stop it"
        };
        output::note(format_args!(
            "Found the board. Playing {}; {how_to_stop}.",
            name(side)
        ));
        let outcome = bot.play(
            &mut |position| self.search(position),
            &mut |seen| match seen {
                Seen::Advice(text) => self.say(format!("Play {text}")),
                Seen::Move(side, text) => self
                    .say(format!("{} {text}", name(side)))
                    .map(|()| moves.push(text)),
            },
        )?;
        let result = if let Outcome::Win(winner) = outcome {
            format!("{} wins", name(winner))
        } else {
            "Draw".to_owned()
        };
        match self.args.json {
            true => output::result(json!({"side": name(side), "moves": moves, "result": result})),
            false => output::result(result),
        }
    }

    /// Follows the game through the pictures, and answers the last.
    fn read_pictures(&self) -> Result<()> {
        let (mut known, mut position) = (None, self.start.clone());
        for path in &self.args.image {
            let image = Image::load(path)?;
            let image = self
                .region
                .map(|region| image.crop(region))
                .unwrap_or(Ok(image))?;
            let read = self.read_picture(&image, &mut known, &mut position);
            read.map_err(|error| error.of_kind(ErrorKind::WrongFile).in_file(path))?;
        }
        let side = self
            .side
            .or(known.map(|eyes| eyes.bottom))
            .unwrap_or(Side::First);
        let is_due = position.outcome().is_none() && position.side_to_move() == side;
        let mv = is_due
            .then(|| self.search(&position))
            .transpose()?
            .map(|mv| position.write_move(mv));
        if self.args.json {
            return output::result(
                json!({"side": name(side), "position": position.write_position(), "move": mv}),
            );
        }
        let advice = match mv {
            Some(mv) => format!("Play {mv}"),
            None if position.outcome().is_some() => "The game is over.".to_owned(),
            None => format!("{} is to move.", name(!side)),
        };
        output::result(
            [
                board::draw(&position.diagram(), &|_| None),
                vec![position.write_position(), advice],
            ]
            .concat()
            .join("\n"),
        )
    }

    fn read_picture(
        &self,
        image: &Image,
        known: &mut Option<Eyes>,
        position: &mut Draughts,
    ) -> Result<()> {
        let eyes = match known {
            Some(eyes) => eyes,
            None if self.args.position.is_some() => known.insert(Eyes::open(image, position)?),
            None => known.insert(Eyes::open(image, position).or_else(|_| {
                let guessed = Eyes::guess(image, self.side)?;
                output::warn("this is not the opening position, so the pieces' looks are guessed; check the result");
                Ok::<_, Error>(guessed)
            })?),
        };
        let glance = eyes.glance(image);
        match eyes.moves_since(&glance, position, 2) {
            Some(moves) => play_line(position, &moves),
            None => *position = eyes.position(&glance, self.side.unwrap_or(eyes.bottom))?,
        }
        eyes.learn_kings(&glance, position);
        Ok(())
    }
}
