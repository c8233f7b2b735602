import pytest

from anchorline import InputError
from anchorline.api.options import CrawlOptions, Where
from anchorline.config.declarations import declarations
from anchorline.config.sources import gather
from tests.support.needs import ROOT


def test_an_option_beats_a_variable_which_beats_the_file(tmp_path, monkeypatch):
    (tmp_path / "a.toml").write_text("delay = 1\nper-host = 1\nmax_depth = 1\nmax_pages = 'none'")
    monkeypatch.setenv("ANCHORLINE_DELAY", "2")
    monkeypatch.setenv("ANCHORLINE_PER_HOST", "2")
    monkeypatch.setenv("ANCHORLINE_ALLOW_NETWORK", "10.1.2.3/8, ::1")
    monkeypatch.setenv("ANCHORLINE_INCLUDE", "[a-z]{1,3}")
    monkeypatch.setenv("ANCHORLINE_EXCLUDE", '["a", "b"]')
    assert gather(tmp_path / "a.toml", {"delay": "0.5"}).policy == {
        "delay": 0.5,
        "per_host": 2,
        "max_depth": 1,
        "max_pages": None,
        "allow_network": ("10.0.0.0/8", "::1/128"),
        "include": ("[a-z]{1,3}",),
        "exclude": ("a", "b"),
    }


@pytest.mark.parametrize(
    "saved",
    ["\ufeffdelay = 2\r\n".encode(), "delay = 2\r\n".encode("utf-16"), "# café\rdelay = '2'\r".encode("cp1252")],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "a.toml").write_bytes(saved)
    assert gather(tmp_path / "a.toml", {}).policy == {"delay": 2.0}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("dealy = 1", "unknown setting 'dealy'; did you mean 'delay'"),
        ("delay = nan", "delay must be a number from 0"),
        ("per_host = true", "per_host must be a whole number"),
        ("delay = ", "not valid TOML.*line 1|not valid TOML.*end of document"),
        ('exclude = ["\\.pdf"]', "single quotes"),
        ("max_pages = 1\nmax-pages = 2", "given twice"),
        ("[sites]\nprefix = 'a.test'", r"under a line \[\[sites\]\]"),
        ("[[sites]]\ndelay = 1", "entry 1 has no prefix"),
        ("[[sites]]\nprefix = 'a.test'\n[[sites]]\nprefix = 'http://a.test/'", "entry 2 repeats"),
        ("[[sites]]\nprefix = 'a.test'\ninclude = '('", "entry 1: include: '\\(' is not a regular expression"),
        ('user_agent = "a\\r\\nX: y"', "printable ASCII"),
        ("seeds = [1]", "seeds must be a list of URLs"),
        ("x = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_a_file_is_named(tmp_path, text, complaint):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(InputError, match=complaint):
        gather(tmp_path / "a.toml", {})


def test_every_setting_is_in_the_python_api_and_the_docs():
    assert {*CrawlOptions.__annotations__, *Where.__annotations__} <= set(declarations())
    assert {name for name, declared in declarations().items() if declared.stored} <= set(CrawlOptions.__annotations__)
    page = (ROOT / "docs" / "settings.md").read_text()
    assert [name for name, it in declarations().items() if f"`{it.flag} " not in page and f"`{name}" not in page] == []
