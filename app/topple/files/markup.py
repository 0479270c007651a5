"""Parses XML for the 3MF and COLLADA readers."""

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from topple.common.progress import checkpoint
from topple.files.refusals import damaged
from topple.files.text import as_utf8, decode_name

_BLOCK = 1 << 19


def parse_xml(data: bytes) -> Element:
    """Return the root element, with prefixes stripped from all names but xmlns:*. Entity definitions are refused.

    Namespaces are not resolved, as some exporters use a prefix that they never declare.
    """
    data = as_utf8(data).lstrip()
    if b"<!ENTITY" in data:
        raise damaged("its XML defines entities, which no exporter does")
    text, parser, builder = decode_name(data), expat.ParserCreate(), TreeBuilder()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    text = re.sub(r"^<\?xml[^>]*>", "", text)  # Its claim of an encoding is no longer true.
    try:
        for start in range(0, len(text), _BLOCK):
            checkpoint()
            parser.Parse(text[start : start + _BLOCK])
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise damaged(f"its XML is cut off or wrong at line {error.lineno:,}") from error
    root = builder.close()
    for element in root.iter():
        element.tag = element.tag.rpartition(":")[2]
        for name in [name for name in element.attrib if ":" in name and not name.startswith("xmlns:")]:
            element.attrib.setdefault(name.rpartition(":")[2], element.attrib.pop(name))
    return root
