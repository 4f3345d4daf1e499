"""The checkpoint of a long proof: the positions that are proven so far, in a file."""

import numpy as np

from haengma import storage
from haengma.errors import HaengmaError
from haengma.solver.score.proof_search import ProofSearch
from haengma.solver.score.proof_table import ProofEntry, log_work
from haengma.source import code_digest

_KIND = "proof checkpoint"
_PACKAGES = "rules", "solver"  # whose code decides what counts as proven
_LEAST_NODES = 50  # a smaller proof is as soon found again
_FIELDS = ProofEntry.dtype.names or ()


class Checkpoint:
    """The file for the position that a prover has just opened. If it exists, it is read.

    `nodes` counts the work that went into what was read.
    """

    def __init__(self, path: storage.PathLike, prover: ProofSearch) -> None:
        self._path, self._prover, self.nodes = storage.Claim(path), prover, 0
        self._code = code_digest(*_PACKAGES)
        state, proof = prover.board.state, prover.proof
        past = state.history[: state.move_count]
        self._question = {
            "size": [prover.board.width, prover.board.height],
            "rule": [int(proof.ko_rule), bool(proof.cycles_end)],
            "positions": [*past["hash"].tolist(), int(state.hash)],
            "movers": [*past["colour"].tolist(), int(state.to_move)],
        }
        if contents := storage.read_checkpoint(self._path, storage.Kind.PROOF_CHECKPOINT):
            self._read(contents)

    def save(self, more_nodes: int) -> None:
        """Replace the file. The search may go on meanwhile."""
        table = self._prover.proofs.positions
        places = np.flatnonzero(table["work"] >= log_work(_LEAST_NODES))
        entries = table[places]
        arrays = {name: entries[name] for name in _FIELDS} | {"places": storage.narrowed(places)}
        about: dict[str, object] = {
            "salt": int(self._prover.proof.salt),
            "nodes": self.nodes + more_nodes,
        }
        about |= {"kind": _KIND, "question": self._question, "haengma_code": self._code}
        storage.save(self._path, arrays, about)

    def _read(self, contents: storage.Contents) -> None:
        table = self._prover.proofs.positions
        if contents.metadata.get("question") != self._question:
            raise HaengmaError(f"{self._path} is the checkpoint of another position or ko rule")
        if contents.metadata.get("haengma_code", self._code) != self._code:
            raise HaengmaError(
                f"{self._path} is from another version of Haengma:"
                " go back to that, or delete it to start afresh"
            )
        places = contents.counts("places", None) % len(table)
        for name in _FIELDS:
            table[name][places] = contents.array(name, table.dtype[name].type, len(places))
        self._prover.proof.salt = contents.value("salt", int)
        self.nodes = contents.value("nodes", int)
