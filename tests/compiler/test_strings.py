"""The methods of strings, and formats, on random strings: atoms, and ones that a hook builds."""

import random
import sys

import pytest
from differential import Calls, assert_calls_compile, compare, function_of
from snippets import SCOPE

from clew.compiler.library.letters import TABLE_LENGTH
from clew.compiler.library.strings import LINE_ENDS, SPACES

TESTS = "alpha alnum digit decimal numeric space ascii printable lower upper title identifier"
CASES = "lower", "upper", "swapcase", "casefold", "title", "capitalize"

# In each, `s` and `t` are strings, and `i` and `j` are small numbers.
SOURCES = {
    "searching": [
        *(f"s.{name}(t, i, j)" for name in ("find", "rfind", "count", "startswith", "endswith")),
        *("s.index(t)", "s.rindex('a')", "s.rfind(t, i)", "s.find('ab', None, j)", "s.count('a')"),
        *("s.count(t)", "s.startswith(('a', t))", "s.endswith(('b', 'a ', ''), i)"),
        *("t in s", "s[i] in 'ab'", "s[i] in t", "'a' in s", "'ab' in s"),
    ],
    "trimming": [
        *("spell(s.strip())", "spell(s.lstrip(t))", "spell(s.rstrip('a '))"),
        *("spell(s.removeprefix(t))", "spell(s.removesuffix(t))"),
        *("each(s.partition(t))", "each(s.rpartition(t))", "each(map(str.strip, (s, t)))"),
    ],
    "splitting": [
        *("each(s.split())", "each(s.split(t))", "each(s.split(None, i))", "each(s.split(t, i))"),
        *("each(s.rsplit(maxsplit=i))", "each(s.rsplit(t, i))", "each('a b'.split()) + i"),
        *("each(s.splitlines())", "each(s.splitlines(keepends=i > 0))"),
    ],
    "building": [
        *("spell(t.join(s))", "spell(''.join(sorted(s)))", "spell(', '.join((s, t, 'x')))"),
        *("spell(s.replace(t or 'a', 'xyz', i))", "spell(s.replace('a', t))"),
        *("spell(s.ljust(i))", "spell(s.rjust(i, t))", "spell(s.center(i + j, '*'))"),
        *("spell(('-+0'[j % 3] + t).zfill(i))", "spell(s.zfill(i))"),
        "spell(s.translate(CIPHER))",
        "spell(s.translate(str.maketrans('ab', 'ba', ' ')))",
    ],
    "letters": [
        *(f"s.is{name}() + 2 * t.is{name}()" for name in TESTS.split()),
        *(f"spell(s.{name}())" for name in CASES),
        "spell(s[i].upper())",
    ],
}
NUMERALS = {
    "reading": [
        *("int(TEXTS[a + b][:])", "int(TEXTS[a], 16)", "int(TEXTS[a][b], 36)"),
        *("int(str(a * 5), base=b + 8)", "int(bin(abs(a))[2:], 2)", "int(hex(a * a * 7)[2:], 16)"),
    ],
    "writing": [
        f"spell({text})"
        for text in (
            *("hex(a * 47)", "oct(a * 9)", "repr(a)", "str(a > b)", "str(a or None)"),
            *("str((1, 'x', None)[a])", "repr(NAMES[a])", "str((a, b))", "str(TABLE[:a])"),
            *("str(tuple(TABLE[:a]))", "str([(a, 'x'), (b, NAMES[b])])", "str(find(a, b))"),
        )
    ],
    "formats": [
        f'spell(f"{{a * 37:{spec}}}")'
        for spec in ("02d", "b", "08b", "#x", "#06X", "+", " 5d", "<4", "*^6", "=5", "<05", "o")
    ],
    "templates": [
        f"spell({text})"
        for text in (
            *("f'{a!r}:{b!s:>3}|{NAMES[b]!r}'", "f'{NAMES[a]:^6}'", "f'{a:0{len(TABLE)}b}'"),
            *("f'{a > 0:d}{b > 0}'", "format(a, 'b')", "'{}-{:2}{{'.format(a, NAMES[b])"),
            *("'{1}{0:03}{x!r}'.format(a, b, x=a)", "'%s,%r' % (a, b)"),
            *("str.__mod__('%03d%%%-3s|%x', (a, b, a * 9))", "str.__mod__('%2s', NAMES[a])"),
        )
    ],
}


def each(texts):
    return SCOPE["digest"](map(SCOPE["spell"], texts))


def functions(sources, samples, built):
    cut = "[:]" * built
    scope = {**SCOPE, "each": each, "SAMPLES": samples, "CIPHER": {97: "xy", 98: None, 32: 95}}
    head = f"s, t, i, j = SAMPLES[a]; s, t = s{cut}, t{cut}"
    return [function_of(f"{head}; return {source}", scope) for source in sources]


def random_samples(alphabet, count):
    dice = random.Random(alphabet)

    def text(longest):
        return "".join(dice.choices(alphabet, k=dice.randint(0, longest)))

    return [(text(7), text(2), dice.randint(-4, 8), dice.randint(-4, 8)) for _ in range(count)]


@pytest.mark.parametrize("built", [False, True], ids=["atoms", "built"])
@pytest.mark.parametrize("topic", SOURCES)
def test_methods(topic, built):
    samples = random_samples("aaab ", 200)
    samples += random_samples(
        "aB1_ \u00e9\u0416" if topic == "letters" else "a\r\n\u2003\u2588", 200
    )
    inputs = [(at, 0) for at in range(len(samples))]
    assert_calls_compile(functions(SOURCES[topic], samples, built), inputs)


def test_every_letter_is_exact_or_handed_over():
    letters = [*map(chr, range(TABLE_LENGTH + 9)), "\U0001d400"]
    samples = [(f"{letter}a{letter}", letter, 0, 0) for letter in letters]
    problem = Calls(functions(SOURCES["letters"], samples, True), enumerate([0] * len(samples)))
    assert len({at for _, at, *_ in compare(problem)}) < 30


def test_the_spaces_and_line_ends_are_pythons():
    letters = "".join(map(chr, range(sys.maxunicode + 1)))
    assert {*map(ord, filter(str.isspace, letters))} == SPACES
    assert {ord(line[-1]) for line in letters.splitlines(keepends=True)[:-1]} == LINE_ENDS


@pytest.mark.parametrize("topic", NUMERALS)
def test_numerals(topic):
    scope = {**SCOPE, "TEXTS": ["12", "-7", "+03", " 4 ", "", "-", "fF", "1 2", "  ", "@`", "z{"]}
    assert_calls_compile([function_of(source, scope) for source in NUMERALS[topic]])


def test_rare_numerals_are_handed_over():
    texts = ["1_0", "\t3", "\u0663", "0x1f", "0" * 5000, "it's", "\\", "\u00e9"]
    sources = "int(TEXTS[a])", "int(TEXTS[a], b)", "spell(repr(TEXTS[a]))"
    inputs = [(at, base) for at in range(len(texts)) for base in (0, 1, 16, 37)]
    compare(Calls([function_of(source, {**SCOPE, "TEXTS": texts}) for source in sources], inputs))
