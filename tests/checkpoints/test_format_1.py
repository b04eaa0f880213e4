"""Files of format 1 resume, though their digests saw less. Release 0.1.0 wrote the samples."""

import re
import shutil
from pathlib import Path

import pytest
from unseen import Codes

import clew


@pytest.fixture
def sample(tmp_path):
    return lambda name: shutil.copy(Path(__file__).with_name(f"{name}.v1.sqlite"), tmp_path)


def test_an_unfinished_run_resumes_and_is_then_checked_in_full(sample):
    file = sample("unseen")
    assert clew.count(Codes(re.compile("123")), checkpoint=file, max_nodes=6000) == 20
    assert clew.count(Codes(re.compile("123")), checkpoint=file, max_nodes=1) == 20
    with pytest.raises(clew.InputError, match="its `pattern` differs"):
        clew.count(Codes(re.compile("7777")), checkpoint=file)


def test_the_old_digests_still_refuse(sample):
    with pytest.raises(clew.InputError, match="its `length` differs"):
        clew.count(Codes(re.compile("123"), 5), checkpoint=sample("unseen"))


@pytest.mark.parametrize(("pattern", "answer"), [("123", 20), ("7777", 1)])
def test_a_finished_run_is_searched_again_if_its_data_was_not_seen(pattern, answer, sample):
    file = sample("unseen-finished")
    with pytest.warns(UserWarning, match="could not check the `pattern`.*count was 20"):
        assert clew.count(Codes(re.compile(pattern)), checkpoint=file) == answer
    assert clew.count(Codes(re.compile(pattern)), checkpoint=file, max_nodes=1) == answer
