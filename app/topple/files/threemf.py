"""Reads 3MF files, with the production extension and the objects, the part types and the bed of slicer projects."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import numpy as np

from topple.common.choices import MILLIMETRES
from topple.common.progress import checkpoint
from topple.files.markup import parse_xml
from topple.files.omissions import UNPLACED, left_out
from topple.files.project_objects import BuildItem, Volume, with_print_objects
from topple.files.refusals import check_bytes, check_instances, cut_off, damaged, unsupported
from topple.files.scene import Node, Shape, flatten, memoize_nodes
from topple.files.slicer_projects import (
    MODIFIER,
    NEGATIVE,
    SOLID,
    component_settings,
    cura_overrides,
    is_slicer_project,
    object_kind,
    overrides_in,
    plate_overrides,
    read_height_ranges,
    read_profile,
    setting,
)
from topple.files.text import as_utf8
from topple.files.threemf_tables import extract_tables
from topple.geometry.appearance import Appearance
from topple.geometry.arrays import Floats, drop_unused_vertices
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import affine_matrix

_ObjectKey = tuple[str, str]  # A model's path in the archive, and an object's id there.
_UNITS = {"micron": "um", "millimeter": "mm", "centimeter": "cm", "inch": "in", "foot": "ft", "meter": "m"}
_ACCEPTED_EXTENSIONS = ("production", "material", "slice", "trianglesets", "beamlattice")  # A used lattice is refused.
_BLOCK_BYTES = 1 << 23


@dataclass(frozen=True, eq=False)
class Model:
    """One model file of the archive: its XML, its objects by id, and the vertex and triangle tables taken from it."""

    path: str
    root: Element
    objects: dict[str, Element]
    tables: list[Floats]


@dataclass(frozen=True, eq=False)
class _Object:
    """What a slicer knows of an object, beyond the triangles that it prints."""

    name: str = ""
    overrides: dict[str, str] = field(default_factory=dict)
    parts: list[Volume] = field(default_factory=list)
    modifiers: list[Volume] = field(default_factory=list)


def read_3mf(data: bytes) -> Mesh:
    """Return the printable objects of a 3MF file as one mesh, with what a slicer project says about each."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return Package(archive).mesh()
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise cut_off("it is not a whole zip archive, as a 3MF file is") from error
    except RuntimeError as error:
        raise unsupported("encryption or an unusual compression") from error


class Package:
    """An open 3MF archive, with the slicer's settings for each object. Its models are loaded on first use."""

    reads_properties = False  # Those that give triangles their colours.

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._unpacked_bytes = archive, 0
        self._entries = {normalise_path(entry.filename): entry for entry in archive.infolist()}
        self._model = cache(self._load_model)
        self._skipped_volumes = self._not_meshes = self._coarse_meshes = 0
        links = self._optional_xml("_rels/.rels")
        starts = [link.get("Target", "") for link in links if link.get("Type", "").endswith("/3dmodel")]
        self._root_path = normalise_path(starts[0] if starts else "3D/3dmodel.model")
        configs = [self._optional_xml(f"Metadata/{name}.config") for name in ("Slic3r_PE_model", "model_settings")]
        self._slicer_settings = {each.get("id"): each for config in configs for each in config.findall("object")}
        self._plates = plate_overrides(configs[1])
        self._objects: dict[_ObjectKey, _Object] = {}

    def roots(self) -> list[Node]:
        """Return a node for each build item that is printed."""
        get = memoize_nodes(self._build_node)
        return [self._place_object(item, self._root_path, get) for item in self._items()[1]]

    def _items(self) -> tuple[list[Element], list[Element]]:
        """Return all the build items, and those that are printed."""
        items = self._model(self._root_path).root.findall("build/item")
        return items, [item for item in items if item.get("printable") not in ("0", "false")] or items

    def mesh(self) -> Mesh:
        """Return the build items as one mesh, with notes on what was left out."""
        root, (items, printed), roots = self._model(self._root_path).root, self._items(), self.roots()
        notes = list[str]()
        notes += left_out("Unprinted objects", len(items) - len(printed))
        notes += left_out(UNPLACED, self._count_unplaced())
        notes += left_out("Objects that are not meshes", self._not_meshes)
        if self._coarse_meshes:
            notes.append("Its slices are left out, and the mesh beside them is only a rough copy.")
        mesh = flatten(
            roots,
            units=_units(root),
            up_declared=True,
            notes=tuple(notes),
            confidence="uncertain" if self._not_meshes or self._coarse_meshes else "exact",
        )
        is_project = is_slicer_project(root, self._entries)
        if is_project and mesh.vertices[:, 2].max() > 0:  # Slicers lift a model that is wholly below the bed.
            mesh = replace(mesh, parts=tuple(replace(part, bed_z=0.0) for part in mesh.parts))
        if is_project or self._slicer_settings:
            mesh = self._with_objects(mesh, items, printed, is_project=is_project)
        if self._skipped_volumes and not any(each.modifiers for each in mesh.objects):
            note = f"Modifiers and supports weigh nothing; the file has {self._skipped_volumes:,}."
            mesh = replace(mesh, notes=(note, *mesh.notes))
        return mesh

    def _with_objects(self, mesh: Mesh, items: list[Element], printed: list[Element], *, is_project: bool) -> Mesh:
        """Return the mesh with an object for each of the `printed` items, unless no slicer saved several."""
        root = self._model(self._root_path).root
        profile = read_profile(root, self._entries, self._read)
        ranges = read_height_ranges(self._entries, self._read, profile)
        places, instances, built = dict[_ObjectKey, str](), Counter[_ObjectKey](), dict[Element, BuildItem]()
        for item in items:
            key, matrix = self._original(item)
            place = places.setdefault(key, str(len(places) + 1))
            plate = self._plates.get((key[1], str(instances[key])), {})
            instances[key] += 1
            own = self._objects.get(key, _Object())
            built[item] = BuildItem(
                own.name, matrix, plate | own.overrides, own.parts, own.modifiers, ranges.get(place, ())
            )
        is_cura = not self._slicer_settings
        project = with_print_objects(mesh, [built[item] for item in printed], profile, modifiers_reach_all=is_cura)
        says_more = any(each.setup or each.modifiers for each in project.objects)
        if not (is_project or says_more or any(part.material for part in project.parts)):
            return mesh
        if not is_project and len(project.objects) > 1:
            profile.note("No slicer saved it, so it is one body, and the settings of its objects are left out.")
            project = mesh
        return replace(project, notes=(*mesh.notes, *profile.notes))

    def _original(self, item: Element) -> tuple[_ObjectKey, Floats]:
        """Return the object that an item places, and the matrix that places it.

        PrusaSlicer writes each further instance as an object whose one component is the first.
        """
        key, matrix = _object_key(item, self._root_path), _matrix(item)
        element = self._model(key[0]).objects.get(key[1], Element(""))
        components = element.findall("components/component")
        if len(components) == 1 and key[1] not in self._slicer_settings and element.find("mesh") is None:
            path, number = _object_key(components[0], key[0])
            if path == self._root_path and number in self._slicer_settings:
                return (path, number), matrix @ _matrix(components[0])
        return key, matrix

    def _count_unplaced(self) -> int:
        """Return how many objects of the main model neither a build item nor a component refers to."""
        path, model = self._root_path, self._model(self._root_path)
        references = [*model.root.iter("item"), *model.root.iter("component")]
        placed = {each.get("objectid") for each in references if normalise_path(each.get("path", path)) == path}
        return len(model.objects.keys() - placed)

    def _place_object(self, reference: Element, path: str, get: Callable[[_ObjectKey], Node]) -> Node:
        """Return a node that places the object which a build item or a component refers to."""
        return Node("", _matrix(reference), children=[get(_object_key(reference, path))])

    def _build_node(self, key: _ObjectKey, get: Callable[[_ObjectKey], Node]) -> Node:
        """Convert an object and its components to a Node. `get` does the same for another object."""
        path, number = key
        if (element := self._model(path).objects.get(number)) is None:
            raise damaged(f"it places object {number[:20]}, which it does not have")
        if (kind := object_kind(element)) == "support":
            self._skipped_volumes += 1
            return Node()
        if element.find("mesh/beamlattice") is not None:
            raise unsupported("a beam lattice", "convert the lattice to a mesh in the program that made it")
        settings = self._slicer_settings.get(number if path == self._root_path else "", Element(""))
        name = setting(settings, "name") or element.get("name", "")
        own = self._objects[key] = _Object(name, cura_overrides(element) | overrides_in(settings))
        shapes = self._shapes(element, self._model(path), settings, own)
        node = Node(name, shapes=shapes, children=self._components(element, path, settings, own, get))
        if kind == "modifier":
            self._skipped_volumes += 1
            self._objects[key] = _Object(modifiers=[Volume(node, own.overrides)])
            return Node()
        self._not_meshes += element.find("mesh") is None and element.find("components") is None
        self._coarse_meshes += element.get("meshresolution") == "lowres"
        return node

    def _components(
        self, element: Element, path: str, settings: Element, own: _Object, get: Callable[[_ObjectKey], Node]
    ) -> list[Node]:
        """Return an object's solid and negative components, and add them and its modifiers to `own`."""
        components, children = element.findall("components/component"), []
        for component, part in zip(components, component_settings(components, settings), strict=True):
            kind = part.get("subtype", "normal_part")
            self._skipped_volumes += kind not in SOLID + NEGATIVE
            if kind in MODIFIER:
                own.modifiers.append(Volume(self._place_object(component, path, get), overrides_in(part)))
            elif kind in SOLID + NEGATIVE:
                node = self._place_object(component, path, get)
                children.append(replace(node, name=setting(part, "name"), negative=kind in NEGATIVE))
                inner = self._objects.get(_object_key(component, path), _Object())
                own.parts.append(Volume(children[-1], inner.overrides | overrides_in(part)))
                check_instances(len(own.modifiers) + len(inner.modifiers))
                own.modifiers.extend(
                    Volume(Node(matrix=node.matrix, children=[each.node]), each.overrides) for each in inner.modifiers
                )
        return children

    def _shapes(self, element: Element, model: Model, settings: Element, own: _Object) -> list[Shape]:
        """Return the solid and negative volumes of an object's own mesh, and add them and its modifiers to `own`."""
        found = [element.find(f"mesh/{name}[@table]") for name in ("vertices", "triangles")]
        if found[0] is None or found[1] is None:
            return []
        vertices, faces = (model.tables[int(each.attrib["table"])] for each in (found[0], found[1]))
        whole = Shape(vertices, faces.clip(-1, 2**31 - 1).astype(np.int32), appearance=self._appearance(element, model))
        if not (volumes := settings.findall("volume")):
            own.parts.append(Volume(Node(shapes=[whole]), {}))
            return [whole]
        shapes = []
        for volume in volumes:
            kind = setting(volume, "volume_type") or (MODIFIER if setting(volume, "modifier") == "1" else SOLID)[0]
            self._skipped_volumes += kind not in SOLID + NEGATIVE
            if kind in SOLID + NEGATIVE + MODIFIER:
                rows = slice(int(volume.attrib["firstid"]), int(volume.attrib["lastid"]) + 1)
                arrays = drop_unused_vertices(vertices, whole.faces[rows])
                shape = Shape(*arrays, setting(volume, "name"), kind in NEGATIVE, setting(volume, "extruder"))
                shape = replace(shape, appearance=whole.appearance and whole.appearance.select(rows))
                node = Node(shapes=[shape], negative=shape.negative)
                (own.modifiers if kind in MODIFIER else own.parts).append(Volume(node, overrides_in(volume)))
                if kind not in MODIFIER:
                    shapes.append(shape)
        return shapes

    def _appearance(self, element: Element, model: Model) -> Appearance | None:
        """Return the appearance of an object's own mesh, if the package is read for that."""
        return None

    def _load_model(self, path: str) -> Model:
        """Parse and return a model file of the archive. Raises ToppleError if it requires an unknown extension."""
        if path not in self._entries:
            raise damaged(f"its model, {path[:80]}, is not in the archive")
        skeleton, tables = extract_tables(as_utf8(self._read(path)), self.reads_properties)
        root = parse_xml(skeleton)
        for prefix in root.get("requiredextensions", "").split():
            address = root.get(f"xmlns:{prefix}")
            if address and not any(word in address for word in _ACCEPTED_EXTENSIONS):
                raise unsupported(f"the extension {address[:100]}")
        return Model(path, root, {each.attrib["id"]: each for each in root.findall("resources/object")}, tables)

    def _optional_xml(self, path: str) -> Element:
        """Return the root of an XML file in the archive, or an empty element if there is no such file."""
        return parse_xml(self._read(normalise_path(path))) if normalise_path(path) in self._entries else Element("")

    def _read(self, path: str) -> bytes:
        """Return the unpacked bytes of an entry, and count them against the size limit."""
        self._unpacked_bytes += self._entries[path].file_size
        check_bytes(self._unpacked_bytes)
        with self._archive.open(self._entries[path]) as stream:  # It stops at the size that was declared.
            return b"".join(iter(lambda: checkpoint() or stream.read(_BLOCK_BYTES), b""))  # type: ignore[func-returns-value]


def _object_key(reference: Element, path: str) -> _ObjectKey:
    """Return the object that a build item or a component in the model at `path` refers to."""
    return normalise_path(reference.get("path", path)), reference.attrib["objectid"]


def _matrix(reference: Element) -> Floats:
    """Return the 4 x 4 matrix of a build item or a component."""
    text = reference.get("transform", "1 0 0 0 1 0 0 0 1 0 0 0")
    rows = np.array(text.replace(",", ".").split(), float).reshape(4, 3)
    return affine_matrix(rows[:3].T, rows[3])


def _units(root: Element) -> str:
    """Return Topple's name for a model's unit."""
    if (name := root.get("unit", "millimeter")) not in _UNITS and name not in MILLIMETRES:
        raise damaged(f"its unit is {name[:30]!r}")
    return _UNITS.get(name, name)


def normalise_path(path: str) -> str:
    """Return an archive path in one spelling: unquoted, in lower case, with forward slashes and none in front."""
    return unquote(path).replace("\\", "/").lstrip("/").lower()
