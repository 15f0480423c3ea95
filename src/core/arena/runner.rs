//! Plays batches of games. This is where the type of the game is hidden from its callers: one
//! dynamic call starts a batch, and everything inside it is compiled for the game.

use super::{
    compiled::{self, CompiledPlayers},
    conditions::Conditions,
    contestant::Contestant,
    opening::after,
    pair::{PairResult, check_interrupt},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Network,
        engine::Player,
        game::Game,
        parallel,
        random::Streams,
        search::{DynModel, Settings},
    },
};
use std::sync::{OnceLock, atomic::AtomicBool};

/// A player in a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Participant<'a> {
    /// A genome of the runner's network.
    Genes(&'a [f32]),
    /// One of the runner's fixed players.
    Fixed(usize),
}

/// Two of a batch's participants, and the opening that they play with both colours.
#[derive(Clone, Copy, Debug, bincode::Encode, bincode::Decode)]
pub(crate) struct Pairing {
    pub players: [usize; 2],
    pub opening: u64,
}

/// Pairs of games that can be played in any order.
pub(crate) struct Batch<'a> {
    pub participants: &'a [Participant<'a>],
    pub pairings: &'a [Pairing],
    pub conditions: &'a Conditions,
    /// Each opening has the stream of its number.
    pub streams: Streams,
    /// Once this is set, the batch is given up.
    pub interrupt: &'a AtomicBool,
}

/// Where a pair of games begins, and how much of what follows is left to chance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairOrigin {
    /// The keys of the position after the opening.
    pub key: u64,
    pub symmetric_key: u64,
    /// The share of the moves that are random.
    pub random_share: f64,
}

/// Plays the pairing with this index.
pub(crate) type PlayPairing<'a> = Box<dyn Fn(usize) -> Result<PairResult> + Sync + 'a>;

/// Plays batches of one game, from one starting position.
pub(crate) trait GameRunner: Send + Sync {
    /// Makes ready to play any of a batch's pairings in this process. A GPU plays its share of them
    /// all at once, here.
    fn prepare<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a>;

    /// Where a pairing begins, unless it names one who is not a fixed player. A contest needs this
    /// to recognise repeats.
    fn origin(
        &self,
        pairing: Pairing,
        conditions: &Conditions,
        streams: Streams,
    ) -> Option<PairOrigin>;

    /// The results in the order of the pairings. After a failure, no more are begun.
    fn play(&self, batch: &Batch<'_>) -> Result<Vec<PairResult>> {
        let play_pairing = self.prepare(batch);
        let failure = OnceLock::<Error>::new();
        let results = parallel::map(0..batch.pairings.len(), |index| match failure.get() {
            Some(error) => Err(error.clone()),
            None => play_pairing(index).inspect_err(|error| _ = failure.set(error.clone())),
        });
        results.into_iter().collect()
    }
}

/// Plays on this machine's threads.
pub(crate) struct LocalRunner<G: Game> {
    pub start: G,
    pub genomes: Option<Genomes<G>>,
    pub fixed_players: Vec<Contestant<G>>,
}

/// What genes stand for.
pub(crate) struct Genomes<G: Game> {
    pub compile: Box<CompileGenes<G>>,
    /// The room that one takes, once it is compiled.
    pub bytes: usize,
    /// Their network and their search, if they are a network's weights.
    pub network: Option<(Network, Settings)>,
}

type CompileGenes<G> = dyn Fn(&[f32]) -> Option<Contestant<G>> + Send + Sync;

impl<G: Game> Genomes<G> {
    /// The evaluators of a model, with this search.
    pub(crate) fn of_model(model: DynModel<G>, settings: Settings) -> Self {
        let bytes = model.evaluator_bytes;
        let compile = Box::new(move |genes: &[f32]| {
            let mut contestant = Contestant::of(Player::Search(model.evaluator(genes)), settings);
            contestant.explores = true;
            Some(contestant)
        });
        Self {
            compile,
            bytes,
            network: None,
        }
    }
}

impl<G: Game> LocalRunner<G> {
    pub(crate) fn new(start: G, fixed_players: Vec<Contestant<G>>) -> Self {
        Self {
            start,
            genomes: None,
            fixed_players,
        }
    }
}

impl<G: Game> GameRunner for LocalRunner<G> {
    fn prepare<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        keep_freed_memory();
        let genomes = self.genomes.as_ref();
        let compiled = CompiledPlayers::new(
            batch.participants.len(),
            batch.pairings.iter().flat_map(|pairing| pairing.players),
            compiled::capacity(genomes.map_or(0, |genomes| genomes.bytes)),
        );
        let conditions = batch.conditions;
        Box::new(move |index| {
            check_interrupt(batch.interrupt)?;
            let contestant = |player: usize| {
                let contestant = compiled.get(player, || match batch.participants[player] {
                    Participant::Genes(genes) => (genomes?.compile)(genes),
                    Participant::Fixed(index) => self.fixed_players.get(index).cloned(),
                });
                contestant.ok_or_else(no_player)
            };
            let Pairing { players, opening } = batch.pairings[index];
            let (a, b) = (contestant(players[0])?, contestant(players[1])?);
            let stream = &mut batch.streams.get(opening);
            let opening = conditions.opening(&self.start, opening, &contestant, stream)?;
            for player in players {
                compiled.release(player);
            }
            conditions.play_pair(&self.start, [&a, &b], &opening, stream, batch.interrupt)
        })
    }

    fn origin(
        &self,
        pairing: Pairing,
        conditions: &Conditions,
        streams: Streams,
    ) -> Option<PairOrigin> {
        let player = |index: usize| self.fixed_players.get(index).cloned().ok_or_else(no_player);
        let Pairing { players, opening } = pairing;
        let line = conditions.opening(&self.start, opening, &player, &mut streams.get(opening));
        let position = after(&self.start, &line.ok()?);
        let [a, b] = players.map(|index| self.fixed_players.get(index));
        let players_share = a?.random_share().midpoint(b?.random_share());
        Some(PairOrigin {
            key: position.key(),
            symmetric_key: position.symmetric_key(),
            random_share: conditions.epsilon.max(players_share),
        })
    }
}

/// Has the allocator keep the buffers that one pair of games frees for the next pair.
///
/// The GNU C library hands free memory back to the system once 128 KiB have gathered, and taking
/// it again page by page can cost a fifth of a short game's time. Freeing one large block raises
/// that limit to twice the block's size (see `M_MMAP_THRESHOLD` in `man mallopt`).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(2 << 20)));
}

fn no_player() -> Error {
    Error::new(ErrorKind::Player, "a pairing names no player")
}
