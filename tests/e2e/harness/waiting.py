"""Polling, so that no test depends on how fast the machine is."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

DEADLINE = 60.0


def wait_for(
    condition: Callable[[], T | None], what: str, seconds: float = DEADLINE, pause: float = 0.02
) -> T:
    """Returns the first true value of `condition`."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"waited {seconds:g} s for {what}")
        time.sleep(pause)
    return value
