"""The genetic search against random search, with the same number of evaluations.

python -m benchmarks.accuracy.evolution
"""

from random import Random

import numpy as np

from benchmarks.searches import searches
from models.variation.search.evolution import POPULATION, random_genes

PATIENCE = 30  # times the evaluations, for a second random search


def main() -> None:
    rows = []
    for seed, set_up in enumerate(searches()):
        fitness = set_up()
        evaluations = fitness.generations * POPULATION
        guesses = fitness(random_genes(fitness.genome.counts, (PATIENCE * evaluations,), np.random.default_rng(seed)))
        rows.append((fitness(fitness.fittest(Random(seed))[None])[0], guesses[:evaluations].min(), guesses.min()))
    genetic, equal, patient = np.array(rows).T
    for name, costs in (("equal evaluations", equal), (f"{PATIENCE} times as many", patient)):
        print(f"Fitter than random search with {name}: {(genetic < costs).sum()} of {len(rows)} phrases", end="")
        print(f", by {(costs - genetic).mean():.3f} on average")


if __name__ == "__main__":
    main()
