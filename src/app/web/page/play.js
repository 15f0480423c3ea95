// The playing page. The server holds the game and knows the rules; this only shows and asks.
//
// `play/state.js` holds all that the page knows. Each other file in `play/` is one part of the page:
// it changes the state when the user acts, and redraws itself whenever the state has changed.

import "./play/actions.js";
import "./play/analysis.js";
import "./play/chances.js";
import "./play/clocks.js";
import "./play/keys.js";
import "./play/moves.js";
import "./play/picking.js";
import "./play/records.js";
import "./play/review.js";
import "./play/setup.js";
import "./play/status.js";
import { follow } from "./play/server.js";

follow();
