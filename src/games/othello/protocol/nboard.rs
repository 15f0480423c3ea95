//! evoku as an engine over version 2 of the NBoard protocol.
//!
//! The window tells the engine of every move, its own included, and asks for a move with `go` or
//! for scores with `hint`. Before each request it sends `ping`, which ends any search. It ignores
//! whatever comes before the matching `pong`.

use super::{
    brain::{Brain, USUAL_TIME, discs, read_seconds},
    read_move, split_word, write_move,
};
use crate::{
    Error, Result,
    core::{
        connection::{Connection, Input, Interrupt},
        engine::{Engine, Variation, Variations},
        error::{excerpt, printable},
        game::{Game, Side},
        search::{Clock, Limit, Scale, Settings},
        text::TextLine,
    },
    games::othello::{
        records::ggf,
        rules::{Move, Othello},
    },
};
use std::{
    io::Write,
    time::{Duration, Instant},
};

const PASS: &str = "PA";
/// A search to depth D gets `TIME_AT_DEPTH_0` × 3^D, within these limits. That is enough to reach
/// the depth, and it lets the solver take over earlier in the game at a greater one.
const TIME_AT_DEPTH_0: Duration = Duration::from_micros(10);
const SHORTEST_TIME: Duration = Duration::from_millis(20);
const LONGEST_TIME: Duration = Duration::from_secs(60);
/// NBoard plays on after a clock has run out, so the engine counts on at least this much.
const GRACE: Duration = Duration::from_secs(1);

/// Answers commands until `quit` or the end of the input.
pub(crate) fn serve_nboard(
    engine: Engine<Othello>,
    limit: Option<Limit>,
    threads: usize,
    input: Input,
    output: &mut dyn Write,
) -> Result<()> {
    let interrupt_of = |line: &TextLine| match split_word(&line.text).0.as_str() {
        "ping" => Interrupt::Stop,
        "quit" => Interrupt::Quit,
        _ => Interrupt::None,
    };
    let mut server = Server {
        brain: Brain::new(engine, limit, threads),
        connection: Connection::open(input, output, Box::new(interrupt_of))?,
        depth: None,
        clocks: [None; 2],
    };
    while let Some(line) = server.connection.receive() {
        let (command, argument) = split_word(&line.text);
        let result = match command.as_str() {
            "quit" => break,
            _ if line.is_cut => Err(Error::argument("the line is too long")),
            _ => server.obey(&command, argument),
        };
        // The protocol has no errors, but the window shows a status.
        if let Err(error) = result {
            let problem = printable(&error.first_line());
            server.connection.send(&format!("status error: {problem}"));
        }
    }
    server.connection.close()
}

struct Server<'a> {
    brain: Brain,
    connection: Connection<'a>,
    depth: Option<u8>,
    clocks: [Option<Clock>; 2],
}

impl Server<'_> {
    fn obey(&mut self, command: &str, argument: &str) -> Result<()> {
        match (command, split_word(argument)) {
            ("nboard", _) => self.connection.send("set myname evoku"),
            ("ping", _) => self
                .connection
                .send(&format!("pong {}", printable(argument))),
            // It keeps no opening book, so there is nothing to learn.
            ("learn", _) => self.connection.send("learned"),
            ("set", (key, game)) if key == "game" => self.set_game(game)?,
            ("set", (key, depth)) if key == "depth" => self.depth = Some(read_count(depth)?),
            ("move", _) => self.play(argument)?,
            ("go", _) => self.go()?,
            ("hint", _) => self.hint(read_count(argument)?)?,
            ("analyze", _) => self.analyze()?,
            // The protocol has an engine ignore what it does not know. That includes
            // `set contempt`, which values the draws of a book.
            _ => {}
        }
        Ok(())
    }

    /// Takes a game in GGF, with its time control and the time that each move took.
    fn set_game(&mut self, text: &str) -> Result<()> {
        let not_a_game = || Error::notation("a game must begin with (;");
        let mut text = text.strip_prefix(ggf::GAME_START).ok_or_else(not_a_game)?;
        let (record, _) = ggf::read(text)?;
        self.brain.set_game(record.start, record.moves)?;

        self.clocks = [None; 2];
        while let Ok((name, value, rest)) = ggf::split_property(text) {
            match name.to_ascii_uppercase().as_str() {
                "TI" => self.clocks = [read_clock(value); 2],
                "TB" => self.clocks[0] = read_clock(value),
                "TW" => self.clocks[1] = read_clock(value),
                "B" => self.charge(Side::First, value),
                "W" => self.charge(Side::Second, value),
                _ => {}
            }
            text = rest;
        }
        Ok(())
    }

    /// Plays a move such as `F5/1.50/0.2`, whose score and seconds may be left out.
    fn play(&mut self, item: &str) -> Result<()> {
        let position = self.brain.position();
        let side = position.side_to_move();
        let mv = read_move(position, item.split('/').next().unwrap_or(item).trim())?;
        self.brain.play(mv)?;
        self.charge(side, item);
        Ok(())
    }

    fn charge(&mut self, side: Side, item: &str) {
        let time = item.split('/').nth(2).and_then(read_seconds);
        if let Some(clock) = &mut self.clocks[side.index()] {
            _ = clock.charge(time.unwrap_or_default());
            clock.remaining = clock.remaining.max(GRACE);
        }
    }

    /// The settings for a search to the window's depth that takes at `most` so long.
    fn settings(&self, clock: Option<Clock>, most: Duration) -> Settings {
        let Some(depth) = self.depth else {
            return self.brain.settings(clock, None);
        };
        let time = TIME_AT_DEPTH_0 * 3u32.saturating_pow(depth.into());
        let time = time.clamp(SHORTEST_TIME, most);
        self.brain.settings(clock, Some(time)).with_depth_cap(depth)
    }

    /// Says which move it would play. The window then sends that back as a `move`.
    fn go(&mut self) -> Result<()> {
        let began = Instant::now();
        let position = self.brain.position();
        if position.outcome().is_some() {
            // The window waits for a move whatever happens.
            self.connection.send(&format!("=== {PASS}"));
            return Err(Error::argument("the game is over"));
        }
        let settings = self.settings(self.clocks[position.side_to_move().index()], LONGEST_TIME);

        let is_forced = position.move_count() == 1;

        let engine = &mut self.brain.engine;
        let scale = engine.scale()?;
        let mut score = String::new();
        engine.stopper = Some(self.connection.stopper());
        let mv = engine.go(&settings, |found| {
            score = format!("{:.2}", discs(scale.evaluate_line(&found.lines[0])));
            self.connection.send(&thinking(found, scale, began));
        })?;
        // A forced move is hardly searched, and its score would mislead in the game's record.
        if is_forced {
            score.clear();
        }
        let mv = write_move(mv, PASS);
        let seconds = began.elapsed().as_secs_f64();
        self.connection
            .send(&format!("=== {mv}/{score}/{seconds:.3}"));
        Ok(())
    }

    /// Scores the best moves, whatever the clocks say.
    fn hint(&mut self, lines: u8) -> Result<()> {
        let began = Instant::now();
        let settings = self.settings(None, LONGEST_TIME);
        let engine = &mut self.brain.engine;
        let scale = engine.scale()?;
        self.connection.send("status evoku is thinking");
        engine.stopper = Some(self.connection.stopper());
        engine.analyze(&settings, lines.into(), |found| {
            self.connection.send(&thinking(found, scale, began));
        })?;
        self.connection.send("status");
        Ok(())
    }

    /// Scores every position of the game for Black, from the last to the first. Where the best move
    /// was played, the score of the position after it stands, since that search saw further.
    fn analyze(&mut self) -> Result<()> {
        let settings = self.settings(None, USUAL_TIME);
        let stopper = self.connection.stopper();
        let Brain {
            engine,
            start,
            moves,
            ..
        } = &mut self.brain;
        self.connection.send("status evoku is analysing the game");

        let mut score = 0.0;
        for ply in (0..=moves.len()).rev() {
            engine.set_position(start, &moves[..ply])?;
            let position = engine.position();
            if let Some(outcome) = position.outcome() {
                score = f64::from(outcome.sign(Side::First) * position.margin());
            } else {
                let sign = [1.0, -1.0][position.side_to_move().index()];
                engine.stopper = Some(stopper.clone());
                let best = engine.analyze(&settings, 1, |_| {})?.lines.swap_remove(0);
                if best.moves.first() != moves.get(ply) {
                    score = sign * discs(engine.evaluate(&best)?);
                }
            }
            if stopper.is_due() {
                break;
            }
            self.connection.send(&format!("analysis {ply} {score:.2}"));
        }
        self.connection.send("status");
        engine.set_position(start, moves)
    }
}

/// Reads a whole number from 1 up. Any beyond 255 is as good as that.
fn read_count(text: &str) -> Result<u8> {
    match text.parse::<u64>() {
        Ok(count) if count > 0 => Ok(count.try_into().unwrap_or(u8::MAX)),
        _ => Err(Error::argument(format!(
            "`{}` is not a number from 1 up",
            excerpt(text)
        ))),
    }
}

/// Reads a time control such as `15:00/0:02`: the time, and perhaps an increment. No time means no
/// clock.
fn read_clock(text: &str) -> Option<Clock> {
    let read_time = |text: &str| {
        let add_part = |time: Duration, part| Some(60 * time + read_seconds(part)?);
        text.splitn(3, ':').try_fold(Duration::ZERO, add_part)
    };
    let mut parts = text.split('/').map(read_time);
    Some(Clock {
        remaining: parts.next()?.filter(|time| !time.is_zero())?,
        increment: parts.next().flatten().unwrap_or_default(),
    })
}

/// A `search` line for each of the best moves, and then the nodes and the seconds so far.
fn thinking(found: &Variations<Move>, scale: Scale, began: Instant) -> String {
    let mut text = String::new();
    for line in &found.lines {
        let moves: Vec<String> = line.moves.iter().map(|&mv| write_move(mv, PASS)).collect();
        let score = discs(scale.evaluate_line(line));
        let depth = write_depth(line, found.depth);
        text += &format!("search {} {score:.2} 0 {depth}\n", moves.join("-"));
    }
    let seconds = began.elapsed().as_secs_f64();
    text + &format!("nodestats {} {seconds:.3}", found.nodes)
}

/// The protocol has codes for an exact margin, and for a win or a loss whose margin is open.
fn write_depth(line: &Variation<Move>, depth: u8) -> String {
    if line.is_exact {
        "100%".to_owned()
    } else if line.is_proven() {
        "100%W".to_owned()
    } else {
        depth.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_control_has_hours_minutes_and_an_increment() {
        let seconds = |text| {
            let clock = read_clock(text)?;
            Some([clock.remaining, clock.increment].map(|time| time.as_secs_f64()))
        };
        assert_eq!(seconds("15:00"), Some([900.0, 0.0]));
        assert_eq!(seconds("1:00:01.5/2/2:00"), Some([3601.5, 2.0]));
        assert_eq!(seconds("5:00//2:00"), Some([300.0, 0.0]));
        assert_eq!(["0", "", "soon", "1:2:3:4"].map(seconds), [None; 4]);
    }
}
