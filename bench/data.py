"""Other people's test files, which are no part of the project."""

import os
from pathlib import Path

PUBLIC_DATA = Path(os.environ.get("ANCHORLINE_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


def public_data(name: str) -> Path:
    if not (PUBLIC_DATA / name).exists():
        raise SystemExit(f"There is no {name} in {PUBLIC_DATA}; set ANCHORLINE_TEST_DATA.")
    return PUBLIC_DATA / name
