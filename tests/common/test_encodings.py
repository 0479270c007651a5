from itertools import product

import pytest

from topple.common.encodings import decode_text
from topple.files.read import parse_mesh
from topple.hanoi.notation import read_moves

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize(
    ("line", "encoding"),
    [
        *product(["{}->{}\n", "{} {}\r\n", "Déplacer de {} à {}\n"], ENCODINGS),
        *product(["{} → {}\n", "{}→{}\n"], ["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    ],
)
def test_a_short_list_reads_in_any_encoding(line, encoding):
    moves = [("A", "B"), ("A", "C"), ("B", "C")]
    text = decode_text("".join(line.format(*move) for move in moves).encode(encoding))
    assert [(each.source, each.target) for each in read_moves(text).entries] == moves


@pytest.mark.parametrize("encoding", [*ENCODINGS, "cp1252"])
def test_names_in_a_mesh_keep_their_accents(encoding):
    text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no Größe\nf 1 2 3\no Cœur\nf 1 2 4\no M3×10\nf 1 3 4\n"
    assert [part.name for part in parse_mesh(text.encode(encoding), ".obj").parts] == ["Größe", "Cœur", "M3×10"]
