import subprocess
import sys

from topple.common.scratch import PLACE_VARIABLE, ScratchFolder, clear_abandoned_folders


def test_only_the_folders_of_a_killed_run_are_cleared(tmp_path, monkeypatch):
    monkeypatch.setenv(PLACE_VARIABLE, str(tmp_path))
    own, users = ScratchFolder(), tmp_path / "topple-models"
    users.mkdir()
    script = "from topple.common.scratch import *; kept = ScratchFolder(); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        clear_abandoned_folders()
        assert len(list(tmp_path.iterdir())) == 3
        other.kill()
        other.wait()
    clear_abandoned_folders()
    assert set(tmp_path.iterdir()) == {own.path, users}
