"""Python functions as the text of a game file.

mexlab compiles text, and never calls a Python function. So `definition` finds each function's source, `gather` writes
it out with the helpers and the current values of the constants that it uses, and `listing` keeps the place that each
character came from, for the messages.
"""

from .gather import literal, write_rules
from .listing import Listing

__all__ = ["Listing", "literal", "write_rules"]
