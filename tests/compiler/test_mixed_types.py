"""Complex numbers, records, tries and other data whose types vary give Python's results."""

import collections
import math

import pytest
from differential import assert_calls_compile, assert_compiles, digest, function_of

import clew


def trie_of(words):
    root = {}
    for word in words:
        node = root
        for letter in word:
            node = node.setdefault(letter, {})
        node["$"] = word
    return root


def parts(z):
    """A number for a complex one, which tells the signs of its zeros."""
    return int(100 * z.real + z.imag)


SCOPE = {
    "collections": collections,
    "Counter": collections.Counter,
    "digest": digest,
    "math": math,
    "parts": parts,
    "STEPS": (1, 1j, -1, -1j),
    "OPEN": {complex(x, y) for x in range(4) for y in range(3)},
    "HEIGHTS": {x + y * 1j: x * y for x in range(-2, 4) for y in range(3)},
    "JOBS": [
        {"name": "ann", "hours": 3, "rate": 2.5, "needs": [1, 2], "at": (0, 1)},
        {"name": "bo", "hours": 1, "rate": 1.0, "needs": [], "at": (2, 2), "late": True},
    ],
    "TRIE": trie_of(["ab", "abc", "ba", "cab", "c"]),
    "NESTED": [1, [2, [3, 4]], (5, 6), "seven", None, 8.5],
    "BAG": collections.Counter("abracadabra"),
    "QUEUE": collections.deque([3, 1, 4]),
    "TOTALS": collections.defaultdict(int, {1: 2}),
}
MUST_COMPILE = {
    "complex numbers": [
        *("parts(complex(a, b) + 1j)", "parts(a - b * 1j)", "parts(complex(a, b) * (2 - 1j))"),
        *("parts(-complex(a, b))", "parts(complex(a, b).conjugate())", "complex(a, b) == a"),
        *("bool(a * 1j)", "complex(a, b) in OPEN", "HEIGHTS.get(a + b * 1j, 9)"),
        *("parts(STEPS[a] * b + 0j)", "len({complex(a, b) + d for d in STEPS} & OPEN)"),
        "digest([parts(z) for z in {complex(a + 9, b), 1j, 2 + 1j, complex(b, 7)}])",
        "z = 0\nfor n in range(a): z += STEPS[n * b % 4]\nreturn z == 0",
    ],
    "records": [
        *("digest(range(JOBS[a]['hours']))", "int(JOBS[a]['rate'] * b)", "len(JOBS[a]['name'])"),
        *("sum(JOBS[a]['needs']) + JOBS[b]['at'][1]", "JOBS[a].get('late', False) + 0"),
        "x = {'n': a, 'seen': {b}}; x['n'] += 1; x['seen'].add(a); return x['n'] + len(x['seen'])",
        "x = {**JOBS[a], 'hours': b}; return digest(range(x['hours'])) + len(x['needs'])",
        "x = dict(n=a, row=[b]); return x['row'][x['n']]",
    ],
    "tries": [
        "'abc'[a % 3] in TRIE['abc'[b % 3]]",
        """
        node = TRIE
        for n in range(a):
            if (letter := "abc"[(n + b) % 3]) not in node:
                return n
            node = node[letter]
        return len(node.get("$", "none"))
        """,
    ],
    "mixtures": [
        *(
            "QUEUE[a] + len(QUEUE) + (b in QUEUE)",
            "x = QUEUE.copy(); x.append(a); return digest(x)",
        ),
        "len(NESTED[a]) if isinstance(NESTED[a], (list, tuple, str)) else NESTED[a] is None",
        "x = [a, (a, b), [b]]; return x[b] + 1 if isinstance(x[b], int) else x[b][-1]",
        "x = [[a] if b else (a, a)]; return len(x[0])",
        """
        path = None
        for n in range(a):
            path = n * b, path
        total = 0
        while path:
            total, path = 3 * total + path[0], path[1]
        return total
        """,
    ],
    "more of dicts": [
        *("{a: 1, b: 2} == {b: 2, 1: 1}", "digest(dict.fromkeys(range(a), b).values())"),
        *("digest({a: 1, 3: b}.popitem())", "sum({a: 1, 2: b}.keys() & {b, 2})"),
        """
        groups = collections.defaultdict(list)
        for n in range(a):
            groups[n % 3].append(b)
        return len(groups[5]) + digest(map(sum, groups.values()))
        """,
        "x = collections.defaultdict(lambda: 7); x[a] += b; return x[1] + len(x)",
        "x = TOTALS.copy(); x[a] += b; return x[1] + len(x)",
    ],
    "more of Counters": [
        *("digest((Counter([a, b, a]) | Counter([b, b])).values())", "Counter([a, b]).total()"),
        *("len(Counter([a, b, a]) & Counter([1, 2]))", "Counter('abc'[:a]) <= BAG"),
        *("Counter([a, b]) == Counter([b, 1])", "digest(Counter([a, b, a]).elements())"),
        "digest([k for k, _ in Counter([1, a, b, b]).most_common(2)])",
        "x = Counter([a]); x.update([b, a]); x.subtract({1: 2}); return digest(x.values())",
    ],
}


@pytest.mark.parametrize("topic", MUST_COMPILE)
def test_snippets_compile(topic):
    assert_calls_compile([function_of(source, SCOPE) for source in MUST_COMPILE[topic]])


def test_complex_choices_keep_their_types_and_signs():
    class Walk(clew.Problem):
        def start(self):
            return 0, 1

        def choices(self, state):
            return state[1], state[1] * -1j, -state[1]

        def extend(self, state, heading):
            return state[0] + 1, heading

        def is_solution(self, state):
            return state[0] == 4

    assert_compiles(Walk())
