"""Word lists as people write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import clew
from clew.puzzles import Unscramble
from clew.puzzles.unscramble.reading import read_words


def anagrams(letters, **options):
    return sorted(clew.solutions(Unscramble(letters, **options)))


@pytest.mark.parametrize(
    "text",
    [
        "stop\npost\ndrow\n",
        "\ufeff# my words\r\n\r\n STOP \r\nPost\r\nstop\r\ndrow",
        "A short word list\nstop\npost\ndrow\n",
        "stop, post, drow",
        "stop post\ndrow",
        'word,count\n"stop",120\npost,80\ndrow,1\n',
        "Words\r\rmot;nombre\rstop;1E+02\rpost;80\rdrow;1\r",
        "Word,POS,Definition\nstop,verb,halt\npost,noun,mail\ndrow,noun,an elf\n",
        "stop\tto halt\npost\tthe mail\ndrow\tan elf\n",
        "stop\tto halt\npost\tmail\ndrow\tan elf\n",
        "Tournament list\nDROW dark elf [n]\nPOST to mail [v]\nSTOP to halt [v]\n",
        "stop - halt\npost - mail\ndrow: dark elf\n",
        "word,translation\nstop,halt\npost,mail\ndrow,elfe\n",
        'meaning,word\n"halt, end",stop\na 5" stake,post\nelf,drow\n',
        'word,definition\nstop,"to halt\npots"\npost,mail\ndrow,elf\n',
        '["stop", "post", "drow"]',
        "['stop', 'post', 'drow']",
        '{\n "stop": 1,\n "post": 1,\n "drow": 1\n}',
        "stop, ice cream, post\ndrow, post\n",
        "stop,verb\npost,noun\ndrow,noun\n",
        "My words\nstop\tV\t9\npost\tN\t5\ndrow\tN\t1\n",
        "stop,easy\npost,easy\ndrow,easy\n",
        "Report\n\ntag;word;note\nverb;stop;seen\nnoun;post;\nnoun;drow;rare\n",
        "List\n----\nVerb:\n1) stop (verb)\n- post\n* drow\n",
        "Word\nstop\npost\ndrow\n",
        'words = ["stop", "post", "drow"]',
        '{"words": ["stop", "post", "drow"]}',
        '[{"word": "stop", "pos": "verb"}, {"word": "post"}, {"word": "drow"}]',
        "stop|post|drow",
        "stop 120\npost 80\ndrow 1\n",
        "1\tstop\t0.5\n2\tpost\t0.3\n3\tdrow\t0.1\n",
        "3\nstop/SG\npost/MD\ndrow\n",
    ],
)
def test_lists_as_people_write_them(text, tmp_path):
    (file := tmp_path / "words.txt").write_bytes(text.encode())
    assert anagrams("????", words=read_words(file)) == ["drow", "post", "stop"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# French\nstop,halte\npost,poste\n", "line 2: is 'halte' a word, or a note on 'stop'"),
        ("word\nstop\npost\n", "line 1: is 'word' a heading"),
    ],
)
def test_a_list_that_reads_two_ways_is_refused(text, message, tmp_path):
    (file := tmp_path / "words.txt").write_text(text)
    with pytest.raises(clew.InputError, match=message):
        read_words(file)


@given(
    st.text('ab \t\n\r,;"#/1.\0\u0301ß\\]^İ', max_size=20), st.text("ab?\u0301ß]^İ ½", max_size=4)
)
def test_any_list_is_read_or_refused(tmp_path_factory, text, letters):
    (file := tmp_path_factory.getbasetemp() / "fuzz-words.txt").write_bytes(text.encode())
    try:
        problem = Unscramble(letters, words=read_words(file), max_words=2)
    except clew.InputError:
        return
    plain = problem.ladder()["pruned by prefix"]
    assert sorted(clew.solutions(problem)) == sorted(clew.solutions(plain))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Animals\n\ncat\ndog\n", "cat dog"),
        ("Ant\ncat\ndog\n", "Ant cat dog"),
        ("Ant\n\ncat\n\ndog\n", "Ant cat dog"),
        ("word,count\ncat,3\ndog,4\nTotal,7\n", "cat dog"),
        ("cat 3\ndog 4\ntotal 2\n", "cat dog total"),
    ],
)
def test_a_title_and_a_total_are_not_words(text, words, tmp_path):
    (file := tmp_path / "words").write_text(text)
    assert [*filter(str.isalpha, read_words(file))] == words.split()
