//! The bodies of the targets in `fuzz/`. Each feeds bytes to a family of readers, panics if one of them
//! breaks a promise, and says whether any accepted the input. See `docs/architecture.md`.

use crate::{
    Result,
    app::{
        exchange, life,
        play::{self, Seat},
        web::{self, GameHost, Opponent, Playing},
    },
    core::{
        config::{Board, Config, GameKind, Setup},
        game::{
            Notation,
            notation::{play_moves, write_moves},
        },
        record::{Format, move_list},
        registry::{NoEngines, PlayerName, Source, with_game},
        search::Limit,
        store::{self, Checkpoint, FileKind, Genome},
        text::decode,
    },
    games::{
        draughts::pdn,
        gomoku::{
            protocol::Brain,
            records::{Transcript, psq, sgf},
            rules::{Gomoku, Rule},
        },
    },
};

fn text(bytes: &[u8]) -> String {
    decode(bytes).unwrap_or_default()
}

/// Genomes and checkpoints, also behind a correct checksum, and exports.
pub fn stored(bytes: &[u8]) -> bool {
    let mut genomes = Vec::new();
    genomes.extend(
        [bytes, &store::wrap(FileKind::Genome, bytes)]
            .into_iter()
            .flat_map(Genome::from_bytes),
    );
    for checkpoint in [bytes, &store::wrap(FileKind::Checkpoint, bytes)]
        .into_iter()
        .flat_map(Checkpoint::from_bytes)
    {
        assert_eq!(
            Checkpoint::from_bytes(&checkpoint.to_bytes()).as_ref(),
            Ok(&checkpoint)
        );
        genomes.push(checkpoint.best());
    }
    let formats = [exchange::Format::Json, exchange::Format::Safetensors];
    genomes.extend(
        formats
            .into_iter()
            .flat_map(|format| format.import(bytes))
            .map(|imported| imported.genome),
    );
    for genome in &genomes {
        assert_eq!(Genome::from_bytes(&genome.to_bytes()).as_ref(), Ok(genome));
        let _ = genome.layout();
    }
    !genomes.is_empty()
}

/// Configs, `--set`, players' names and `metrics.csv`.
pub fn config(bytes: &[u8]) -> bool {
    let text = text(bytes);
    let config = Config::parse(&text).or_else(|_| Config::parse("")?.with(&text));
    if let Ok(config) = &config {
        assert_eq!(Config::parse(&config.to_string()).as_ref(), Ok(config));
    }
    let has_limit = PlayerName::parse(&text).is_ok_and(|player| player.limit.is_some());
    config.is_ok() | has_limit | store::metrics::parse(&text, 9).is_ok_and(|rows| !rows.is_empty())
}

/// Every game's positions, moves and openings: a position or an opening, then a line of moves.
pub fn notation(bytes: &[u8]) -> bool {
    fn read<G: Notation>(start: &G, text: &str) -> Result<()> {
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        let mut position = start.clone();
        position = move_list::play(&mut position, first)
            .map(|_| position)
            .or_else(|_| start.read_position(first))?;
        let moves = play_moves(&mut position.clone(), rest)?;
        let written = write_moves(&position, &moves).join(" ");
        assert_eq!(play_moves(&mut position, &written), Ok(moves));
        Ok(())
    }
    let text = text(bytes);
    let renju = Setup {
        game: GameKind::Gomoku,
        board: Board {
            size: 7,
            rule: Rule::Renju,
        },
    };
    let setups = GameKind::ALL
        .map(|game| Setup {
            game,
            ..Setup::default()
        })
        .into_iter()
        .chain([renju]);
    setups
        .filter(|&setup| with_game!(setup, start => read(&start, &text)).is_ok())
        .count()
        > 0
}

/// PSQ, SGF and PDN.
pub fn records(bytes: &[u8]) -> bool {
    let text = text(bytes);
    let from_sgf = |text: &str| -> Vec<Transcript> {
        sgf::main_lines(text)
            .into_iter()
            .flatten()
            .flat_map(|line| sgf::read(&line))
            .collect()
    };
    let replay = |game: &Transcript| {
        game.replay(&Gomoku::new(
            game.size,
            game.rule.unwrap_or(Rule::Freestyle),
        )?)
    };
    let mut is_read = false;
    for record in from_sgf(&text)
        .iter()
        .chain(&psq::read(&text))
        .flat_map(replay)
    {
        let again = replay(&from_sgf(&Format::Sgf.write(&record))[0]);
        assert_eq!(
            again.map(|again| (again.start, again.moves)),
            Ok((record.start, record.moves))
        );
        is_read = true;
    }
    for game in pdn::read(&text).into_iter().flatten() {
        let again = pdn::read(&pdn::write(
            &game.start,
            &game.moves,
            game.names.each_ref().map(String::as_str),
            game.result,
        ));
        assert_eq!(again.map(|games| games[0].moves.clone()), Ok(game.moves));
        is_read = true;
    }
    is_read
}

/// RLE and plaintext patterns, and sizes.
pub fn life(bytes: &[u8]) -> bool {
    let text = text(bytes);
    let run = |size| -> Result<bool> {
        let board = life::formats::read_pattern(&text)?.to_board(Some(size), None)?;
        Ok(life::World::new(board).step(1))
    };
    life::Size::new(70, 40).and_then(run).is_ok() | text.parse::<life::Size>().is_ok()
}

/// A manager's side of the Gomocup protocol.
pub fn protocol(bytes: &[u8]) -> bool {
    let mut replies = Vec::new();
    let brain = Brain::new(Source::HandWritten("classic".into()), Some(Limit::Depth(1)));
    assert_eq!(
        brain.and_then(|brain| brain.serve(bytes, &mut replies)),
        Ok(())
    );
    replies.starts_with(b"OK")
}

/// Requests to the playing page, separated by form feeds.
pub fn web(bytes: &[u8]) -> bool {
    let setup = Setup {
        game: GameKind::TicTacToe,
        board: Board {
            size: 5,
            rule: Rule::Renju,
        },
    };
    let session = play::open(setup, [Seat::Person, Seat::Person], None, 1, &NoEngines)
        .expect("a built-in game");
    let offers = vec![Opponent {
        name: "random".into(),
        source: Source::Random,
    }];
    let site = Playing(GameHost::new(offers, setup, session, 1, &NoEngines));
    // A poll waits and a hint thinks, which would leave no time to fuzz.
    let is_slow = |request: &[u8]| {
        request
            .windows(5)
            .any(|word| word == b"after" || word == b"/hint")
    };
    let requests = bytes
        .split(|&byte| byte == 12)
        .filter(|request| !is_slow(request));
    let statuses: Vec<u16> = requests
        .map(|mut request| web::respond(&site, &mut request).status)
        .collect();
    assert!(
        statuses
            .iter()
            .all(|status| matches!(status, 200 | 400..500))
    );
    statuses.contains(&200)
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    /// Findings are kept as `found-*`, and need only not panic.
    #[test]
    fn every_seed_is_accepted() {
        let targets = [
            super::config,
            super::life,
            super::notation,
            super::protocol,
            super::records,
            super::stored,
            super::web,
        ];
        for (name, target) in [
            "config", "life", "notation", "protocol", "records", "stored", "web",
        ]
        .into_iter()
        .zip(targets)
        {
            for seed in fs::read_dir(
                Path::new(env!("CARGO_MANIFEST_DIR"))
                    .join("fuzz/seeds")
                    .join(name),
            )
            .unwrap()
            {
                let (seed, is_finding) = seed
                    .map(|seed| {
                        (
                            seed.path(),
                            seed.file_name().to_string_lossy().starts_with("found-"),
                        )
                    })
                    .unwrap();
                assert!(target(&fs::read(&seed).unwrap()) || is_finding, "{seed:?}");
            }
        }
    }
}
