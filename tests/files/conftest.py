import pytest

import topple


@pytest.fixture
def read(tmp_path):
    """Check bytes as a file with a suffix."""

    def check(suffix, data, **options):
        path = tmp_path / f"model{suffix}"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return topple.check(path, **options)

    return check
