// Live analysis: the best lines in the position shown, as the server's search deepens.
//
// The search goes on only while a page asks for its news, so a page that is hidden just stops asking.
// Nothing here is a live region: a screen reader gives the lines when the user goes to them.

import { Refusal, byId, call, enable, make, onPress, setText } from "../page.js";
import { play } from "./moves.js";
import { board } from "./picking.js";
import { asSentence, send } from "./server.js";
import { onUpdate, shownPly, shownPosition, state, update } from "./state.js";

/**
 * @typedef {object} Line
 * @property {string[]} moves
 * @property {number[]} path The cells of its first move.
 * @property {number} score For the side to move.
 * @property {string} verdict
 * @property {number | null} win_chance
 * @property {boolean} proven
 * @property {boolean} exact
 */

/**
 * @typedef {object} Report A search has no lines, and none of the fields after them, until its first depth ends.
 * @property {number} id
 * @property {number} updates
 * @property {"searching" | "done" | "stopped"} status
 * @property {string} [trouble]
 * @property {Line[]} [lines]
 * @property {string} judge
 * @property {number} threads
 * @property {number} depth
 * @property {number} nodes
 * @property {number} seconds
 */

/** @typedef {{ply: number, revision: number, lines: number}} Subject */

const list = byId("lines");
const countMenu = /** @type {HTMLSelectElement} */ (byId("line-count"));

/** What is to be searched, if anything. */
let wanted = /** @type {Subject | null} */ (null);
let report = /** @type {Report | null} */ (null);
/** Why the search of `wanted` does not go on. */
let trouble = "";
/** The last request to start a search. They go one at a time, so that the latest arrives last. */
let starting = /** @type {Promise<unknown>} */ (Promise.resolve());

/**
 * Shows the news of a search until it is done or no longer wanted.
 * @param {Subject} subject
 */
async function follow(subject) {
  await starting;
  if (subject !== wanted) return;
  let asking = call("search", subject);
  starting = asking.catch(() => {});
  for (;;) {
    const answer = await asking.catch((error) => error);
    if (subject !== wanted) return;
    if (answer instanceof Error) trouble = answer instanceof Refusal ? answer.message : "the server does not answer";
    else trouble = (report = answer).trouble ?? "";
    draw();
    if (trouble || answer.status === "done") return;
    if (answer.status === "stopped") return follow(subject);
    asking = call(`lines?id=${answer.id}&after=${answer.updates}`);
  }
}

/** Starts another search if the position shown, or anything else that bears on it, has changed. */
function keepUp() {
  const { game, isConnected } = state;
  const isWanted = game.analysing && isConnected && !document.hidden && shownPosition().legal.length > 0;
  const subject = isWanted ? { ply: shownPly(), revision: game.revision, lines: Number(countMenu.value) } : null;
  if (JSON.stringify(subject) !== JSON.stringify(wanted)) {
    [wanted, report, trouble] = [subject, null, ""];
    if (subject) follow(subject);
  }
  draw();
}

/** @param {Line} line */
function scoreInWords({ score, verdict, win_chance, proven, exact }) {
  if (proven) return `${exact ? "Exact" : "Proven"}: ${verdict}`;
  const number = score.toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 2 });
  return win_chance === null ? number : `${number} (${Math.round(win_chance * 100)}%)`;
}

function effortInWords() {
  if (trouble) return asSentence(trouble);
  const { board, turn, legal } = shownPosition();
  if (!legal.length) return "The game is over.";
  if (!report?.lines) return wanted ? "Searching…" : "";

  const { judge, depth, nodes, seconds, threads, status } = report;
  const work = `${nodes.toLocaleString("en")} nodes in ${seconds.toFixed(1)} s`;
  const searcher = `${judge} on ${threads} ${threads === 1 ? "thread" : "threads"}`;
  return `Depth ${depth}${status === "done" ? ", complete" : ""}: ${work}, by ${searcher}. Scores are for ${board.sides[turn]}.`;
}

/** @param {number} index */
function makeRow(index) {
  const button = make("button", "");
  button.onclick = async () => {
    const move = report?.lines?.[index]?.moves[0];
    if (move) await play(move);
  };
  return make("li", "", button, make("b", ""), make("span", ""));
}

/** The rows stay while their text changes, so that a button keeps the keyboard's focus. */
function draw() {
  const lines = report?.lines ?? [];
  const count = Number(countMenu.value);
  if (list.children.length !== count) list.replaceChildren(...Array.from({ length: count }, (_, index) => makeRow(index)));

  [...list.children].forEach((row, index) => {
    const line = lines.at(index);
    const texts = line ? [`${index + 1}. ${line.moves[0]}`, scoreInWords(line), line.moves.join(" ")] : [`${index + 1}. …`, "", ""];
    texts.forEach((text, part) => {
      if (row.children[part].textContent !== text) row.children[part].textContent = text;
    });
    row.children[0].ariaDisabled = String(!line);
    row.children[1].className = line?.proven ? "proven" : "";
  });
  setText("effort", effortInWords());
  board.showRanks(state.picked.length ? [] : lines.map(({ path }) => path));
}

countMenu.value = sessionStorage.getItem("lines") ?? "3";
countMenu.onchange = () => {
  sessionStorage.setItem("lines", countMenu.value);
  update({});
};
onPress("analyze", () => send("analyze", { on: !state.game.analysing }));
document.addEventListener("visibilitychange", () => update({}));
// Another window may have taken the search for a position of its own.
addEventListener("focus", () => {
  if (!trouble) return;
  wanted = null;
  update({});
});

onUpdate(() => {
  const { analysing } = state.game;
  byId("analyze").ariaPressed = String(analysing);
  enable("analyze", state.isConnected);
  list.hidden = byId("effort").hidden = !analysing;
  keepUp();
});
