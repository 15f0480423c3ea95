// The keyboard: shortcuts, and moves that are typed.
//
// A letter can be both, as F flips the board and f5 is a move. Such a letter waits a moment for a
// digit before it counts as a shortcut.

import { letter } from "../board.js";
import { byId, inputById, onSubmit } from "../page.js";
import { play } from "./moves.js";
import { board } from "./picking.js";
import { putDown, state, update } from "./state.js";

/** @type {Record<string, string>} */
const SHORTCUTS = { u: "undo", h: "hint", p: "pause", m: "heat", f: "flip", a: "analyze" };
const WAIT_FOR_DIGIT_MILLISECONDS = 600;

const box = inputById("typed");
/** The key that was pressed last, if it may have begun a move. */
let initial = "";
/** The timer that makes it a shortcut. */
let timer = 0;
/** Whether the page moved the focus to the box, and so should move it back to the board. */
let hasBorrowedFocus = false;

/** @param {string} text */
function beginTyping(text) {
  box.value = text;
  box.focus({ preventScroll: true });
  hasBorrowedFocus = true;
}

function endTyping() {
  box.value = "";
  if (hasBorrowedFocus) board.focus();
}

/** Carries out the shortcut that has been waiting for a digit, if there is one. */
function stopWaiting() {
  if (timer) byId(SHORTCUTS[initial]).click();
  clearTimeout(timer);
  timer = 0;
}

/**
 * Handles a key that was pressed outside any field, and says whether it meant anything.
 * @param {string} key In lower case.
 */
function press(key) {
  if (initial && /^\d$/.test(key)) {
    clearTimeout(timer);
    timer = 0;
    beginTyping(initial + key);
    initial = "";
    return true;
  }

  stopWaiting();
  initial = "";
  if (!/^[a-z\d]$/.test(key)) return false;
  if (!(key in SHORTCUTS)) {
    beginTyping(key);
  } else if (key < letter(state.game.board.size)) {
    initial = key;
    timer = setTimeout(stopWaiting, WAIT_FOR_DIGIT_MILLISECONDS);
  } else {
    byId(SHORTCUTS[key]).click();
  }
  return true;
}

document.onkeydown = (event) => {
  // Some keyboards type their digits with Shift.
  if (!state.game || event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
  const isInField = event.target instanceof HTMLSelectElement || event.target instanceof HTMLInputElement;
  if (event.key === "Escape") {
    endTyping();
    putDown();
  } else if (!isInField && press(event.key.toLowerCase())) {
    event.preventDefault();
  }
};

box.onblur = () => (hasBorrowedFocus = false);

onSubmit("typing", async () => {
  const move = box.value.trim();
  if (!move) return;
  if (state.earlier && !state.game.analysing) {
    update({ notice: "This is an earlier position. Press » to return, or “Play from here”." });
  } else if (await play(move)) {
    endTyping();
  } else {
    box.select();
  }
});
