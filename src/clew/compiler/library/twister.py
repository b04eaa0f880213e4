"""The two methods of `random.Random` that are written in C, for inlining. All others rest on them.

The state is a list as `getstate` gives it: the Mersenne Twister's words, then how many are used.
"""

from clew.compiler.library.primitives import require

WORDS, MIDDLE = 624, 397


def next_word(state: list[int]) -> int:
    if state[WORDS] >= WORDS:
        for at in range(WORDS):
            y = state[at] & 0x80000000 | state[(at + 1) % WORDS] & 0x7FFFFFFF
            state[at] = state[(at + MIDDLE) % WORDS] ^ y >> 1 ^ (y & 1) * 0x9908B0DF
        state[WORDS] = 0
    y = state[state[WORDS]] & 0xFFFFFFFF  # which shows that the shifts cannot overflow
    state[WORDS] += 1
    y ^= y >> 11
    y ^= y << 7 & 0x9D2C5680
    y ^= y << 15 & 0xEFC60000
    return y ^ y >> 18


def getrandbits(state: list[int], count: int, /) -> int:
    require(count >= 0)
    result = 0
    for done in range(0, count, 32):
        result |= next_word(state) >> max(done + 32 - count, 0) << done
    return result


def random(state: list[int], /) -> float:
    return ((next_word(state) >> 5 << 26) + (next_word(state) >> 6)) / (1 << 53)
