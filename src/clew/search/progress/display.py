"""Where progress is shown, and how a time is spelled there."""

import sys
from typing import Any


def in_notebook() -> bool:
    ipython: Any = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def is_watched(stream: Any) -> bool:
    return in_notebook() or bool(getattr(stream, "isatty", bool)())


def duration(seconds: float) -> str:
    """A time as a clock shows it, or if it is long, in days or years.

    >>> duration(75), duration(200_000), duration(1e12)
    ('0:01:15', '2.3 days', '3.2e+04 years')
    """
    days, whole = seconds / 86_400, round(seconds)
    if days < 2:
        return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"
    return f"{days:.1f} days" if days < 730 else f"{days / 365.25:.2g} years"
