//! `evoku brain`: an engine for other programs, on the standard streams.

use super::{output::warn, training::memory};
use crate::{
    Error, Result,
    core::{
        engine::Engine,
        players::PlayerSpec,
        registry::Registry,
        search::{Limit, MAX_DEPTH, MAX_THREADS},
    },
    games::{
        gomoku::protocol::{BrainOptions, serve},
        othello::{
            self,
            protocol::{serve_gtp, serve_nboard},
            rules::Othello,
        },
    },
};
use clap::{ValueEnum, value_parser};
use std::{io, time::UNIX_EPOCH};

#[derive(clap::Args)]
#[command(
    after_help = "A manager or a window starts this, such as Piskvork, c-gomoku-cli, Yixin-Board \
                  or NBoard. To try it, type START 15, then BEGIN.\n\n\
                  Examples:\n  evoku brain RUN@100ms\n  \
                  evoku brain --game othello --protocol nboard --threads 4"
)]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION, champion or classic; add @100ms to think no
    /// longer
    #[arg(default_value = "champion")]
    player: String,
    /// gomoku or othello [default: the protocol's, or the genome's, or gomoku]
    #[arg(long)]
    game: Option<String>,
    /// What the other program speaks [default: gomocup for gomoku, gtp for othello]
    #[arg(long, ignore_case = true)]
    protocol: Option<Protocol>,
    /// Threads for each search, unless the other program sets them
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: u16,
    /// Use the plain search to this depth, whatever the clock
    #[arg(long, value_name = "D")]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u8>,
    /// What Swap2's openings are drawn from [default: the time of day, or 0 with a depth or nodes]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

/// The first of a game's protocols is its default.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Protocol {
    Gomocup,
    Yixin,
    Gtp,
    Nboard,
}

impl Protocol {
    fn game(self) -> &'static str {
        match self {
            Self::Gomocup | Self::Yixin => "gomoku",
            Self::Gtp | Self::Nboard => "othello",
        }
    }
}

/// Plays gomoku or Othello as another program's engine.
#[derive(clap::Parser)]
#[command(name = "pbrain-evoku", version)]
pub(super) struct Standalone {
    #[command(flatten)]
    pub args: Args,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    let player = registry.player(&args.player)?;
    let protocol = args.protocol(&player, registry)?;
    let limit = player.limit.or(args.depth.map(Limit::Depth));
    let threads = usize::from(args.threads);
    if threads > 1 && matches!(limit, Some(Limit::Depth(_))) {
        warn("--threads has no effect, because a depth selects the plain search");
    }
    if args.seed.is_some() && protocol.game() != "gomoku" {
        warn("--seed has no effect, because only gomoku has Swap2");
    }

    let input = Box::new(io::stdin());
    let output = &mut io::stdout();
    let in_file = |error: Error| error.in_file(&player.name);
    let othello_engine = || -> Result<_> {
        let start = Othello::default();
        let evaluator = othello::spec().evaluator(&player.source, &start);
        Ok(Engine::searching(evaluator.map_err(in_file)?, &start))
    };
    match protocol {
        Protocol::Gtp => {
            let thinking = &mut io::stderr();
            serve_gtp(othello_engine()?, limit, threads, input, output, thinking)
        }
        Protocol::Nboard => serve_nboard(othello_engine()?, limit, threads, input, output),
        Protocol::Gomocup | Protocol::Yixin => {
            // On a clock no game is reproducible anyway, and each process should open differently.
            let time = UNIX_EPOCH
                .elapsed()
                .ok()
                .filter(|_| limit.is_none_or(Limit::is_timed));
            let mut options = BrainOptions::new(limit);
            options.seed = args
                .seed
                .unwrap_or(time.unwrap_or_default().as_nanos() as u64);
            options.threads = threads;
            options.is_yixin = protocol == Protocol::Yixin;
            // A manager may allow more than there is. Half is left for the other engine.
            if let Some((bytes, _)) = memory::lowest_limit() {
                options.most_memory = usize::try_from(bytes / 2).unwrap_or(options.most_memory);
            }
            serve(&player.source, options, input, output).map_err(in_file)
        }
    }
}

impl Args {
    /// The protocol that was named, or else the usual one of the game or the genome.
    fn protocol(&self, player: &PlayerSpec, registry: &Registry) -> Result<Protocol> {
        let genomes_game = player
            .source
            .saved()
            .map(|genome| genome.setup.game.as_str());
        let game = self.game.as_deref().or(self.protocol.map(Protocol::game));
        let game = &registry.game(game.or(genomes_game))?.name;

        let mut protocols = Protocol::value_variants().iter().copied();
        let usual = protocols.find(|protocol| protocol.game() == game);
        match self.protocol.or(usual) {
            Some(protocol) if protocol.game() == game => Ok(protocol),
            Some(protocol) => {
                let problem = format!("this protocol is for {}, not {game}", protocol.game());
                Err(Error::argument(problem).fix("leave out --game or --protocol"))
            }
            None => Err(
                Error::argument(format!("evoku speaks no protocol for {game}"))
                    .fix("choose gomoku or othello"),
            ),
        }
    }
}
