"""Finds, tests and proves the laws of games and counting problems.

    >>> import mexlab
    >>> law = mexlab.game("box").discover("win")
    >>> law(2**60 - 1), law.text, law.status
    (False, 'lose iff n = 2^i - 1', 'proved')

`game`, `function` and `data` each make a `Source`, whose methods solve, search, check, prove and draw.
Bad input raises `Error`, with the message that the command line would print.
"""

from ._native import Error, __version__
from ._open import Limits, data, discover, function, game
from ._results import Chart, Finding, Law, Report, Verdict
from ._source import Source

__all__ = [
    "Chart",
    "Error",
    "Finding",
    "Law",
    "Limits",
    "Report",
    "Source",
    "Verdict",
    "__version__",
    "data",
    "discover",
    "function",
    "game",
]
