import itertools
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clew
from clew.puzzles import Unscramble
from clew.puzzles.unscramble.words import ENGLISH


def is_anagram(phrase, letters):
    phrase = phrase.replace(" ", "")
    return len(phrase) == len(letters) and not Counter(letters.replace("?", "")) - Counter(phrase)


def anagrams(letters, **options):
    return sorted(clew.solutions(Unscramble(letters, **options)))


@given(
    st.text("aabbc?", min_size=1, max_size=6),
    st.lists(st.text("abcd", min_size=1, max_size=3), min_size=4, max_size=12),
    st.integers(1, 4),
    st.integers(1, 2),
)
def test_against_brute_force(letters, words, max_words, min_length):
    pool = sorted({word for word in words if len(word) >= min_length})
    bags = (itertools.combinations_with_replacement(pool, k + 1) for k in range(max_words))
    phrases = map(" ".join, itertools.chain(*bags))
    expected = sorted(phrase for phrase in phrases if is_anagram(phrase, letters))
    problem = Unscramble(letters, words=words, max_words=max_words, min_length=min_length)
    for rung in problem.ladder().values():
        assert sorted(clew.solutions(rung, engine="python")) == expected
    assert clew.count(problem, engine="python") == len(expected)
    assert set(clew.sample(problem, 3, seed=1, engine="python")) <= set(expected)


@pytest.mark.parametrize(("letters", "max_words"), [("dormitory", None), ("puzzl?", 3)])
def test_compiled_phrases(letters, max_words):
    problem = Unscramble(letters, max_words=max_words)
    found = list(clew.solutions(problem, engine="compiled"))
    assert all(is_anagram(phrase, letters) for phrase in found)
    assert len(set(found)) == len(found) == clew.count(problem, engine="python") > 0
    plain = problem.ladder()["pruned by prefix"]
    assert sorted(found) == sorted(clew.solutions(plain, engine="python"))


def test_english():
    assert anagrams("P, t-o S!") == ["opts", "post", "pots", "spot", "stop", "tops"]
    assert anagrams("?") == ["a", "i"]
    assert anagrams("éfac") == ["cafe", "face"]
    assert anagrams("aaabnn") == ["banana"]
    assert "dirty room" in anagrams("dormitory", max_words=2)
    assert "Kevin Atkinson" in ENGLISH.with_name("english.LICENSE").read_text("utf-8")


def test_other_languages():
    french = ["côte", "Cote", "co\u0302te\u0301", "côté", "écot"]
    assert anagrams("TÔCE", words=french) == ["cote", "côte", "côté", "écot"]
    assert anagrams("TÔCE", words=french, keep_accents=True) == ["côte"]
    assert anagrams("SSUF", words=["Fuß"]) == ["fuß"]
    assert anagrams("ймо", words=["мой", "мои"]) == ["мой"]
    assert anagrams("ΣΩΦ", words=["φως"]) == ["φως"]
    assert anagrams("मान", words=["नाम", "नम"]) == ["नाम"]
    assert anagrams("ts?i", words=["it's", "its", "r2d2"]) == []
    assert anagrams("tsi", words=["it's", "its"]) == ["it's", "its"]


def test_the_command_line(cli, tmp_path):
    assert cli("list unscramble ptos").out.split() == anagrams("ptos")
    assert cli("solve unscramble 'zzi?a'").out == "pizza\n"
    assert "dormitory" in cli("list unscramble dirty room").out
    assert cli("solve unscramble qqq").status == 1
    (empty := tmp_path / "empty.txt").touch()
    for arguments in "''", "r2d2", "a" * 101, "ab --max-words 0", f"ab --words {empty}":
        assert cli(f"solve unscramble {arguments}").status == 2


@pytest.mark.parametrize("letters", ["p_os", "p*os"])
def test_other_signs_for_a_blank_are_not_dropped(letters):
    with pytest.raises(clew.InputError, match=r"write \? for a blank"):
        Unscramble(letters)
