"""Writers of small FBX and STEP files."""

import numpy as np

from shapes import box


def _array(name, values):
    return f"{name}: *{np.size(values)} {{\n a: {','.join(map(str, np.ravel(values)))}\n}}\n"


def _properties(values):
    rows = "".join(f'P: "{name}", "{name}", "", "A",{value}\n' for name, value in values.items())
    return f"Properties70: {{\n{rows}}}\n"


class Fbx:
    """A text FBX file in centimetres."""

    def __init__(self):
        self.objects, self.links, self.property_links = [], [], []

    def add(self, kind, name, subtype, body="", parent=None):
        number = len(self.objects) + 1
        self.objects.append(f'{kind}: {number}, "{kind}::{name}", "{subtype}" {{\n{body}}}\n')
        if parent is not None:
            self.links.append((number, parent))
        return number

    def node(self, name, parent=0, properties=None):
        return self.add("Model", name, "Null", _properties(properties or {}), parent)

    def box(self, name, parent=0, properties=None):
        (vertices, faces), node = box(), self.node(name, parent, properties)
        body = _array("Vertices", vertices) + _array("PolygonVertexIndex", faces ^ [0, 0, -1])
        self.add("Geometry", "", "Mesh", body, node)
        return node

    def line(self, parent):
        self.add("Geometry", "", "Line", _array("Points", np.eye(3)) + _array("PointsIndex", [0, 1, -3]), parent)

    def take(self, name, node, prop, axis, times, values, beyond="C", span_s=None):
        """A take in which one component of a node's property moves linearly. `beyond` is FBX's extrapolation."""
        start, stop = (round(each * 46186158000) for each in span_s or (times[0], times[-1]))
        ticks = [round(each * 46186158000) for each in times]
        span = f'Properties70: {{\nP: "LocalStart", "KTime", "Time", "",{start}\n'
        span += f'P: "LocalStop", "KTime", "Time", "",{stop}\n}}\n'
        layer = self.add("AnimationLayer", "", "", parent=self.add("AnimationStack", name, "", span))
        curves = self.add("AnimationCurveNode", "", "", parent=layer)
        keys = {"KeyTime": ticks, "KeyValueFloat": values, "KeyAttrFlags": [4], "KeyAttrDataFloat": [0] * 4}
        body = "".join(_array(key, each) for key, each in (keys | {"KeyAttrRefCount": [len(ticks)]}).items())
        for end in ("Pre", "Post"):
            body += f"{end}-Extrapolation: {{\nType: {beyond}\nRepetition: -1\n}}\n"
        self.property_links += [(curves, node, prop), (self.add("AnimationCurve", "", "", body), curves, f"d|{axis}")]

    def skin(self, geometry, bones):
        """Each bone, which rests at the origin, moves some vertices with one weight."""
        skin = self.add("Deformer", "", "Skin", parent=geometry)
        for bone, vertices, weight in bones:
            body = _array("Indexes", vertices) + _array("Weights", [weight] * len(vertices))
            body += _array("Transform", np.eye(4)) + _array("TransformLink", np.eye(4))
            self.links.append((bone, self.add("Deformer", "", "Cluster", body, skin)))

    def blend_shape(self, geometry, vertices, offset, percents=(100,)):
        """Return the channel, whose DeformPercent moves those vertices. Blender gives `percents` for each vertex."""
        deformer = self.add("Deformer", "", "BlendShape", parent=geometry)
        channel = self.add(
            "Deformer", "", "BlendShapeChannel", "DeformPercent: 0\n" + _array("FullWeights", percents), deformer
        )
        self.add(
            "Geometry", "", "Shape", _array("Indexes", vertices) + _array("Vertices", [offset] * len(vertices)), channel
        )
        return channel

    def hidden_layer(self, node):
        self.links.append((node, self.add("CollectionExclusive", "Layer", "DisplayLayer", _properties({"Show": 0}))))

    def nurbs_cylinder(self, parent, radius, height):
        """A profile of three straight lines, swept round the y axis on a circle of four rational arcs."""
        square = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)]
        profile = [(0, 0), (radius, 0), (radius, height), (0, height)]
        points = [(r * x, y, -r * z, 0.5**0.5 if x and z else 1) for r, y in profile for x, z in square]
        body = 'NurbsSurfaceOrder: 3,2\nDimensions: 9,4\nStep: 4,4\nForm: "Open", "Open"\n' + _array("Points", points)
        body += _array("KnotVectorU", [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4]) + _array("KnotVectorV", [0, 0, 1, 2, 3, 3])
        self.add("Geometry", "", "NurbsSurface", body, parent)

    def text(self, creator=""):
        links = "".join(f'C: "OO",{child},{parent}\n' for child, parent in self.links)
        links += "".join(f'C: "OP",{child},{parent},"{name}"\n' for child, parent, name in self.property_links)
        header = f'; FBX 7.4.0 project file\nFBXHeaderExtension: {{\n FBXVersion: 7400\n Creator: "{creator}"\n}}\n'
        return f"{header}Objects: {{\n{''.join(self.objects)}}}\nConnections: {{\n{links}}}\n"


class Step:
    """A STEP file of faceted solids in millimetres."""

    def __init__(self):
        self.entities, self.faces = [], {}
        unit = self.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))")
        self.space = self.add(
            f"(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({unit}))REPRESENTATION_CONTEXT('',''))"
        )
        self.application = self.add("APPLICATION_CONTEXT('')")
        self.origin = self.axes(self.triple("CARTESIAN_POINT", (0, 0, 0)), (0, 0, 1))

    def add(self, text):
        self.entities.append(f"#{len(self.entities) + 1} = {text};")
        return f"#{len(self.entities)}"

    def triple(self, kind, values):
        return self.add(f"{kind}('',({','.join(f'{value:.1f}' for value in values)}))")

    def axes(self, point, normal):
        directions = ",".join(self.triple("DIRECTION", each) for each in (normal, np.roll(normal, 1)))
        return self.add(f"AXIS2_PLACEMENT_3D('',{point},{directions})")

    def solid(self, vertices, faces):
        add, points, sides = self.add, [self.triple("CARTESIAN_POINT", each) for each in vertices], []
        for face in faces:
            normal = np.sign(np.cross(*(vertices[face[1:]] - vertices[face[0]])))
            plane = add(f"PLANE('',{self.axes(points[face[0]], normal)})")
            loop = add(f"POLY_LOOP('',({','.join(points[i] for i in face)}))")
            sides.append(add("FACE_SURFACE('',(" + add(f"FACE_OUTER_BOUND('',{loop},.T.)") + f"),{plane},.T.)"))
        solid = add("FACETED_BREP('it''s #1; (a body)'," + add(f"CLOSED_SHELL('',({','.join(sides)}))") + ")")
        self.faces[solid] = sides
        return solid

    def product(self, name, *solids):
        """Return the product's definition and its shape representation."""
        add, kind = self.add, "FACETED_BREP_SHAPE_REPRESENTATION" if solids else "SHAPE_REPRESENTATION"
        shape = add(f"{kind}('',({','.join([*solids, self.origin])}),{self.space})")
        product = add(f"PRODUCT('{name}','{name}','',(" + add(f"PRODUCT_CONTEXT('',{self.application},'')") + "))")
        version = add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        stage = add(f"PRODUCT_DEFINITION_CONTEXT('',{self.application},'design')")
        definition = add(f"PRODUCT_DEFINITION('','',{version},{stage})")
        add("SHAPE_DEFINITION_REPRESENTATION(" + add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})") + f",{shape})")
        return definition, shape

    def place(self, part, assembly, label=""):
        add = self.add
        use = add(f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('{label}','','',{assembly[0]},{part[0]},$)")
        move = add(f"ITEM_DEFINED_TRANSFORMATION('','',{self.origin},{self.origin})")
        link = add(
            f"(REPRESENTATION_RELATIONSHIP('','',{part[1]},{assembly[1]})"
            f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({move})SHAPE_REPRESENTATION_RELATIONSHIP())"
        )
        add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({link}," + add(f"PRODUCT_DEFINITION_SHAPE('','',{use})") + ")")

    def styled(self, item):
        return self.add("STYLED_ITEM('',(" + self.add("PRESENTATION_STYLE_ASSIGNMENT((.NULL.))") + f"),{item})")

    def hide(self, *items):
        self.add(f"INVISIBILITY(({','.join(items)}))")

    def text(self):
        header = "FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));"
        return "\n".join(["ISO-10303-21;HEADER;", header, "ENDSEC;DATA;", *self.entities, "ENDSEC;END-ISO-10303-21;"])
