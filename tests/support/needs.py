"""What some tests need beside the package. Where it is missing they skip and say why; in CI they fail."""

import os
from pathlib import Path

import pytest

from bench.data import PUBLIC_DATA

ROOT = Path(__file__).parents[2]


def need(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def public_data(name):
    """Other people's test files are no part of the project, so even CI may lack them."""
    if not (PUBLIC_DATA / name).exists():
        pytest.skip(f"there is no {name} in {PUBLIC_DATA}; set ANCHORLINE_TEST_DATA")
    return PUBLIC_DATA / name
