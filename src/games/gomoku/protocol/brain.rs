//! evoku as an engine: reads a manager's commands, and answers them with an [`Engine`].

use super::{
    info::{BrainOptions, ManagerInfo, parse_millis, without_margin},
    split_command,
    stones::{Owner, Stones},
    thinking::Thinking,
};
use crate::{
    Error, Result,
    core::{
        connection::{Connection, Input, Interrupt, Interrupts, SILENCE},
        engine::{Engine, Swap2},
        error::{excerpt, printable},
        game::Game,
        random::{Purpose, Stream, Streams},
        search::{Limit, Query, Settings, Variation, Variations, score},
        spec::{GameSpec, Source},
        store::Genome,
    },
    games::gomoku::{
        rules::{Cell, Gomoku, MAX_SIZE, MIN_SIZE, Point, Rule},
        spec,
    },
};
use std::{
    io::Write,
    time::{Duration, Instant},
};

pub(super) const ABOUT: &str = concat!(
    r#"name="evoku", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="the evoku authors""#
);
const WARM_UP_NODES: u64 = 200;

/// Answers commands until `END`, the end of the input, or a manager that no longer listens.
pub(crate) fn serve(
    source: &Source,
    options: BrainOptions,
    input: Input,
    output: &mut dyn Write,
) -> Result<()> {
    let spec = spec();
    let genome = source.usual_genome(&spec.info)?;
    let board = genome.as_ref().map(|genome| genome.setup.board.clone());
    let start = spec.start(&board.unwrap_or_default())?;
    let genes = genome.as_ref().map_or(0, |genome| genome.genes.len());
    let info = ManagerInfo::new(options, spec.info.play_defaults.settings(None), genes);
    let mut brain = Brain {
        engine: Engine::searching(spec.evaluator(source, &start)?, &start),
        connection: Connection::open(input, output, interrupts(&info))?,
        spec,
        source,
        genome,
        info,
        stones: None,
        blocked: Vec::new(),
        stream: Streams::new(options.seed, 0, Purpose::Balance).get(0),
        received: Instant::now(),
        is_skipping: false,
        has_ended: false,
    };
    brain.answer_all();
    brain.connection.close()
}

/// The engine side of the protocol, which calls an engine a "brain" and the program that runs the
/// games a "manager".
pub(super) struct Brain<'a> {
    spec: GameSpec<Gomoku>,
    source: &'a Source,
    genome: Option<Genome>,
    pub engine: Engine<Gomoku>,
    pub connection: Connection<'a>,
    pub info: ManagerInfo,
    /// `None` until `START`.
    pub stones: Option<Stones>,
    /// Where the manager does not want it to play.
    pub blocked: Vec<Point>,
    pub stream: Stream,
    /// When the present command was taken up.
    received: Instant,
    /// Whether cells and `DONE` are taken to belong to the command before, which was not obeyed.
    pub is_skipping: bool,
    has_ended: bool,
}

/// What a command is answered with. Some have no reply, and it is then empty.
pub(super) type Reply = Result<String>;

impl Brain<'_> {
    fn answer_all(&mut self) {
        while let Some((line, is_cut)) = self.next_line() {
            let (command, argument) = split_command(&line);
            let reply = match command.as_str() {
                "INFO" => Ok(self.take_info(argument)),
                _ if is_cut => Err(Error::argument("the line is too long")),
                _ => self.answer(&command, argument),
            };
            // A reply is one line, so the error's fix joins its message.
            let refusal = |error| format!("ERROR {error}").replace("\n  fix:", ";");
            let reply = reply.unwrap_or_else(refusal);
            if !reply.is_empty() && !self.has_ended {
                self.connection.send(&reply);
            }
        }
    }

    /// The manager's next line and whether it was cut, unless the manager has ended.
    fn next_line(&mut self) -> Option<(String, bool)> {
        if self.has_ended {
            return None;
        }
        let line = self.connection.receive();
        let line = line.filter(|line| split_command(&line.text).0 != "END");
        self.has_ended = line.is_none();
        self.received = Instant::now();
        line.map(|line| (line.text, line.is_cut))
    }

    /// The lines of a command that ends with `DONE`.
    pub(super) fn read_block(&mut self) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        while let Some((line, _)) = self.next_line() {
            if split_command(&line).0 == "DONE" {
                return Ok(lines);
            }
            lines.push(excerpt(&line));
            // One line more than there are cells is enough to be refused.
            lines.truncate(usize::from(MAX_SIZE).pow(2) + 1);
        }
        Err(Error::argument("DONE is missing"))
    }

    fn take_info(&mut self, text: &str) -> String {
        self.info.apply(text);
        if !self.info.ponders {
            self.engine.stop_pondering();
        }
        String::new()
    }

    fn answer(&mut self, command: &str, argument: &str) -> Reply {
        let was_skipping = std::mem::take(&mut self.is_skipping);
        match command {
            "ABOUT" => Ok(ABOUT.to_owned()),
            "START" | "RECTSTART" => self.start(argument),
            "RESTART" => self.start(&self.stones()?.size.to_string()),
            "TAKEBACK" => {
                self.stones = Some(self.stones()?.without(argument)?);
                Ok("OK".to_owned())
            }
            "PLAY" => {
                self.stones = Some(self.stones()?.with(argument, Owner::Own)?);
                Ok(argument.replace(char::is_whitespace, ""))
            }
            "BEGIN" => self.reply_to(self.stones()?, None),
            "TURN" => {
                let stones = self.stones_after(Owner::Own)?;
                self.reply_to(stones.with(argument, Owner::Opponent)?, None)
            }
            "BOARD" => {
                let stones = self.read_board()?;
                self.reply_to(stones, None)
            }
            "SWAP2BOARD" => self.swap2_board(),
            _ if command.starts_with("YX") => self.answer_yixin(command, argument),
            "DONE" if was_skipping => Ok(String::new()),
            _ if was_skipping && command.contains(',') => {
                self.is_skipping = true;
                Ok(String::new())
            }
            _ => Ok(format!("UNKNOWN command {}", printable(&excerpt(command)))),
        }
    }

    /// Reads the lines that follow `BOARD`.
    pub(super) fn read_board(&mut self) -> Result<Stones> {
        let lines = self.read_block()?;
        Stones::read(self.stones()?.size, &lines)
    }

    /// A copy of the stones, so that a command which fails changes nothing.
    pub(super) fn stones(&self) -> Result<Stones> {
        let missing = || Error::argument("there is no board yet").fix("send START first");
        self.stones.clone().ok_or_else(missing)
    }

    /// The stones, when `last` has just moved. Yixin-Board lets the brain change sides at any time.
    pub(super) fn stones_after(&self, last: Owner) -> Result<Stones> {
        let stones = self.stones()?;
        Ok(match self.info.options.is_yixin {
            true => stones.ending_with(last),
            false => stones,
        })
    }

    /// Begins a game on a board of `15`, `15,15` or `15 15`. If that fails, there is no board until
    /// the next `START`.
    fn start(&mut self, sides: &str) -> Reply {
        self.stones = None;
        let (width, height) = sides.split_once([',', ' ']).unwrap_or((sides, sides));
        let [width, height] = [width, height].map(|side| side.trim_matches([',', ' ']).parse());
        let (Ok::<u8, _>(size), Ok(height)) = (width, height) else {
            let error = Error::argument(format!("`{}` is not a board size", excerpt(sides)));
            return Err(error.fix(format!("choose a size from {MIN_SIZE} to {MAX_SIZE}")));
        };
        if size != height {
            return Err(Error::argument("only square boards are supported"));
        }
        let empty = self.empty_board(size, self.info.rule().unwrap_or_default())?;
        self.stones = Some(Stones::empty(size));

        // Yixin-Board sends `START` before every position, so there the clock and the table stay.
        if !self.info.options.is_yixin {
            self.info.begin_game();
            self.warm_up(&empty)?;
        }
        self.info.report()?;
        Ok("OK".to_owned())
    }

    /// A short search builds the tables while no clock runs. It needs a stone on the board, or there
    /// would be one candidate and nothing to search.
    fn warm_up(&mut self, empty: &Gomoku) -> Result<()> {
        self.follow_rule(empty)?;
        self.engine.new_game();
        let settings = self.settings();
        if !matches!(settings.limit, Limit::Depth(_)) {
            let limit = Limit::Nodes(WARM_UP_NODES);
            self.engine.set_position(empty, &[Cell::at(2, 2)])?;
            self.engine.go(&Settings { limit, ..settings }, |_| {})?;
            self.engine.new_game();
        }
        Ok(())
    }

    /// Makes a new engine when the rule has changed, as the player may have another genome for it.
    fn follow_rule(&mut self, empty: &Gomoku) -> Result<()> {
        if empty.rule() != self.engine.position().rule() {
            self.engine = Engine::searching(self.spec.evaluator(self.source, empty)?, empty);
        }
        Ok(())
    }

    /// An empty board, if the network can play on it.
    pub(super) fn empty_board(&self, size: u8, rule: Rule) -> Result<Gomoku> {
        let empty = Gomoku::new(size, rule)?;
        if let Some(genome) = &self.genome {
            self.spec.network_of(genome, &empty)?;
        }
        Ok(empty)
    }

    /// The search settings for the rest of this turn.
    pub(super) fn settings(&self) -> Settings {
        self.info.settings(self.received.elapsed())
    }

    /// Gets the engine ready to search these stones. Given their order, it can tell that they carry
    /// on its game, and keeps its table.
    pub(super) fn set_up(&mut self, stones: &Stones) -> Result<()> {
        self.info.report()?;
        let empty = self.empty_board(stones.size, self.info.rule()?)?;
        self.follow_rule(&empty)?;
        let (start, moves) = stones.game(&empty)?;
        // The order need not be a legal one, as when a manager plays on after five.
        if self.engine.set_position(&start, &moves).is_err() {
            self.engine.set_position(&stones.position(&empty)?, &[])?;
        }
        self.engine.stopper = Some(self.connection.stopper());
        Ok(())
    }

    /// Chooses a move, and keeps `stones` with that move as the new board. With `lines` it shows so
    /// many of the best moves.
    pub(super) fn reply_to(&mut self, mut stones: Stones, lines: Option<usize>) -> Reply {
        self.set_up(&stones)?;
        let position = self.engine.position().clone();
        let searched = self.search(&position, lines);
        self.info.spend(self.received.elapsed());

        // A manager that plays on after five, or when renju forbids every cell, waits for a move.
        let cell = match searched {
            Err(error) if lines.is_some() => return Err(error),
            Err(_) => {
                let is_empty = |cell: &Cell| position.stone(*cell).is_none();
                let mut cells = position.playable().chain(position.cells().filter(is_empty));
                let cell = cells.next();
                let cell = cell.ok_or_else(|| Error::argument("the board is full"))?;
                if position.outcome().is_some() {
                    self.connection.send("MESSAGE the game is over");
                }
                cell
            }
            Ok(cell) => cell,
        };
        stones.placed.push((cell, Owner::Own));
        self.stones = Some(stones);
        let point = Point::of(cell, position.size());
        self.connection.send(&point.to_string());

        if self.engine.play(cell).is_ok() && self.info.ponders {
            self.engine.ponder(&self.info.settings(Duration::ZERO));
        }
        Ok(String::new())
    }

    /// The best move that is not blocked. The manager sees each depth on the way.
    fn search(&mut self, position: &Gomoku, lines: Option<usize>) -> Result<Cell> {
        // A blocked move counts as known to lose, so that the search leaves it out.
        let mut query = Query::best(lines.unwrap_or(1));
        for cell in position.playable() {
            if self.blocked.contains(&Point::of(cell, position.size())) {
                let lost = Variation::new(-score::INFINITY, vec![cell]);
                query.known.push(lost);
            }
        }
        let allowed = |found: &Variations<Cell>| {
            let mut found = found.clone();
            found.lines.retain(|line| !query.is_known(line));
            found
        };

        let mut thinking = Thinking::new(self.engine.scale()?, position.size(), &self.info);
        let settings = self.settings();
        let mut show = |found: &Variations<Cell>| {
            let found = allowed(found);
            if !found.lines.is_empty() {
                self.connection.send(&thinking.messages(&found));
            }
        };
        if lines.is_none() && query.known.is_empty() {
            return self.engine.go(&settings, show);
        }
        let found = allowed(&self.engine.analyze_query(&settings, &query, &mut show)?);
        let best = found.lines.first().map(|line| line.moves[0]);
        best.ok_or_else(|| Error::argument("every move is blocked").fix("send yxblockreset"))
    }

    /// Answers `SWAP2BOARD`, whose lines are the stones placed so far.
    fn swap2_board(&mut self) -> Reply {
        let points = self.read_block()?;
        let size = self.stones()?.size;
        let placed = self.swap2(Stones::read_opening(size, &points)?)?;
        Ok(match placed.is_empty() {
            true => "SWAP".to_owned(),
            false => Vec::from_iter(placed.iter().map(Point::to_string)).join(" "),
        })
    }

    /// Takes its turn in Swap2 after these stones, of which the last is the opponent's. It returns
    /// the stones that it places, and keeps the board that they leave.
    pub(super) fn swap2(&mut self, stones: Stones) -> Result<Vec<Point>> {
        let count = stones.placed.len();
        if Swap2::at(count).is_none() || !stones.alternate() {
            let error = Error::argument(format!("Swap2 has no turn with these stones ({count})"));
            return Err(error.fix("send 0, 3 or 5, in the order in which they were placed"));
        }
        self.set_up(&stones)?;
        let cells = self.engine.swap2(&self.settings(), &mut self.stream)?;
        self.info.spend(self.received.elapsed());

        // Whatever it has done, the opponent's is the next move that it can hear of.
        let size = stones.size.into();
        self.stones = Some(stones.followed_by(&cells).ending_with(Owner::Own));
        Ok(Vec::from_iter(
            cells.iter().map(|&cell| Point::of(cell, size)),
        ))
    }
}

/// What the manager's lines do to a search in progress.
///
/// An `INFO` that arrives together with the request for a move is meant for the moves after it.
fn interrupts(info: &ManagerInfo) -> Interrupts {
    let follows_clock = info.follows_clock();
    let mut is_yixin = info.options.is_yixin;
    // When the last command that may have begun a search arrived, and whether anything came later.
    let mut arrived = Instant::now();
    let mut is_later = false;
    Box::new(move |line| {
        is_later |= line.wait.is_some();
        let (command, argument) = split_command(&line.text);
        let (key, value) = split_command(argument);
        is_yixin |= command == "YXSHOWINFO";
        let interrupt = match command.as_str() {
            "END" => Interrupt::Quit,
            "YXSTOP" => Interrupt::Stop,
            // Yixin-Board begins a new game without stopping the search of the old one.
            "START" if is_yixin && is_later && arrived.elapsed() >= SILENCE => Interrupt::Stop,
            "INFO" if follows_clock && is_later && key == "TIMEOUT_TURN" => parse_millis(value)
                .map_or(Interrupt::None, |time| {
                    Interrupt::StopAt(arrived + without_margin(time))
                }),
            _ => Interrupt::None,
        };
        if command != "INFO" && command != "YXHASHCLEAR" {
            arrived = Instant::now();
            is_later = false;
        }
        interrupt
    })
}
