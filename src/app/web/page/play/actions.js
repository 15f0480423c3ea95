// The buttons beside the board.

import { byId, call, enable, onPress } from "../page.js";
import { board } from "./picking.js";
import { complain, send } from "./server.js";
import { PERSON, isMyTurn, onUpdate, state, update } from "./state.js";

async function askForHint() {
  update({ isHinting: true, notice: "" });
  try {
    const { revision, hint } = await call("hint", {});
    if (revision === state.game.revision && !state.earlier) update({ hint });
  } catch (error) {
    complain(error);
  }
  update({ isHinting: false });
}

onPress("undo", () => send("undo", {}));
onPress("hint", askForHint);
onPress("pause", () => send("pause", { paused: !state.game.paused }));
onPress("heat", () => update({ showsHeat: !state.showsHeat }));
onPress("flip", () => update({ isFlipped: !state.isFlipped }));
onPress("restore", async () => {
  if (await send("restore", {})) board.focus();
});
byId("record").onclick = () => state.isConnected;

onUpdate(() => {
  const { game, isConnected, showsHeat } = state;
  const hasMachine = game.seats.some(({ player }) => player !== PERSON);
  enable("undo", isConnected && game.can_undo);
  enable("hint", isMyTurn() && !state.isHinting);
  enable("pause", isConnected && hasMachine && !game.result);
  enable("record", isConnected);
  enable("restore", isConnected);
  byId("pause").textContent = game.paused ? "Resume" : "Pause";
  byId("heat").ariaPressed = String(showsHeat);
  byId("legend").hidden = !showsHeat;

  byId("restore").hidden = !game.previous;
  if (game.previous) {
    const { label, moves } = game.previous;
    const others = game.kept > 1 ? `, and ${game.kept - 1} more behind it` : "";
    byId("restore").textContent = `Back to the last game (${label}, move ${moves})${others}`;
  }
});
