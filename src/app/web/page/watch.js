// The training page: the curves, and one tournament game after another.
//
// The server ends with its run. The page keeps what it last heard, and asks on until a run answers.

import { BoardView } from "./board.js";
import { byId, call, setText, showSeats, sleep } from "./page.js";

/**
 * @typedef {object} Run
 * @property {string} run Its folder; empty until the server has opened it.
 * @property {string} run_id It differs from that of any other run, and of any other server.
 * @property {string} title
 * @property {string} measure
 * @property {number} generation
 * @property {number} generations
 * @property {number} games_per_second
 * @property {string | null} score_text The latest score, with its interval and its generation.
 * @property {string[]} charts
 * @property {boolean} ended
 * @property {string | null} summary
 * @property {number} port
 * @property {import("./board.js").Board | null} board
 */

const WAITING = "Waiting for a game…";
const RETRY_MILLISECONDS = 700;
/** A replay's moves take this long each, unless the game would then outlast the second figure. */
const MOVE_MILLISECONDS = 220;
const GAME_MILLISECONDS = 9000;
const BETWEEN_GAMES_MILLISECONDS = 1200;

/** By this number the server knows which tabs have heard of the end. */
const [pageNumber] = crypto.getRandomValues(new Uint32Array(1));
const board = new BoardView(byId("board"), () => {});
/** The last that was heard. */
let shown = /** @type {Run | null} */ (null);
let isLive = false;

/** @param {Run} run */
function showRun(run) {
  const speed = run.games_per_second.toLocaleString("en", { maximumFractionDigits: run.games_per_second < 10 ? 1 : 0 });
  const pace = run.ended ? "the run has ended" : `${speed} games a second`;
  setText("connection", "");
  setText("title", `${run.run} · ${run.title}`);
  setText("progress-text", `Generation ${run.generation} of ${run.generations} · ${pace}`);
  setText("summary", run.summary ?? "");
  setText("measure", run.measure);
  setText("score", run.score_text ? `Score ${run.score_text}` : "Score");
  Object.assign(byId("progress"), { max: run.generations, value: run.generation });
  byId("afterword").hidden = !run.summary?.includes("--watch");

  // The charts are the server's own drawings, and hold numbers only.
  run.charts.forEach((svg, index) => {
    if (svg !== shown?.charts[index]) byId(`chart-${index}`).innerHTML = svg;
  });
  if (run.board && run.run_id !== shown?.run_id) {
    board.show(run.board, false);
    showSeats(run.board, ["", ""], null, null);
    setText("status", WAITING);
  }
  if (run.ended && byId("status").textContent === WAITING) setText("status", "");
  shown = run;
}

/** @param {Run} run The last that was heard of a run that did not say goodbye. */
function showLoss({ generation, generations, port }) {
  setText("progress-text", `Generation ${generation} of ${generations} · the run no longer answers`);
  setText(
    "connection",
    "The run no longer answers: it failed or was killed, or the connection broke. See its terminal. " +
      `If you resume it with “--watch --port ${port}”, this page goes on by itself.`,
  );
}

async function followCurves() {
  for (;;) {
    /** @type {Run | null} */
    const run = await call(`training?page=${pageNumber}`).catch(() => null);
    if (run?.run) showRun(run);
    if (!run && shown && !shown.ended) showLoss(shown);
    isLive = run !== null && !run.ended;

    // The server may exit as soon as it has read this.
    if (run?.ended) await call(`training/seen?page=${pageNumber}`, {}).catch(() => null);
    // A live server sets the pace itself.
    if (!isLive) await sleep(RETRY_MILLISECONDS);
  }
}

async function followGames() {
  for (;;) {
    const game = isLive ? await call("training/game").catch(() => null) : null;
    for (const [ply, position] of (game?.boards ?? []).entries()) {
      if (game.run_id !== shown?.run_id) break;
      const ending = ply === game.boards.length - 1 && game.result ? `: ${game.result}` : "";
      board.show(position, false);
      showSeats(position, game.names, null, null);
      setText("status", `From the tournament of generation ${game.generation}, move ${ply}${ending}`);
      await sleep(Math.min(MOVE_MILLISECONDS, GAME_MILLISECONDS / game.boards.length));
    }
    await sleep(game ? BETWEEN_GAMES_MILLISECONDS : MOVE_MILLISECONDS);
  }
}

followCurves();
followGames();
