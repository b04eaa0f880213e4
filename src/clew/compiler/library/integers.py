"""The builtins and the functions of `math` that are meant for whole numbers, for inlining."""

import math
from collections.abc import Iterable

from clew.compiler.frontend.registry import replaces
from clew.compiler.library.primitives import require


@replaces(abs, folds=True)
def absolute(x: int) -> int:
    return 0 - x if x <= 0 else +x  # also for -0.0


@replaces(divmod, folds=True)
def quotient_and_remainder(x: int, y: int) -> tuple[int, int]:
    return x // y, x % y


@replaces(math.gcd, folds=True)
def gcd(*numbers: int) -> int:
    return gcd_of(numbers)


def gcd_of(numbers: Iterable[int]) -> int:
    x = 0
    for number in numbers:
        x, y = abs(number | 0), x
        while y:
            x, y = y, x % y
    return x


@replaces(math.isqrt, folds=True)
def isqrt(x: int) -> int:
    require(x >= 0)
    root = 1 << (x.bit_length() + 1) // 2
    while root and x // root < root:
        root = (root + x // root) // 2
    return root


@replaces(math.lcm, folds=True)
def lcm(*numbers: int) -> int:
    return lcm_of(numbers)


def lcm_of(numbers: Iterable[int]) -> int:
    x = 1
    for number in numbers:
        x = x // (gcd(number, x) or 1) * abs(number)
    return x


@replaces(math.prod)
def prod(items: Iterable[int], /, *, start: int = 1) -> int:
    for item in items:
        start = start * item
    return start


@replaces(math.factorial, folds=True)
def factorial(n: int, /) -> int:
    require(n >= 0)
    return prod(range(2, n + 1))


@replaces(math.perm, folds=True)
def perm(n: int, k: int | None = None, /) -> int:
    k = n if k is None else k
    require(n >= 0 and k >= 0)
    return prod(range(n - k + 1, n + 1)) if k <= n else 0


@replaces(math.comb, folds=True)
def comb(n: int, k: int, /) -> int:
    require(n >= 0 and k >= 0)
    ways = int(k <= n)
    for taken in range(min(k, n - k)):
        ways = ways * (n - taken) // (taken + 1)
    return ways


@replaces(pow, folds=True)
def modular_power(base: int, exp: int, mod: int | None = None) -> int:
    if mod is None:
        return base**exp  # type: ignore[no-any-return]
    require(exp >= 0 and isinstance(base | exp | mod, int))
    result, base = 1 % mod, base % mod
    while exp:
        if exp & 1:
            result = result * base % mod
        base, exp = base * base % mod, exp >> 1
    return result
