"""A progress bar for work that takes a while."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Quicker work shows no bar.
PATIENCE_SECONDS = 0.5


@contextmanager
def progress(doing: str, seconds: float | None = None) -> Iterator[Callable[[int, int], None]]:
    """Gives the function that the work calls as it goes. With `seconds`, the bar shows how much of them is used."""
    from tqdm import tqdm

    start = time.monotonic()
    # A notebook's standard error is no terminal, but somebody reads it.
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(
        desc=doing, total=1, bar_format=shape, delay=PATIENCE_SECONDS, miniters=0, leave=False, disable=not is_watched
    ) as bar:

        def tick(done: int, total: int) -> None:
            share = (time.monotonic() - start) / seconds if seconds else done / max(total, 1)
            bar.update(max(min(share, 1) - bar.n, 0))

        yield tick
