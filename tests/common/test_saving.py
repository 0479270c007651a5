import os

import pytest

from topple import ToppleError
from topple.common.saving import save


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save(tmp_path / "a", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ToppleError, match="No space"):
        save(tmp_path / "a", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(os.name == "nt", reason="It needs links and named pipes.")
def test_a_link_is_followed_and_a_pipe_is_refused(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    save(tmp_path / "link", b"new")
    assert ((tmp_path / "link").is_symlink(), (tmp_path / "real").read_bytes()) == (True, b"new")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(ToppleError, match="pipe"):
        save(tmp_path / "pipe", b"new")
