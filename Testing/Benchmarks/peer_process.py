"""Runs one peer's jobs for the benchmark, which sends it pickles over its standard streams."""

import importlib
import os
import pickle
import sys

import numpy as np
from jobs import BY_NAME, make_inputs
from timing import time_turn


class Worker:
    def __init__(self, peer):
        self.peer = peer
        self.run = None

    def prepare(self, name, shape, dtype, slabs):
        """The results' slabs as float64 bytes, or None without such a job."""
        if name not in self.peer.JOBS:
            return None
        self.run = self.peer.prepare(name, make_inputs(BY_NAME[name], shape, dtype))
        results = [np.asarray(result).reshape(*shape, -1) for result in self.run()]
        return [
            [r[start:end].astype(np.float64).tobytes() for r in results] for start, end in slabs
        ]

    def time(self, warm_bytes):
        return time_turn(self.run, warm_bytes)

    def forget(self):
        self.run = None


def main():
    # Whatever a library prints must not mix with the answers.
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    try:
        peer = importlib.import_module(f"peers.{sys.argv[1]}_jobs")
    except ImportError:
        pickle.dump(None, answers)
        return
    pickle.dump(str(peer.VERSION), answers)
    worker = Worker(peer)
    while sys.stdin.buffer.peek(1):
        method, arguments = pickle.load(sys.stdin.buffer)
        pickle.dump(getattr(worker, method)(*arguments), answers)


main()
