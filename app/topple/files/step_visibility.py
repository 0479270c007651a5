"""Takes the hidden bodies out of a STEP file's text, as the tessellator would weigh them.

An INVISIBILITY entity (ISO 10303-46) lists styled items, layers and representations, which lead to the bodies. A body
is left out by striking it from the items of the shape representations that hold it.
"""

from typing import NamedTuple

from topple.files.step_entities import Entity, parse_entities

_BODIES = (
    b"MANIFOLD_SOLID_BREP",
    b"BREP_WITH_VOIDS",
    b"FACETED_BREP",
    b"SHELL_BASED_SURFACE_MODEL",
    b"TESSELLATED_SOLID",
    b"TESSELLATED_SHELL",
)
_FACES = (b"ADVANCED_FACE", b"FACE_SURFACE")
_SHELLS = (b"CLOSED_SHELL", b"OPEN_SHELL", b"ORIENTED_CLOSED_SHELL")


class Visible(NamedTuple):
    """A STEP file without its hidden bodies."""

    data: bytes
    hidden_count: int = 0
    is_empty: bool = False  # Every body was hidden.
    is_doubtful: bool = False  # It also hides something that cannot be struck out: a face, or one copy of a part.


def without_hidden_bodies(data: bytes) -> Visible:
    """Return the file with no shape representation holding a hidden body, and what was found on the way."""
    if b"INVISIBILITY" not in data:
        return Visible(data)
    entities = parse_entities(data)
    marked, hides_a_copy = _marked_invisible(entities)
    bodies = {number: _faces(number, entities) for number, each in entities.items() if each.kind in _BODIES}
    marked_faces = {face for number in marked - bodies.keys() for face in _faces(number, entities)}
    hidden = {number for number, faces in bodies.items() if number in marked or (faces and faces <= marked_faces)}
    hides_a_face = any(faces & marked_faces for number, faces in bodies.items() if number not in hidden)
    pieces, done = [], 0
    for kind, references, (start, end) in entities.values():
        if kind.endswith(b"SHAPE_REPRESENTATION") and hidden.intersection(references):
            *items, context = references
            kept = b",".join(b"#%d" % item for item in items if item not in hidden)
            pieces += [data[done:start], b"('',(%s),#%d)" % (kept, context)]
            done = end
    is_empty = bool(hidden) and hidden == bodies.keys()
    return Visible(b"".join([*pieces, data[done:]]), len(hidden), is_empty, hides_a_copy or hides_a_face)


def _marked_invisible(entities: dict[int, Entity]) -> tuple[set[int], bool]:
    """Return the entities that are invisible wherever they are used, and whether a shape is so in one place only."""
    waiting = [number for each in entities.values() if each.kind == b"INVISIBILITY" for number in each.references]
    marked: set[int] = set()
    hides_a_copy = False
    while waiting:
        if (number := waiting.pop()) in marked or number not in entities:
            continue
        marked.add(number)
        kind, references, _ = entities[number]
        if kind.endswith(b"STYLED_ITEM"):
            kinds = {each: entities[each].kind for each in references if each in entities}
            item = [each for each in kinds if not kinds[each].startswith(b"PRESENTATION_STYLE")][:1]
            if kind.startswith(b"CONTEXT_DEPENDENT") or b"PRESENTATION_STYLE_BY_CONTEXT" in kinds.values():
                hides_a_copy = True
            else:
                waiting += item
        elif kind == b"PRESENTATION_LAYER_ASSIGNMENT" or kind.endswith(b"SHAPE_REPRESENTATION"):
            waiting += references
        elif kind == b"MAPPED_ITEM":
            hides_a_copy = True
    return marked, hides_a_copy


def _faces(number: int, entities: dict[int, Entity]) -> set[int]:
    """Return the faces that a body, a shell or a face consists of. Anything else has none."""
    seen, waiting = set[int](), [number]
    while waiting:
        if (each := waiting.pop()) in entities and each not in seen:
            seen.add(each)
            if entities[each].kind in _BODIES + _SHELLS:
                waiting += entities[each].references
    return {each for each in seen if entities[each].kind in _FACES}
