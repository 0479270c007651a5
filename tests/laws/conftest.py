import pytest

pytest.register_assert_rewrite("answers")


@pytest.fixture
def written(specimen, tmp_path):
    return specimen.write(tmp_path)
