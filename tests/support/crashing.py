"""A task for the pool. It is in a module of its own, as each worker imports it."""

import os

from topple.analysis.verdict.result import Outcome


def die_on_bad(file):
    if file == "bad":
        os._exit(9)
    return Outcome(file)
