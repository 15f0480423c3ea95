//! A painted program stands in for the desktop. `tests/system` plays real ones under Xvfb.

use super::{
    bot::{Bot, BotOptions, Desktop},
    image::{Image, PixelArea},
    reader::BoardReader,
};
use crate::{
    Result,
    core::{
        engine::Player,
        game::{Game, Notation, Piece, Side, moves_of},
        search::Settings,
    },
    games::draughts::rules::{Draughts, Move},
};
use std::time::Duration;

fn options() -> BotOptions {
    BotOptions {
        settle: Duration::from_millis(150),
        patience: Duration::from_secs(1),
        dry_run: false,
        share_mouse: false,
        ends_only: false,
    }
}

/// The pixels of noise around the board.
const MARGIN: f32 = 21.5;

/// A draughts program that paints its board, takes clicks, and plays the side at the top.
#[derive(Default)]
struct PaintedGame {
    /// The side of a square, in pixels.
    square: f32,
    is_flipped: bool,
    position: Draughts,
    moves: Vec<String>,
    highlighted: Vec<usize>,
    clicked: Vec<usize>,
    /// Pictures to show before the true one, as an animation would.
    frames: Vec<Vec<Option<Piece>>>,
    ignores_clicks: bool,
    is_mouse_taken: bool,
}

impl PaintedGame {
    fn new(square: f32, is_flipped: bool) -> Self {
        Self {
            square,
            is_flipped,
            ..Self::default()
        }
    }

    /// The cell at a point, and the point's distance from its centre.
    fn locate(&self, x: usize, y: usize) -> Option<(usize, f32)> {
        let [x, y] = [x, y].map(|place| (place as f32 + 0.5 - MARGIN) / self.square);
        let is_inside = (0.0..8.0).contains(&x) && (0.0..8.0).contains(&y);
        if !is_inside {
            return None;
        }
        let shown = y as usize * 8 + x as usize;
        let cell = if self.is_flipped { 63 - shown } else { shown };
        Some((cell, (x.fract() - 0.5).hypot(y.fract() - 0.5)))
    }

    fn play(&mut self, mv: Move) {
        self.moves.push(self.position.write_move(mv));
        self.highlighted = self.position.path(mv);
        // For a moment the piece seems to have made another legal move.
        let mut other = self.position.clone();
        other.play_unchecked(moves_of(&self.position)[0]);
        self.frames = vec![other.diagram().cells; 2];
        self.position.play_unchecked(mv);
    }
}

impl Desktop for PaintedGame {
    fn capture(&mut self) -> Result<Image> {
        let cells = self
            .frames
            .pop()
            .unwrap_or_else(|| self.position.diagram().cells);
        let side = (2.0 * MARGIN + 8.0 * self.square) as usize;
        let colour = |index: usize| match self.locate(index % side, index / side) {
            None => [(index * 7919 % 251) as u8; 3],
            Some((cell, radius)) => match cells[cell] {
                Some(Piece { is_king: true, .. }) if radius < 0.24 => [40, 90, 250],
                Some(piece) if radius < 0.4 => [[235, 225, 200], [120, 20, 20]][piece.side.index()],
                _ if self.highlighted.contains(&cell) => [190, 190, 60],
                _ => [[200, 200, 210], [70, 110, 90]][(cell / 8 + cell % 8) % 2],
            },
        };
        Ok(Image {
            width: side,
            height: side,
            pixels: (0..side * side).map(colour).collect(),
        })
    }

    fn is_mouse_taken(&mut self) -> Result<bool> {
        Ok(self.is_mouse_taken)
    }

    fn click(&mut self, (x, y): (usize, usize)) -> Result<()> {
        let (cell, _) = self.locate(x, y).expect("a click on the board");
        self.clicked.push(cell);
        let whole = moves_of(&self.position)
            .into_iter()
            .find(|&mv| self.position.path(mv) == self.clicked);
        if let Some(mv) = whole.filter(|_| !self.ignores_clicks) {
            self.clicked.clear();
            self.play(mv);
        }
        Ok(())
    }

    fn wait(&mut self, _time: Duration) {
        let top_side = Side::BOTH[usize::from(!self.is_flipped)];
        if self.position.side_to_move() == top_side && self.position.outcome().is_none() {
            self.play(some_move(&self.position));
        }
    }
}

/// An arbitrary legal move, which is always the same for a position.
fn some_move(position: &Draughts) -> Move {
    let moves = moves_of(position);
    moves[position.key() as usize % moves.len()]
}

/// The moves that the bot saw, or why it stopped early. Advice stops it too.
fn play(program: &mut PaintedGame, options: BotOptions) -> Result<Vec<String>> {
    let report = |line: String| match line.strip_prefix("Play ") {
        Some(text) => Err(crate::Error::argument(format!("advice {text}"))),
        None => Ok(()),
    };
    let engine = Player::Random.engine(&Draughts::default())?;
    let mut bot = Bot::attach(program, engine, options)?;
    bot.play(&Settings::depth(1), &report)?;
    Ok(bot.moves)
}

#[test]
fn whole_games_are_read_through_highlights_and_animations() {
    for (square, is_flipped) in [(17.3, false), (24.0, true)] {
        let mut program = PaintedGame::new(square, is_flipped);
        assert_eq!(play(&mut program, options()).unwrap(), program.moves);
        assert!(program.position.outcome().is_some());
    }
}

/// Why the bot stops on a program with this change, and how many clicks and moves came before.
fn reason(change: fn(&mut PaintedGame), options: BotOptions) -> (String, usize) {
    let mut program = PaintedGame::new(20.0, false);
    change(&mut program);
    let failure = play(&mut program, options).unwrap_err().to_string();
    (failure, program.clicked.len() + program.moves.len())
}

#[test]
fn it_stops_with_a_reason() {
    let (text, clicks) = reason(|program| program.is_mouse_taken = true, options());
    assert!(text.starts_with("you took the mouse"), "{text}");
    assert!(text.contains("--position W:W"), "{text}");
    assert_eq!(clicks, 0);

    let (text, _) = reason(|program| program.ignores_clicks = true, options());
    assert!(text.contains("not taken the move"), "{text}");

    let (text, _) = reason(|program| program.square = 1.0, options());
    assert!(text.contains("no 8×8 board"), "{text}");

    let dry_run = BotOptions {
        dry_run: true,
        ..options()
    };
    let (text, clicks) = reason(|_| {}, dry_run);
    assert!(text.starts_with("advice"), "{text}");
    assert_eq!(clicks, 0);

    let cheat = |program: &mut PaintedGame| {
        let mut cells = program.position.diagram().cells;
        cells[1] = None;
        program.frames = [vec![cells; 100], vec![program.position.diagram().cells; 2]].concat();
    };
    let (text, clicks) = reason(cheat, options());
    assert!(
        text.contains("changed at b8, which is no legal move"),
        "{text}"
    );
    assert_eq!(clicks, 0);
}

#[test]
fn a_lone_picture_of_a_later_position_is_read() {
    let position = Draughts::default()
        .read_position("B:Wa1,c1,e3,Kf6:Bb6,d8,h8,Kh4")
        .unwrap();
    for is_flipped in [false, true] {
        let mut program = PaintedGame {
            position: position.clone(),
            ..PaintedGame::new(41.7, is_flipped)
        };
        let region = "370x400+9+3".parse().unwrap();
        let image = program.capture().unwrap().crop(region).unwrap();
        assert!(BoardReader::open(&image, &Draughts::default()).is_err());
        let reader = BoardReader::open(&image, &position).unwrap();
        let read = reader.position(&reader.snapshot(&image), Side::Second);
        assert_eq!(read.unwrap(), position);
        let guessed = BoardReader::guess(&image, None).unwrap();
        assert_eq!(guessed.bottom, reader.bottom);
    }
}

#[test]
fn a_region_is_written_either_way() {
    let region = PixelArea {
        x: 1,
        y: 2,
        width: 30,
        height: 40,
    };
    for text in ["30x40+1+2", "1, 2, 30, 40"] {
        assert_eq!(text.parse(), Ok(region));
    }
    for text in ["", "1,2,0,4", "1,2,3", "1,2,3,99999"] {
        assert!(text.parse::<PixelArea>().is_err(), "{text}");
    }
}
