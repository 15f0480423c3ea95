"""pycma evolves a gomoku genome by self-play, and evoku plays the games."""

import cma
import numpy as np

import evoku

arena = evoku.Arena("quick", set={"network.kind": "stones"})
options = {"popsize": 32, "seed": 1, "verbose": -9, "CMA_diagonal": True}
strategy = cma.CMAEvolutionStrategy(np.zeros(arena.genes), 0.5, options)

for generation in range(150):
    genomes = strategy.ask()
    # A new seed gives each generation new openings.
    fitness = arena.tournament(np.array(genomes, dtype=np.float32), seed=generation)
    # pycma minimises.
    strategy.tell(genomes, list(-fitness))

# `classic` has had no part in selection, so it is a fair test.
arena.save(strategy.mean, "pycma.genome")
result = evoku.pit("pycma.genome", "classic", games=2000)
print("{score:.3f} (95%: {score_low:.3f} to {score_high:.3f}) against classic".format(**result))
