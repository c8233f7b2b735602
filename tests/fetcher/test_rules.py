import base64
import json

import pytest

from anchorline.fetcher.rules import Rules, agent_name
from tests.support.needs import public_data

# These rest on quirks of Google's own parser.
QUIRKS = (
    "non-ascii-paths/1/1",
    "non-ascii-paths/2/1",
    "non-ascii-paths/3/0",
    "369883/0/6",
    "369883/0/7",
    "369883/0/8",
    "BOM-characters/1/0",
    "BOM-characters/2/0",
)


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        ("User-agent: Anchor\nDisallow: /", True),
        ("User-agent: Anchorline-Images\nDisallow: /", True),
        ("User-agent: ours\nDisallow: /", True),
        ("User-agent: ANCHORLINE/9.9 # us\nDisallow: /", False),
        ("User-agent: *\nDisallow: /\n\nUser-agent: anchorline\nDisallow:", True),
        ("User-agent: other\rUser-agent: *\rDisallow: /p*e$", False),
    ],
)
def test_a_group_is_ours_by_its_whole_name(robots, allowed):
    assert Rules(robots.encode(), agent_name("Anchorline/0.1")).allow("http://a.test/page") is allowed


def test_the_public_robots_cases_agree():
    cases = [json.loads(line) for line in public_data("robots/cases.jsonl").read_text().splitlines()]
    cases = [
        case
        for case in cases
        if case["type"] == "standard" and not case["id"].endswith(QUIRKS) and not case["url"].endswith("/robots.txt")
    ]
    wrong = [
        case["id"]
        for case in cases
        if Rules(base64.b64decode(case["robots_b64"]), agent_name(case["user_agent"])).allow(case["url"])
        != (case["expected"] == "allowed")
    ]
    assert len(cases) > 350 and not wrong
