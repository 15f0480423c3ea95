// The training page: the curves, and one tournament game after another.

import { BoardView } from "./board.js";
import { byId, call, showSeats, sleep } from "./page.js";

const board = new BoardView(byId("board"), () => {});
let hasEnded = false;

async function followCurves() {
  while (!hasEnded) {
    const run = await call("training");
    hasEnded = run.ended;
    const pace = hasEnded ? "the run has ended" : `${run.games_per_second.toLocaleString("en")} games a second`;
    byId("title").textContent = `${run.run} · ${run.title}`;
    byId("progress-text").textContent = `Generation ${run.generation} of ${run.generations} · ${pace}`;
    Object.assign(byId("progress"), { max: run.generations, value: run.generation });
    byId("measure").textContent = run.measure;
    const [score, low, high] = (run.score ?? []).map((/** @type {number} */ value) => value.toFixed(2));
    byId("score").textContent = score ? `Score ${score} (95%: ${low} to ${high})` : "Score";
    // The charts are the server's own drawings, and hold numbers only.
    run.charts.forEach((/** @type {string} */ svg, /** @type {number} */ index) => {
      byId(`chart-${index}`).innerHTML = svg;
    });
    await sleep(500);
  }
}

async function followGames() {
  while (!hasEnded) {
    const game = await call("training/game");
    for (const [ply, position] of (game?.boards ?? []).entries()) {
      const ending = ply === game.boards.length - 1 && game.result ? `: ${game.result}` : "";
      board.show(position, false);
      showSeats(position, game.names, null, null);
      byId("status").textContent = `From the tournament of generation ${game.generation}, move ${ply}${ending}`;
      await sleep(Math.min(220, 9000 / game.boards.length));
    }
    await sleep(1200);
  }
}

Promise.all([followCurves(), followGames()]).catch(() => {
  if (!hasEnded) byId("progress-text").textContent = "The run no longer answers.";
  hasEnded = true;
});
