// The buttons beside the board.

import { byId, call, enable, onPress } from "../page.js";
import { board } from "./picking.js";
import { complain, send } from "./server.js";
import { PERSON, isMyTurn, isPersonsTurn, onUpdate, state, update } from "./state.js";

const SWAP2_CHOICES = ["black", "white", "two"];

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
for (const choice of SWAP2_CHOICES) {
  onPress(`choose-${choice}`, async () => {
    if (await send("choose", { choice, revision: state.game.revision })) board.focus();
  });
}
byId("record").onclick = () => state.isConnected;

onUpdate(() => {
  const { game, isConnected, showsHeat } = state;
  const hasMachine = game.seats.some(({ player }) => player !== PERSON);
  enable("undo", isConnected && game.can_undo);
  enable("hint", isMyTurn() && !state.isHinting && !game.analysing && !game.opening_task);
  enable("pause", isConnected && (hasMachine || game.clock !== null) && !game.result && !game.analysing);
  enable("record", isConnected);
  enable("restore", isConnected);
  byId("pause").textContent = game.paused ? "Resume" : "Pause";
  byId("heat").ariaPressed = String(showsHeat);
  byId("legend").hidden = !showsHeat;

  const choices = isConnected && isPersonsTurn() && !state.earlier ? game.choices : [];
  byId("choices").hidden = !choices.length;
  for (const choice of SWAP2_CHOICES) byId(`choose-${choice}`).hidden = !choices.includes(choice);

  byId("restore").hidden = !game.previous;
  if (game.previous) {
    const { label, moves } = game.previous;
    const others = game.kept > 1 ? `, and ${game.kept - 1} more behind it` : "";
    byId("restore").textContent = `Back to the last game (${label}, move ${moves})${others}`;
  }
});
