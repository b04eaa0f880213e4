"""What puzzle authors write must compile, and give Python's answers."""

import pytest
from differential import assert_calls_compile, function_of
from snippets import MUST_COMPILE, SCOPE


@pytest.mark.parametrize("topic", MUST_COMPILE)
def test_snippets_compile(topic):
    assert_calls_compile([function_of(source, SCOPE) for source in MUST_COMPILE[topic]])
