//! The bodies of the targets in `fuzz/`. Each feeds bytes to a family of readers, panics if one of
//! them breaks a promise, and says whether any accepted the input. See `docs/architecture.md`.

use crate::{
    Result,
    app::{
        exchange::ExportFormat,
        life,
        match_state::{StateReader, read_pair, write_pair},
        play::{LiveGame, PEOPLE},
        web::{PlayPage, respond},
    },
    core::{
        arena::Tally,
        config::Config,
        engine::Engine,
        game::{
            Game, Notation,
            notation::{play_moves, write_moves},
        },
        position::Position,
        record::Record,
        record_files::RecordFile,
        registry::Registry,
        search::Limit,
        spec::{PlayerName, Source},
        store::{self, FORMAT_VERSION, FileKind, Genome, SeedList, Sweep, checkpoint},
        text::decode,
    },
    games::{
        gomoku::{
            protocol::{BrainOptions, moves_in_replies, serve},
            rules::{Gomoku, Rule},
        },
        othello::{
            self,
            eval::Classic,
            protocol::{serve_gtp, serve_nboard},
            rules::Othello,
        },
    },
};
use std::{
    path::{Component, Path},
    sync::LazyLock,
};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::built_in);

/// A small renju board, on which fouls come soon, and then every game's usual start.
static STARTS: LazyLock<Vec<Position>> = LazyLock::new(|| {
    let renju = Config::parse("board = { size = 5, rule = 'renju' }").expect("a config");
    let usual = REGISTRY
        .games()
        .map(|game| REGISTRY.usual_start(Some(&game.name)));
    let starts: Result<_> = [REGISTRY.start(&renju.setup())]
        .into_iter()
        .chain(usual)
        .collect();
    starts.expect("built-in games")
});

fn text(bytes: &[u8]) -> String {
    decode(bytes).unwrap_or_default()
}

/// The bytes as they are, and as the payload of a file of each version with a correct checksum.
fn as_files(kind: FileKind, bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let wrapped = (1..=FORMAT_VERSION).map(move |version| store::wrap(kind, version, bytes));
    wrapped.chain([bytes.to_vec()])
}

/// Genomes, checkpoints and exports.
pub fn stored(bytes: &[u8]) -> bool {
    let mut genomes = Vec::new();
    for file in as_files(FileKind::Genome, bytes) {
        genomes.extend(Genome::from_bytes(&file));
    }
    for file in as_files(FileKind::Checkpoint, bytes) {
        if let Ok(state) = checkpoint::from_bytes(&file) {
            let again = checkpoint::from_bytes(&checkpoint::to_bytes(&state));
            assert_eq!(again.as_ref(), Ok(&state));
            genomes.push(state.best());
        }
    }
    for format in [ExportFormat::Json, ExportFormat::Safetensors] {
        let imported = format.import(&REGISTRY, bytes);
        genomes.extend(imported.map(|imported| imported.genome));
    }
    for genome in &genomes {
        assert_eq!(Genome::from_bytes(&genome.to_bytes()).as_ref(), Ok(genome));
        let _ = REGISTRY.network_of(genome);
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
    let has_rows = store::metrics::parse(&text, 9).is_ok_and(|table| !table.rows.is_empty());
    config.is_ok() || has_limit || has_rows
}

/// `sweep.toml` and `seeds.toml`. No run of a sweep may lie outside its folder.
pub fn sweep(bytes: &[u8]) -> bool {
    let text = text(bytes);
    let sweep = Sweep::parse(&text);
    if let Ok(sweep) = &sweep {
        assert_eq!(Sweep::parse(&sweep.to_text()).as_ref(), Ok(sweep));
        let root = Path::new("study");
        for (run, _) in sweep.runs(root) {
            let parts: Vec<_> = run.path().components().collect();
            assert!(matches!(
                parts[..],
                [_, Component::Normal(_), Component::Normal(_)]
            ));
            assert!(run.path().starts_with(root));
        }
    }
    sweep.is_ok() || SeedList::parse(&text).is_ok()
}

/// Every game's positions, moves and openings: a position or an opening, then a line of moves.
pub fn notation(bytes: &[u8]) -> bool {
    let text = text(bytes);
    let (first_line, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let read = |start: &Position| -> Result<()> {
        let mut position = start.clone();
        if position.play_listed_line(first_line).is_err() {
            position = start.read_position(first_line)?;
        }
        let moves = play_moves(&mut position.clone(), rest)?;
        let written = write_moves(&position, &moves).join(" ");
        assert_eq!(play_moves(&mut position, &written), Ok(moves));
        Ok(())
    };
    STARTS.iter().filter(|start| read(start).is_ok()).count() > 0
}

/// The first games of a record in each format. What is read must be written and read again unchanged.
pub fn records(bytes: &[u8]) -> bool {
    let read = |extension: &str, bytes: &[u8], number: usize| -> Result<Record<Position>> {
        let path = Path::new("game").with_extension(extension);
        let file = RecordFile::from_bytes(&REGISTRY, &path, bytes, number)?;
        let usual = REGISTRY.usual_start(None)?.setup().clone();
        file.replay(&REGISTRY.start(&file.setup_over(&REGISTRY, usual)?)?)
    };

    let mut is_read = false;
    for extension in ["sgf", "psq", "pdn", "pgn", "ggf", "wtb", "txt"] {
        for record in (1..=3).flat_map(|number| read(extension, bytes, number)) {
            is_read = true;
            let usual = REGISTRY.start(record.start.setup()).expect("its own board");
            let extension = usual.usual_record_extension();
            if record.start.key() != usual.key() && !usual.can_record_setup(extension) {
                continue;
            }
            let written = record.write_file(extension);
            let again = read(extension, written.as_bytes(), 1).expect("our own record");
            assert_eq!(again.start.key(), record.start.key());
            assert_eq!(again.moves, record.moves);
            assert_eq!(again.dealt, record.dealt);
        }
    }
    is_read
}

/// Life patterns and sizes.
pub fn life(bytes: &[u8]) -> bool {
    let text = text(bytes);
    let run = |size| -> Result<bool> {
        let board = life::formats::read_pattern(&text)?.to_board(Some(size), None)?;
        Ok(life::World::new(board).step(1))
    };
    let is_size = text.parse::<life::Size>().is_ok();
    life::Size::new(70, 40).and_then(run).is_ok() || is_size
}

/// A manager's side of each protocol: Gomocup with Yixin-Board's extension, GTP and NBoard.
pub fn protocol(bytes: &[u8]) -> bool {
    let classic = Source::HandWritten("classic".into());
    let limit = Some(Limit::Depth(1));
    let engine = || Engine::new(Classic, &Othello::default());
    let input = || Box::new(std::io::Cursor::new(bytes.to_vec()));
    let [mut gomocup, mut gtp, mut nboard] = [const { Vec::new() }; 3];
    let results = [
        serve(&classic, BrainOptions::new(limit), input(), &mut gomocup),
        serve_gtp(engine(), limit, 1, input(), &mut gtp, &mut std::io::sink()),
        serve_nboard(engine(), limit, 1, input(), &mut nboard),
    ];
    assert_eq!(results, [Ok(()), Ok(()), Ok(())]);
    gomocup.starts_with(b"OK") || gtp.starts_with(b"=") || nboard.starts_with(b"set myname")
}

/// An engine's side of Gomocup or GTP. Each move is checked as a manager would check it.
pub fn replies(bytes: &[u8]) -> bool {
    let mut position = Gomoku::new(5, Rule::Renju).expect("a board");
    let mut has_moved = !othello::protocol::moves_in_replies(bytes).is_empty();
    for point in moves_in_replies(bytes) {
        assert_eq!(moves_in_replies(point.to_string().as_bytes()), [point]);
        has_moved |= point.cell(5).and_then(|cell| position.play(cell)).is_ok();
    }
    has_moved
}

/// A match's state: the bytes as a whole file, and each line as a pair of games.
pub fn match_state(bytes: &[u8]) -> bool {
    let mut pairs: Vec<_> = text(bytes).lines().filter_map(read_pair).collect();
    if let Ok((mut reader, _)) = StateReader::new(bytes) {
        pairs.extend(std::iter::from_fn(|| reader.next_pair().ok()?));
    }
    let mut tally = Tally::default();
    for pair in pairs {
        let again = read_pair(&write_pair(&pair)).expect("our own line");
        assert_eq!(again.games, pair.games);
        assert_eq!(again.times, pair.times);
        tally.add(&pair);
    }
    tally.games() > 0
}

/// Requests to the playing page, separated by form feeds.
pub fn web(bytes: &[u8]) -> bool {
    const FORM_FEED: u8 = 12;
    let start = STARTS.last().expect("a game");
    let game = LiveGame::new(start, None, PEOPLE, 1).expect("a game");
    let players = vec![REGISTRY.player("random").expect("a player")];
    let page = PlayPage::new(&REGISTRY, players, game).expect("a page");

    let mut is_answered = false;
    for mut request in bytes.split(|&byte| byte == FORM_FEED) {
        // A poll waits and the others search, which would leave no time to fuzz.
        let text = String::from_utf8_lossy(request);
        let slow = ["after", "/hint", "/search", "/standing", "/review"];
        if slow.iter().any(|word| text.contains(word)) {
            continue;
        }
        let response = respond(&|request| page.answer(request), &mut request);
        let status_class = response.get("HTTP/1.1 ".len());
        assert!(matches!(status_class, None | Some(b'1' | b'2' | b'4')));
        is_answered |= status_class == Some(&b'2');
    }
    is_answered
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    type Target = fn(&[u8]) -> bool;

    const TARGETS: [(&str, Target); 10] = [
        ("config", super::config),
        ("life", super::life),
        ("match_state", super::match_state),
        ("notation", super::notation),
        ("protocol", super::protocol),
        ("records", super::records),
        ("replies", super::replies),
        ("stored", super::stored),
        ("sweep", super::sweep),
        ("web", super::web),
    ];

    /// Findings are kept as `found-*`, and need only not panic.
    #[test]
    fn every_seed_is_accepted() {
        let seeds = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds");
        for (name, target) in TARGETS {
            for seed in fs::read_dir(seeds.join(name)).unwrap() {
                let seed = seed.unwrap();
                let is_finding = seed.file_name().to_string_lossy().starts_with("found-");
                let is_accepted = target(&fs::read(seed.path()).unwrap());
                assert!(is_accepted || is_finding, "{seed:?}");
            }
        }
    }
}
