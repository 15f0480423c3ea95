//! Swap2's opening, a stone at a time, as a person plays it.
//!
//! The opener places three stones. The other player takes Black, takes White, or places two more
//! stones and lets the opener choose. The opener sits on the first side until a choice says
//! otherwise, and then the players change seats.

use super::{LiveGame, Turn};
use crate::{
    Error, Result,
    core::{engine::Swap2, error::excerpt, game::Side},
};

/// How many stones are on the board at the first choice and at the second.
const CHOICE_PLIES: [usize; 2] = [3, 5];

/// An answer to the stones on the board. Its number is how many stones go with it: none, White's
/// next move, or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Black = 0,
    White = 1,
    TwoMore = 2,
}

impl Choice {
    const ALL: [Self; 3] = [Self::Black, Self::White, Self::TwoMore];

    /// The choice that an engine makes by placing so many stones.
    pub(super) fn placing(stones: usize) -> Option<Self> {
        Self::ALL.get(stones).copied()
    }

    /// The word by which a person makes it.
    pub(crate) fn word(self) -> &'static str {
        ["black", "white", "two"][self as usize]
    }

    /// What a player does by it.
    fn deed(self) -> &'static str {
        ["takes Black", "takes White", "places two more stones"][self as usize]
    }
}

impl LiveGame {
    /// The turn of the opening that follows the choices so far, unless the opening is free.
    fn swap2_turn(&self) -> Option<Swap2> {
        let mut choices = self.choices.as_ref()?.iter();
        choices.try_fold(Swap2::Respond, |turn, &choice| turn.after(choice as usize))
    }

    /// The side on which the opener now sits.
    fn opener(&self) -> Side {
        match self.swap2_turn() {
            Some(Swap2::Settled { opener }) => opener,
            _ => Side::First,
        }
    }

    /// The side whose player makes the first choice or the second.
    fn maker_of_choice(&self, index: usize) -> Side {
        [!self.opener(), self.opener()][index]
    }

    /// The side whose player places the stone after so many, if that belongs to the opening.
    pub(super) fn placer_of(&self, ply: usize) -> Option<Side> {
        let has_two_more = self.choices.as_ref()?.first() == Some(&Choice::TwoMore);
        if ply < CHOICE_PLIES[0] {
            return Some(self.opener());
        }
        (has_two_more && ply < CHOICE_PLIES[1]).then(|| !self.opener())
    }

    /// Whether the player still has stones to place after this. A person enters a turn of the
    /// opening piece by piece, and the whole of it counts as one move on the clock.
    pub(super) fn leaves_stones_to_place(&self, turn: &Turn) -> bool {
        let placed = turn.moves.len();
        match turn.choice {
            Some(choice) => placed < choice as usize,
            None => self.placer_of(self.record.moves.len() + placed).is_some(),
        }
    }

    /// The choices that are open now. There are none unless one must be made.
    pub(crate) fn open_choices(&self) -> Vec<Choice> {
        let is_due = |turn: &Swap2| Swap2::at(self.record.moves.len()) == Some(*turn);
        let turn = self
            .swap2_turn()
            .filter(is_due)
            .filter(|_| self.outcome().is_none());
        let is_open = |choice: &Choice| turn.and_then(|it| it.after(*choice as usize)).is_some();
        Choice::ALL.into_iter().filter(is_open).collect()
    }

    /// The side whose player must choose now.
    pub(super) fn chooser(&self) -> Option<Side> {
        let made = self.choices.as_ref()?.len();
        (!self.open_choices().is_empty()).then(|| self.maker_of_choice(made))
    }

    /// What is to be done next, in words, until the colours are settled.
    pub(crate) fn opening_task(&self) -> Option<&'static str> {
        let turn = self.swap2_turn().filter(|_| self.outcome().is_none())?;
        Some(match (turn, self.record.moves.len()) {
            (Swap2::Settled { .. }, _) => return None,
            (_, 0) => "Place three stones: black, white and black. Your opponent then chooses.",
            (_, 1) => "Place the second stone, a white one.",
            (_, 2) => "Place the third stone, a black one.",
            (Swap2::Respond, _) => {
                "Take Black, take White and move next, or place two more stones and let your \
                 opponent choose."
            }
            (_, 3) => "Place the fourth stone, a white one.",
            (_, 4) => "Place the fifth stone, a black one.",
            _ => "Take Black, or take White and move next.",
        })
    }

    /// The last choice in words, until the other player has answered it.
    pub(crate) fn recent_choice(&self) -> Option<String> {
        let (index, &choice) = self.choices.as_ref()?.iter().enumerate().next_back()?;
        let name = self.seats[self.maker_of_choice(index).index()].label();
        let is_recent = self.record.moves.len() <= CHOICE_PLIES[index] + choice as usize;
        is_recent.then(|| format!("{name} {}.", choice.deed()))
    }

    /// Makes a person's choice, which must be open.
    pub(crate) fn choose(&mut self, choice: Choice) {
        self.take_persons_turn(Some(choice), Vec::new());
    }

    /// Reads a choice by its word, or says why it cannot be made.
    pub(crate) fn read_choice(&self, word: &str) -> Result<Choice> {
        let open = self.open_choices();
        if open.is_empty() {
            return Err(Error::argument("there is no choice to make now"));
        }
        let is_named = |choice: &&Choice| choice.word().eq_ignore_ascii_case(word.trim());
        let unknown = || self.ask_for_choice(&format!("`{}` is no choice here", excerpt(word)));
        open.iter().find(is_named).copied().ok_or_else(unknown)
    }

    /// An error whose fix lists the open choices.
    pub(super) fn ask_for_choice(&self, problem: &str) -> Error {
        let words: Vec<&str> = self.open_choices().into_iter().map(Choice::word).collect();
        Error::argument(problem).fix(format!("choose {}", words.join(" or ")))
    }

    pub(super) fn push_choice(&mut self, choice: Choice) {
        // The opening's stones are placed to be level, so a review must not judge them as moves.
        self.record.dealt = self.record.moves.len();
        self.choices.get_or_insert_default().push(choice);
        if self.opener() == Side::Second {
            self.swap_seats();
        }
    }

    /// The ply of the last choice that a person made.
    pub(super) fn ply_of_persons_choice(&self) -> Option<usize> {
        let is_persons =
            |&index: &usize| self.seats[self.maker_of_choice(index).index()].is_person();
        let index = (0..self.choices.as_ref()?.len()).rfind(is_persons)?;
        Some(CHOICE_PLIES[index])
    }

    /// Takes back the choices that came after `ply`, and a person's choice at that ply.
    pub(super) fn take_back_choices(&mut self, ply: usize) {
        let opener = self.opener();
        let is_reopened = self.ply_of_persons_choice() == Some(ply);
        let stays = |&&at: &&usize| at < ply || (at == ply && !is_reopened);
        if let Some(choices) = &mut self.choices {
            choices.truncate(CHOICE_PLIES.iter().filter(stays).count());
        }
        if self.opener() != opener {
            self.swap_seats();
        }
    }

    fn swap_seats(&mut self) {
        self.seats.reverse();
        self.engines.reverse();
        self.first_helped.reverse();
        if let Some(clocks) = &mut self.clocks {
            clocks.swap_sides();
        }
    }
}
