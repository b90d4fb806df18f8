"""A link matrix as plain arrays, by row and by column, which a search can follow both ways."""

from typing import NamedTuple

from revdict.preprocessing.arrays import Array, Arrays, Ragged


class Links(NamedTuple):
    outgoing: Ragged  # the words that each word excites
    incoming: Ragged  # the words that excite it
    frequencies: Array  # how often each word appears throughout the definitions: the paper's ν

    @classmethod
    def stored(cls, arrays: Arrays) -> "Links":
        return cls(
            Ragged.stored(arrays, "outgoing"), Ragged.stored(arrays, "incoming"), arrays["frequencies"]
        )

    def arrays(self) -> Arrays:
        return {
            **self.outgoing.arrays("outgoing"),
            **self.incoming.arrays("incoming"),
            "frequencies": self.frequencies,
        }

    def reversed(self) -> "Links":
        """Every link turned round, which makes the FLM of the BLM."""
        return Links(self.incoming, self.outgoing, self.frequencies)
