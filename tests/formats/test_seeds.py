import pytest

from anchorline import InputError
from anchorline.formats.seeds import read_seeds

LIST = '# Café sites\nhttps://a.test/x#part  # the first\n\n  b.test\t\n"http://c.test/"\n'


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    (tmp_path / "seeds").write_bytes(LIST.replace("\n", line_end).encode(encoding))
    assert read_seeds(tmp_path / "seeds") == ["https://a.test/x", "https://b.test/", "http://c.test/"]


def test_a_bad_line_is_reported_with_its_number_and_the_rest_load(tmp_path, caplog):
    (tmp_path / "seeds").write_bytes(b"url\na.test\nftp://b.test/\nc.test/caf\xe9\n")
    assert read_seeds(tmp_path / "seeds") == ["https://a.test/"]
    assert [message.split(", ")[1][:6] for message in caplog.messages] == ["line 1", "line 3", "line 4"]


@pytest.mark.parametrize(("saved", "complaint"), [(b"# none\n", "no seeds"), (b"PK\3\4\0", "not a text file")])
def test_a_file_with_no_seed_is_refused(tmp_path, saved, complaint):
    (tmp_path / "seeds").write_bytes(saved)
    with pytest.raises(InputError, match=complaint):
        read_seeds(tmp_path / "seeds")
