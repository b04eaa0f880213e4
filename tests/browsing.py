"""What the tests in a browser share."""

import os

import pytest

SCRUB = """(step) => {
  const scrub = document.querySelector("#scrub");
  scrub.value = step;
  scrub.dispatchEvent(new Event("input"));
}"""


def lacking(reason):
    """What a developer's machine may lack, CI must have."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def step(page):
    return int(page.get_attribute("body", "data-step"))


def middle(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(page, selector, **options):
    page.mouse.click(*middle(page, selector), **options)
