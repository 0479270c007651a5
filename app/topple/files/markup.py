"""Parses XML for the 3MF and COLLADA readers."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from topple.common.progress import checkpoint
from topple.files.refusals import damaged
from topple.files.text import as_utf8, decode_name

_BLOCK = 1 << 19


def parse_xml(data: bytes) -> Element:
    """Return the root element, with namespaces stripped from all names. Entity definitions are refused."""
    data = as_utf8(data).lstrip()
    if b"<!ENTITY" in data:
        raise damaged("its XML defines entities, which no exporter does")
    text, parser = decode_name(data), ElementTree.XMLParser()
    text = re.sub(r"^<\?xml[^>]*>", "", text)  # Its claim of an encoding is no longer true.
    try:
        for start in range(0, len(text), _BLOCK):
            checkpoint()
            parser.feed(text[start : start + _BLOCK])
        root: Element = parser.close()
    except ElementTree.ParseError as error:
        raise damaged(f"its XML is cut off or wrong at line {error.position[0]:,}") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    return root
