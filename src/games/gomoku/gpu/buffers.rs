//! Lays a job's players and games out in words, as `buffers.wgsl` reads them.

use crate::{
    core::{
        config::Network,
        device::{Goal, GpuPlayer, Job, Played, Task},
        game::Side,
    },
    games::gomoku::{
        eval::{
            free_window::FreeWindowNetwork,
            gpu::{GpuWeights, Shader},
            lines::LineNetwork,
            stones::StoneNetwork,
        },
        rules::{Cell, Gomoku},
    },
};
use rayon::prelude::*;
use std::collections::BTreeSet;

// The places of words in a game's record, and how many come before its stones.
const STONE_COUNT: usize = 2;
const SCORE: usize = 4;
const RECORD_HEAD: usize = 5;
/// The words of a frame before its moves.
const FRAME_HEAD: usize = 6;

/// As many of a job's games as are on the GPU at once.
pub(super) struct JobPart<'a> {
    pub job: &'a Job<'a, Gomoku>,
    pub tasks: &'a [Task<'a, Gomoku>],
    record_words: usize,
    frame_words: usize,
    frames_per_game: usize,
    /// One for each shader that its players need. A shader's number is its place here.
    pub work: Vec<ShaderWork>,
    pub weights: Vec<u32>,
    pub records: Vec<u32>,
    pub table_words: usize,
}

/// What one shader has to do.
pub(super) struct ShaderWork {
    pub shader: Shader,
    /// Where its players begin in the weights.
    pub players: Vec<u32>,
    /// The games in which it moves first. One with a player that has no weights is in no list.
    pub games: Vec<u32>,
}

impl<'a> JobPart<'a> {
    /// The task with this index, and as many more as fit in buffers of so many words.
    pub(super) fn new(job: &'a Job<'a, Gomoku>, first: usize, words: usize) -> Self {
        let players = || job.players.iter().flatten();
        let deepest = players().map(|player| player.depth).max().unwrap_or(0);
        let widest = players().map(|player| beam_of(player, job.start)).max();
        let mut part = Self {
            job,
            tasks: &[],
            record_words: RECORD_HEAD + job.start.size().pow(2).div_ceil(2),
            frame_words: FRAME_HEAD + widest.unwrap_or(0),
            frames_per_game: usize::from(deepest) + 1,
            work: Vec::new(),
            weights: Vec::new(),
            records: Vec::new(),
            table_words: 0,
        };

        let most_tasks = words / part.record_words.max(part.frame_words_per_game());
        let most_players = words / GpuWeights::MOST_WORDS;
        let mut players = BTreeSet::new();
        for (count, task) in job.tasks[first..].iter().enumerate() {
            if count > 0 && (count == most_tasks || players.len() + 2 > most_players) {
                break;
            }
            players.extend(task.players);
            part.tasks = &job.tasks[first..=first + count];
        }

        let compile = |index: usize| {
            let player = job.players.get(index)?.as_ref()?;
            Some((index, player, weights_of(player, job.start)?))
        };
        let compiled: Vec<_> = players.into_par_iter().filter_map(compile).collect();
        let mut offsets = vec![None; job.players.len()];
        for (index, player, weights) in compiled {
            offsets[index] = Some(part.weights.len() as u32);
            part.add_player(player, &weights);
        }

        part.records = vec![0; part.tasks.len() * part.record_words];
        for (game, task) in part.tasks.iter().enumerate() {
            if let [Some(first), Some(second)] = task.players.map(|index| *offsets.get(index)?) {
                part.add_game(game, [first, second], task.opening);
            }
        }
        part
    }

    /// The words of the shaders' `Job`.
    pub(super) fn header(&self) -> [u32; 7] {
        let start = self.job.start;
        let exact_bit = |side| usize::from(start.rule().needs_exactly_five(side)) << side.index();
        let words = [
            0,
            start.size(),
            exact_bit(Side::First) | exact_bit(Side::Second),
            usize::from(self.job.goal == Goal::Judge),
            self.record_words,
            self.frame_words,
            self.frames_per_game,
        ];
        words.map(|word| word as u32)
    }

    pub(super) fn frame_words_per_game(&self) -> usize {
        self.frames_per_game * self.frame_words
    }

    fn add_player(&mut self, player: &GpuPlayer<'_>, weights: &GpuWeights) {
        let shader = weights.shader;
        let known = self.work.iter().position(|work| work.shader == shader);
        let number = known.unwrap_or(self.work.len());
        if known.is_none() {
            self.work.push(ShaderWork {
                shader,
                players: Vec::new(),
                games: Vec::new(),
            });
        }
        self.work[number].players.push(self.weights.len() as u32);

        let beam = beam_of(player, self.job.start);
        let head = [number, player.depth.into(), beam, self.table_words];
        self.weights.extend(head.map(|word| word as u32));
        self.weights.extend_from_slice(&weights.words);
        self.table_words += shader.table_words;
    }

    fn add_game(&mut self, game: usize, offsets: [u32; 2], opening: &[Cell]) {
        let record = &mut self.records[game * self.record_words..];
        record[..STONE_COUNT].copy_from_slice(&offsets);
        record[STONE_COUNT] = opening.len() as u32;
        for (number, cell) in opening.iter().enumerate() {
            record[RECORD_HEAD + number / 2] |= (cell.slot() as u32) << (16 * (number % 2));
        }
        // A player's first word is the number of its shader.
        let shader = self.weights[offsets[opening.len() % 2] as usize];
        self.work[shader as usize].games.push(game as u32);
    }

    /// Reads a finished game from the records that the GPU has handed back.
    pub(super) fn read_game(&self, records: &[u32], game: usize) -> Option<Played<Gomoku>> {
        let record = records.chunks(self.record_words).nth(game)?;
        let cell = |number: usize| {
            let slot = (record.get(RECORD_HEAD + number / 2)? >> (16 * (number % 2))) as u16;
            Cell::new((slot % 32) as u8, (slot / 32) as u8)
        };
        let numbers = self.tasks[game].opening.len()..record[STONE_COUNT] as usize;
        Some(Played {
            moves: numbers.map(cell).collect::<Option<_>>()?,
            score: record[SCORE] as i32,
        })
    }
}

/// A genome's weights, unless it must be left to the CPU.
fn weights_of(player: &GpuPlayer<'_>, start: &Gomoku) -> Option<GpuWeights> {
    let Network { hidden, tempo, .. } = *player.network;
    let genes = player.genes;
    let window = StoneNetwork::window(hidden, tempo);
    match player.network.kind.as_str() {
        "window" => Some(window.gpu_weights(genes)),
        "free-window" => Some(
            FreeWindowNetwork::new(window)
                .ok()?
                .gpu_weights(genes, start),
        ),
        "stones" => Some(StoneNetwork::stones(hidden, tempo).gpu_weights(genes)),
        "lines" => LineNetwork::new(hidden).ok()?.gpu_weights(genes),
        _ => None,
    }
}

/// The most moves that a player tries at a node.
fn beam_of(player: &GpuPlayer<'_>, start: &Gomoku) -> usize {
    let cells = start.size().pow(2);
    match player.beam {
        0 => cells,
        beam => beam.min(cells),
    }
}
