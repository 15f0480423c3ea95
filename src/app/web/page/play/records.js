// Opening a record file, and choosing among its games.

import { Refusal, byId, call, enable, inputById, onPress, onSubmit } from "../page.js";
import { accept, asSentence, complain } from "./server.js";
import { chosenGame, goToBoard } from "./setup.js";
import { onUpdate, state, update } from "./state.js";

/** The server's limit. A browser would report its refusal only as a broken connection. */
const LARGEST_MEBIBYTES = 32;

const picker = inputById("file");
/** The file that was opened last. */
let file = /** @type {File | undefined} */ (undefined);

/** @param {number} number Which of the file's games, counted from one. */
async function open(number) {
  if (!file) return;
  const { name, size } = file;
  if (size > LARGEST_MEBIBYTES << 20) {
    update({ notice: `${name} is larger than ${LARGEST_MEBIBYTES} MiB; open it with “evoku play --web --load FILE”.` });
    return;
  }

  const format = /\.(\w+)$/.exec(name)?.[1] ?? "";
  const query = new URLSearchParams({ game: chosenGame(), format, number: String(number) });
  inputById("number").value = String(number);
  byId("file-name").textContent = `Game in ${name}`;
  byId("chooser").hidden = false;
  // The server is not told the file's name.
  const named = (/** @type {string} */ message) => message.replace(`record.${format}`, () => name);
  try {
    const game = await call(`open?${query}`, file);
    accept(game);
    if (game.note) update({ notice: named(asSentence(game.note)) });
  } catch (error) {
    if (error instanceof Refusal) update({ notice: named(asSentence(error.message)) });
    else complain(error);
  }
}

onPress("open", () => picker.click());
onSubmit("chooser", () => open(inputById("number").valueAsNumber));
picker.onchange = async () => {
  file = picker.files?.[0];
  await open(1);
  // Otherwise choosing the same file again would be no change.
  picker.value = "";
  goToBoard();
};

onUpdate(() => enable("open", state.isConnected));
