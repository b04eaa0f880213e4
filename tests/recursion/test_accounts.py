"""A site hands calls over only while that gains, and remembers whether it did."""

import time

import pytest
from forcing import Generous, Way, compare, has_compiled

from clew.recursion.sites import FIRST_RACE, FIRST_WAIT, UNPAID_WAIT, Settings, Site


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


@pytest.fixture
def new_site(tmp_path, monkeypatch):
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path))
    sites = []

    def new_site():
        sites.append(site := Site(fib.__code__, Settings(), sites))
        site.read_note()
        site.seen = FIRST_WAIT
        return site

    return new_site


@pytest.mark.parametrize(("compiled", "is_due"), [(0.000005, False), (0.0001, True)])
def test_tiny_calls_end_in_a_rest(compiled, is_due, new_site):
    site = new_site()
    for _ in range(5000):
        site.earn(compiled, 0.0001)
    assert site.is_due() == is_due


def test_a_race_replaces_the_guess_at_the_speedup(new_site, monkeypatch):
    site = new_site()
    for _ in range(FIRST_RACE):
        assert not site.wants_race(0.0001, 0.001)
        site.earn(0.0001, 0.001)
    assert site.wants_race(0.0001, 0.001)
    assert site.gain > 0
    monkeypatch.setattr("clew.recursion.sites.thread_time", iter([0, 0.0004]).__next__)
    end = site.begin_race(0.0001)
    assert not site.is_due()
    end()
    assert (site.is_due(), site.speedup) == (True, pytest.approx(4))
    assert site.gain < 0


@pytest.mark.parametrize(("price", "waits"), [(0.1, False), (3, True)])
def test_the_next_run_waits_if_translating_cost_more_than_it_saved(price, waits, new_site):
    site = new_site()
    with site.translating():
        site.price = price
    site.earn(0.05, 0.001)
    site.leave_note()
    assert (new_site().wait > UNPAID_WAIT) == waits


def test_the_functions_of_a_program_share_one_head_start(new_site):
    first, second = new_site(), new_site()
    assert second.allowance() > 0
    first.price = 2
    assert second.allowance() < 0


def test_data_that_has_grown_heavy_is_left_to_python(tmp_path, monkeypatch):
    source = """
        class Node:
            def __init__(self, children):
                self.children = children
        @clew.fast
        def first(node):
            return 1 + first(node.children[0]) if node.children else 0
        print(first(Node([Node([])])), first(Node([Node([]) for _ in range(20_000)])))
        """
    monkeypatch.setattr(Generous, "allowance", lambda self, has_memo=False: 0.01)
    outcome, [[site]] = compare(tmp_path, source, [Way()])
    assert outcome.printed[0] == "1 1"
    assert has_compiled([site])
    assert "longer to copy" in site.cause


def test_the_accounts_are_kept_where_threads_have_no_clock(tmp_path, monkeypatch):
    source = """
        @clew.fast
        def fib(n):
            return n if n < 2 else fib(n - 1) + fib(n - 2)
        print(fib(10))
        """
    monkeypatch.delattr(time, "thread_time")  # as in Pyodide
    _, [sites] = compare(tmp_path, source, [Way()])
    assert has_compiled(sites)
