from collections.abc import Mapping, Sequence
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evoku._arguments import Path, Setting

__all__ = ["Arena", "__version__", "call", "main"]
__version__: str

@final
class Arena:
    """Plays the games of a config for genes of your own."""

    def __new__(
        cls,
        config: Path = ...,
        *,
        set: Mapping[str, Setting] | None = None,
        threads: int | None = None,
    ) -> Arena: ...
    @property
    def genes(self) -> int:
        """How many genes a genome has."""

    def tournament(self, genes: ArrayLike, seed: int = 1) -> NDArray[np.float64]:
        """The fitness of each row of `genes` in a tournament among them."""

    def score(self, genes: ArrayLike, opponent: Path, games: int = 1000, seed: int = 1) -> float:
        """One genome's share of the points against a player, named as for `evoku pit`."""

    def save(self, genes: ArrayLike, path: Path) -> None:
        """Writes one genome to a file that every evoku command can play."""

def main(arguments: Sequence[str]) -> int: ...
def call(arguments: Sequence[str], threads: int | None) -> dict[str, Any]: ...
