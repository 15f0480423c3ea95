// The chance of winning along the game. The server judges one position at a time, the latest first.

import { Refusal, byId, call, setText } from "../page.js";
import { goTo } from "./moves.js";
import { asSentence } from "./server.js";
import { PERSON, onUpdate, reviewedMove, shownPly, state } from "./state.js";

/** @typedef {import("./state.js").Standing} Standing */

/** The server's score for a forced win. */
const WON = 1e9;
/** The curve has room for at least this many moves, so that it does not lurch at the start. */
const LEAST_PLIES = 20;
/** Scores that are no chances fill this share of the curve's height, and forced results the rest. */
const SCORE_SHARE = 0.8;

const curve = byId("curve");
/** What is known of one game. `standings[n]` follows the first n of `moves`, and is null if it has none. */
let known = { game: "", moves: /** @type {string[]} */ ([]), standings: /** @type {(Standing | null)[]} */ ([]) };
/** @type {{judge: string, nodes: number} | null} */
let method = null;
let isAsking = false;

/** Drops the standings of moves that have been taken back, or of another game. */
function forgetStale() {
  const { number, moves } = state.game;
  const game = `${state.connection} ${number}`;
  const changed = known.moves.findIndex((move, ply) => move !== moves[ply]);
  const kept = changed < 0 ? known.standings : known.standings.slice(0, changed + 1);
  known = { game, moves, standings: game === known.game ? kept : [] };
}

function missingPly() {
  for (let ply = state.game.moves.length; ply >= 0; ply--) {
    if (known.standings[ply] === undefined) return ply;
  }
  return null;
}

async function askForMissing() {
  isAsking = true;
  for (let ply = missingPly(); ply !== null && state.isConnected; ply = missingPly()) {
    const { game } = state;
    const answer = await call(`standing?ply=${ply}&revision=${game.revision}`).catch((error) => error);
    if (game !== state.game) continue;
    // Either the game has moved on, which brings an update, or it has no judge.
    if (answer instanceof Refusal && answer.status === 422) setText("judge", asSentence(answer.message));
    if (answer instanceof Error) break;
    known.standings[ply] = answer.standing;
    method = answer;
    draw();
  }
  isAsking = false;
}

/** The side of the one person who plays, or else the first. */
function viewer() {
  const [first, second] = state.game.seats.map(({ player }) => player === PERSON);
  return second && !first ? 1 : 0;
}

/** The viewer's standing after each number of moves. A review has looked deeper, and so prevails. */
function viewersStandings() {
  return Array.from({ length: state.game.moves.length + 1 }, (_, ply) => {
    const standing = reviewedMove(ply)?.standing ?? known.standings[ply];
    if (!standing || viewer() === 0) return standing;
    return { score: -standing.score, win_chance: standing.win_chance === null ? null : 1 - standing.win_chance };
  });
}

/** @param {Standing | null | undefined} standing */
function inWords(standing) {
  if (!standing) return "…";
  if (standing.win_chance !== null) return `${Math.round(standing.win_chance * 100)}%`;
  if (Math.abs(standing.score) >= WON) return standing.score > 0 ? "forced win" : "forced loss";
  return standing.score.toLocaleString("en", { signDisplay: "exceptZero", maximumSignificantDigits: 3 });
}

const plies = () => Math.max(LEAST_PLIES, state.game.moves.length);

/** @param {(Standing | null | undefined)[]} standings */
function drawCurve(standings) {
  const sizes = standings.map((standing) => Math.abs(standing?.score ?? 0));
  const largest = Math.max(Number.MIN_VALUE, ...sizes.filter((size) => size < WON));
  const x = (/** @type {number} */ ply) => (100 * ply) / plies();
  const points = standings.flatMap((standing, ply) => {
    if (!standing) return [];
    const lead = Math.max(-1, Math.min(1, (SCORE_SHARE * standing.score) / largest));
    return [[x(ply), 98 - 96 * (standing.win_chance ?? (lead + 1) / 2)]];
  });

  const base = [...points.slice(-1), ...points.slice(0, 1)].map(([left]) => [left, 100]);
  curve.querySelector("polyline")?.setAttribute("points", points.join(" "));
  curve.querySelector("polygon")?.setAttribute("points", [...points, ...base].join(" "));
  curve.querySelector(".now")?.setAttribute("d", state.earlier ? `M${x(shownPly())} 0V100` : "");
}

function draw() {
  const standings = viewersStandings();
  const sample = standings.find(Boolean);
  const source = state.game.review ?? method;
  drawCurve(standings);
  if (!sample || !source) {
    setText("chance", "Chance of winning: …");
    return;
  }

  const side = state.game.board.sides[viewer()];
  const hasChance = sample.win_chance !== null;
  const judged = `As ${source.judge} sees it, after ${source.nodes.toLocaleString("en")} nodes of search.`;
  setText("chance", `${side}'s ${hasChance ? "chance of winning" : "score"}: ${inWords(standings[shownPly()])}`);
  setText("judge", `${judged} ${hasChance ? "A draw counts half." : "No player here gives a chance of winning."}`);
}

curve.addEventListener("click", (event) => {
  const { left, width } = curve.getBoundingClientRect();
  goTo(Math.round(((event.clientX - left) / width) * plies()));
});

onUpdate(() => {
  forgetStale();
  draw();
  if (!isAsking) askForMissing();
});
