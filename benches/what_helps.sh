#!/usr/bin/env bash
# What evolution and learning each add to the `lines` network: five seeds of each method at an equal
# number of games. This sweep gives the table of docs/training.md. $1 is its folder.
set -euo pipefail

too_fast="learning.rate=0.6 learning.final_rate=0.02 learning.sigma=0.25"
"${EVOKU:-evoku}" sweep lines --seeds 1..5 --games 22400 --out "$@" \
  --set learning.decay_generations=100 \
  --set measure.games=2000 \
  --set measure.every=1000000 \
  --case "evolution and learning" \
  --case "no selection: selection.kind=random" \
  --case "one learner: population.size=1 tournament.rounds=112 learning.batch=256" \
  --case "evolution alone: learning.kind=none mutation.weight_decay=0.005" \
  --case "a wrong rate: $too_fast" \
  --case "a wrong rate, no selection: $too_fast selection.kind=random"
