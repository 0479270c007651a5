import inspect

import pytest

from topple.common.choices import MODEL_SUFFIXES
from topple.files.read import FORMATS


def test_each_suffix_on_offer_has_exactly_one_reader():
    assert sorted(suffix for each in FORMATS for suffix in each.suffixes) == sorted(MODEL_SUFFIXES)


@pytest.mark.parametrize("file_format", FORMATS, ids=lambda each: each.module)
def test_each_reader_exists_and_takes_what_the_table_says(file_format):
    parameters = list(inspect.signature(file_format.load_reader()).parameters)
    more = ["folder", "read_mesh"] if file_format.takes_reader else ["folder"] if file_format.takes_folder else []
    assert parameters == ["data", *more]
