//! evoku as an engine over version 2 of the Go Text Protocol, as Quarry speaks it for Othello.
//!
//! The *controller* sends a command, which may begin with a number. The reply is `=` or, for a
//! failure, `?`, then that number and any text, and then a blank line.

use super::{
    COLOURS, SET_UP_BOARD,
    brain::{Brain, discs, read_seconds},
    read_move, split_word, write_move,
};
use crate::{
    Error, Result,
    core::{
        connection::{Connection, Input, Interrupt, SILENCE},
        engine::{Engine, Variations},
        error::printable,
        game::{Game, Notation, Outcome, Side},
        search::{Clock, Limit, Scale},
        text::TextLine,
    },
    games::othello::rules::{Move, Othello},
};
use std::{
    io::Write,
    time::{Duration, Instant},
};

pub(super) const COMMANDS: [&str; 22] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "list_games",
    "set_game",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "time_settings",
    "time_left",
    "final_score",
    "showboard",
    "lz-analyze",
    "gogui-interrupt",
    SET_UP_BOARD,
];
/// GoGui's way to stop a search: a comment, which it sends to engines that know `gogui-interrupt`.
const INTERRUPT: &str = "# interrupt";
/// How many moves `lz-analyze` scores unless it is told.
const USUAL_LINES: usize = 3;
/// A move in overtime leaves a twentieth of its time, and this much, for the pipes.
const MARGIN: Duration = Duration::from_millis(10);

/// Answers commands until `quit` or the end of the input. GTP has no place for what the search
/// thinks during a move, so as with other engines that goes to a second stream, `thinking`.
pub(crate) fn serve_gtp(
    engine: Engine<Othello>,
    limit: Option<Limit>,
    threads: usize,
    input: Input,
    output: &mut dyn Write,
    thinking: &mut dyn Write,
) -> Result<()> {
    let mut server = Server {
        brain: Brain::new(engine, limit, threads),
        connection: Connection::open(input, output, Box::new(interrupt_of))?,
        thinking,
        turns: Vec::new(),
        time_settings: None,
        time_left: [None; 2],
    };
    while let Some(line) = server.connection.receive() {
        let Some((id, command, arguments)) = split_command(&line.text) else {
            continue;
        };
        let reply = match command.as_str() {
            _ if line.is_cut => Err(failure("the line is too long")),
            "lz-analyze" => server.analyze(&id, &arguments).map(|()| None),
            _ => server.answer(&command, &arguments).map(Some),
        };
        server.connection.send(&match reply {
            Ok(Some(text)) => format!("={id} {text}\n"),
            Ok(None) => String::new(),
            Err(error) => format!("?{id} {}\n", error.first_line()),
        });
        if command == "quit" {
            break;
        }
    }
    server.connection.close()
}

fn interrupt_of(line: &TextLine) -> Interrupt {
    let is_quit = split_command(&line.text).is_some_and(|(_, command, _)| command == "quit");
    // `quit` needs its reply, so after a silence it only hurries the commands before it.
    if line.text == INTERRUPT || (is_quit && line.wait >= Some(SILENCE)) {
        Interrupt::Stop
    } else if is_quit {
        Interrupt::Quit
    } else {
        Interrupt::None
    }
}

/// A line's number, which may be empty, its command and its arguments, unless it is a comment.
fn split_command(line: &str) -> Option<(String, String, String)> {
    let code = line.split('#').next()?.replace('\t', " ");
    let code = code.replace(char::is_control, "").to_lowercase();
    let code = code.trim();
    let (id, rest) = match split_word(code) {
        (id, rest) if id.bytes().all(|byte| byte.is_ascii_digit()) => (id, rest),
        _ => (String::new(), code),
    };
    let (command, arguments) = split_word(rest);
    (!code.is_empty()).then(|| (id, command, arguments.to_owned()))
}

/// Controllers know the usual failures by their exact words.
fn failure(words: &str) -> Error {
    Error::argument(words)
}

fn syntax_error() -> Error {
    failure("syntax error")
}

fn read_colour(word: &str) -> Result<Side> {
    match word {
        "b" | "black" => Ok(Side::First),
        "w" | "white" => Ok(Side::Second),
        _ => Err(syntax_error()),
    }
}

/// One side's time. When its main time is gone it has overtime (byo-yomi), in which some number of
/// moves must be made in each period.
#[derive(Clone, Copy)]
struct TimeLeft {
    main: Duration,
    /// A move's share of a period.
    overtime: Duration,
}

struct Server<'a, 'b> {
    brain: Brain,
    connection: Connection<'a>,
    thinking: &'b mut dyn Write,
    /// The number of moves before each `play` or `genmove`, to which `undo` goes back. One of those
    /// is two moves if the controller left a pass out.
    turns: Vec<usize>,
    /// What each side begins with, if time is limited.
    time_settings: Option<TimeLeft>,
    time_left: [Option<TimeLeft>; 2],
}

impl Server<'_, '_> {
    /// The text of the reply to a command.
    fn answer(&mut self, command: &str, arguments: &str) -> Result<String> {
        let words: Vec<&str> = arguments.split_whitespace().collect();
        let is_known = |command| COMMANDS.contains(&command);
        match (command, words.as_slice()) {
            ("protocol_version", _) => Ok("2".to_owned()),
            ("name", _) => Ok("evoku".to_owned()),
            ("version", _) => Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ("known_command", &[name]) => Ok(is_known(name).to_string()),
            ("list_commands", _) => Ok(COMMANDS.join("\n")),
            ("list_games", _) => Ok("Othello".to_owned()),
            ("genmove", &[colour]) => self.generate(read_colour(colour)?),
            ("reg_genmove", &[colour]) => {
                let time_left = self.time_left;
                let mv = self.generate(read_colour(colour)?)?;
                self.time_left = time_left;
                self.undo().map(|()| mv)
            }
            ("final_score", _) => final_score(self.brain.position()),
            ("showboard", _) => Ok(show_board(self.brain.position())),
            _ if is_known(command) => self.obey(command, &words).map(|()| String::new()),
            _ => Err(failure("unknown command")),
        }
    }

    /// Carries out a command whose reply has no text.
    fn obey(&mut self, command: &str, words: &[&str]) -> Result<()> {
        match (command, words) {
            ("quit" | "gogui-interrupt", _) | ("set_game", ["othello" | "reversi"]) => Ok(()),
            ("set_game", [_, ..]) => Err(failure("unsupported game")),
            ("clear_board", _) | ("boardsize", ["8"]) => self.begin(Othello::default()),
            ("boardsize", [_]) => Err(failure("unacceptable size")),
            (SET_UP_BOARD, _) => self.begin(Othello::default().read_position(&words.join(" "))?),
            ("komi", [komi]) => {
                if komi.parse::<f64>().map_err(|_| syntax_error())? != 0.0 {
                    self.note("warning: evoku plays and scores without komi");
                }
                Ok(())
            }
            ("play", [colour, vertex]) => self.play(read_colour(colour)?, vertex),
            ("undo", _) => self.undo(),
            ("time_settings", [main, period, moves]) => {
                self.set_time(main, period, moves).ok_or_else(syntax_error)
            }
            ("time_left", [colour, time, moves]) => {
                let side = read_colour(colour)?;
                self.set_time_left(side, time, moves)
                    .ok_or_else(syntax_error)
            }
            _ => Err(syntax_error()),
        }
    }

    /// Nobody need read these lines, so a failure to write one is no error.
    fn note(&mut self, text: &str) {
        _ = writeln!(self.thinking, "{}", printable(text));
    }

    fn begin(&mut self, start: Othello) -> Result<()> {
        self.turns.clear();
        self.time_left = [self.time_settings; 2];
        self.brain.engine.new_game();
        self.brain.set_game(start, Vec::new())
    }

    /// Runs `act` with `side` to move, after the other side's pass if that was left out. If it
    /// fails, nothing has changed.
    fn take_turn(
        &mut self,
        side: Side,
        act: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let plies = self.brain.moves.len();
        let position = self.brain.position();
        if side != position.side_to_move() && position.outcome().is_none() {
            let waiting = COLOURS[(!side).index()];
            let out_of_turn = || failure(&format!("it is {waiting}'s turn"));
            let pass = position.implied_move("").ok_or_else(out_of_turn)?;
            self.brain.play(pass)?;
        }
        if let Err(error) = act(self) {
            self.brain.go_back_to(plies)?;
            return Err(error);
        }
        self.turns.push(plies);
        Ok(())
    }

    fn play(&mut self, side: Side, vertex: &str) -> Result<()> {
        let played = self.take_turn(side, &mut |server| {
            let position = server.brain.position();
            // A controller that was written for Go ends a game with two passes.
            if position.outcome().is_some() && vertex == "pass" {
                return Ok(());
            }
            server.brain.play(read_move(position, vertex)?)
        });
        played.map_err(|error| {
            self.note(&error.first_line());
            failure("illegal move")
        })
    }

    fn undo(&mut self) -> Result<()> {
        let plies = self.turns.pop().ok_or_else(|| failure("cannot undo"))?;
        self.brain.go_back_to(plies)
    }

    /// Chooses a move and plays it. In a finished game that is a pass.
    fn generate(&mut self, side: Side) -> Result<String> {
        let mut vertex = "pass".to_owned();
        self.take_turn(side, &mut |server| {
            if server.brain.position().outcome().is_none() {
                let mv = server.think(side)?;
                server.brain.play(mv)?;
                vertex = write_move(mv, "pass");
            }
            Ok(())
        })?;
        Ok(vertex)
    }

    fn think(&mut self, side: Side) -> Result<Move> {
        let began = Instant::now();
        let settings = match self.time_left[side.index()] {
            None => self.brain.settings(None, None),
            Some(TimeLeft { main, overtime }) if main.is_zero() => {
                let time = overtime.saturating_sub(overtime / 20 + MARGIN);
                self.brain.settings(None, Some(time))
            }
            Some(TimeLeft { main, overtime }) => {
                let clock = Clock {
                    remaining: main + overtime,
                    increment: overtime,
                };
                self.brain.settings(Some(clock), None)
            }
        };

        let engine = &mut self.brain.engine;
        let scale = engine.scale()?;
        engine.stopper = Some(self.connection.stopper());
        let mv = engine.go(&settings, |found| {
            _ = writeln!(self.thinking, "{}", thought(found, scale));
        })?;

        // Not every controller sends `time_left`.
        if let Some(left) = &mut self.time_left[side.index()] {
            left.main = left.main.saturating_sub(began.elapsed());
            left.overtime = self
                .time_settings
                .map_or(left.overtime, |at_first| at_first.overtime);
        }
        Ok(mv)
    }

    fn set_time(&mut self, main: &str, period: &str, moves: &str) -> Option<()> {
        let main = read_seconds(main)?;
        let period = read_seconds(period)?;
        let overtime = period.checked_div(moves.parse().ok()?);
        // A period with no moves in it means no limit. So, in practice, does no time at all.
        let is_limited = match overtime {
            None if !period.is_zero() => false,
            _ => !(main + period).is_zero(),
        };
        let overtime = overtime.unwrap_or_default();
        self.time_settings = is_limited.then_some(TimeLeft { main, overtime });
        self.time_left = [self.time_settings; 2];
        Some(())
    }

    /// With no `moves` the time is main time, and otherwise what is left of a period.
    fn set_time_left(&mut self, side: Side, time: &str, moves: &str) -> Option<()> {
        let time = read_seconds(time)?;
        let left = match time.checked_div(moves.parse().ok()?) {
            Some(overtime) => TimeLeft {
                main: Duration::ZERO,
                overtime,
            },
            None => TimeLeft {
                main: time,
                overtime: self
                    .time_settings
                    .map_or(Duration::ZERO, |at_first| at_first.overtime),
            },
        };
        // Some controllers send zero throughout a game that has no limit.
        let is_limited = self.time_settings.is_some() || !time.is_zero();
        self.time_left[side.index()] = is_limited.then_some(left);
        Some(())
    }

    /// Leela Zero's command, which GTP's analysis windows use. The reply grows by a line for each
    /// depth until the next command comes. Its last, blank line is left to the caller.
    fn analyze(&mut self, id: &str, arguments: &str) -> Result<()> {
        let mut words = arguments.split_whitespace().peekable();
        let side = words.peek().and_then(|word| read_colour(word).ok());
        let lines = match words.skip_while(|&word| word != "maxmoves").nth(1) {
            Some(count) => count.parse().map_err(|_| syntax_error())?,
            None => USUAL_LINES,
        };

        let side = side.unwrap_or(self.brain.position().side_to_move());
        self.take_turn(side, &mut |server| {
            let settings = server.brain.settings(None, Some(Duration::MAX));
            let engine = &mut server.brain.engine;
            if engine.position().outcome().is_some() {
                return Err(failure("the game is over"));
            }
            let scale = engine.scale()?;
            let connection = &mut server.connection;
            connection.send(&format!("={id}"));
            engine.stopper = Some(connection.until_next_line());
            let show = |found: &Variations<Move>| connection.send(&analysis(found, scale));
            engine.analyze(&settings, lines, show).map(drop)
        })?;
        self.undo()
    }
}

fn write_line(moves: &[Move]) -> String {
    let moves: Vec<String> = moves.iter().map(|&mv| write_move(mv, "pass")).collect();
    moves.join(" ")
}

/// The best line so far, for people.
fn thought(found: &Variations<Move>, scale: Scale) -> String {
    let Variations { depth, nodes, .. } = found;
    let best = &found.lines[0];
    let score = discs(scale.evaluate_line(best));
    let exact = if best.is_exact { " exact" } else { "" };
    let line = write_line(&best.moves);
    format!("depth {depth} score {score:+.2}{exact} nodes {nodes} pv {line}")
}

/// All the lines so far, as `lz-analyze` gives them. Its chance of winning is out of 10,000.
fn analysis(found: &Variations<Move>, scale: Scale) -> String {
    let Variations { depth, nodes, .. } = found;
    let mut entries = Vec::new();
    for (order, line) in found.lines.iter().enumerate() {
        let evaluation = scale.evaluate_line(line);
        let mut entry = format!("info move {} visits {nodes}", write_line(&line.moves[..1]));
        if let Some(chance) = evaluation.win_chance {
            entry += &format!(" winrate {:.0}", 10_000.0 * chance);
        }
        let lead = discs(evaluation);
        let moves = write_line(&line.moves);
        entries.push(format!(
            "{entry} scoreLead {lead:.2} depth {depth} order {order} pv {moves}"
        ));
    }
    entries.join(" ")
}

fn final_score(position: &Othello) -> Result<String> {
    match position.outcome() {
        Some(Outcome::Win(Side::First)) => Ok(format!("B+{}", position.margin())),
        Some(Outcome::Win(Side::Second)) => Ok(format!("W+{}", position.margin())),
        Some(Outcome::Draw) => Ok("0".to_owned()),
        None => Err(failure("cannot score")),
    }
}

fn show_board(position: &Othello) -> String {
    let mut text = match position.outcome() {
        Some(_) => "the game is over".to_owned(),
        None => format!("{} to move", COLOURS[position.side_to_move().index()]),
    };
    text += "\n  A B C D E F G H";
    for (square, symbol) in position.write_position().chars().take(64).enumerate() {
        if square % 8 == 0 {
            text += &format!("\n{}", square / 8 + 1);
        }
        text.extend([' ', symbol]);
    }
    text
}
