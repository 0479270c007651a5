"""Takes the text out of a file that a student has handed in: plain text, Word, RTF or HTML."""

import io
import re
from pathlib import Path
from typing import BinaryIO

from topple.common.encodings import decode_text
from topple.common.errors import ToppleError
from topple.common.windows_files import why_unreadable
from topple.hanoi.lists.entries import MAX_CHARACTERS

MAX_FILE_BYTES = 2 * MAX_CHARACTERS + 4  # Enough to show that a list is past the limit.
MAX_MARKUP_BYTES = 20_000_000  # Of RTF or HTML, or of a Word file once it is unpacked.
PICTURE_LINE = "[picture]"  # Ends the text of a document that has any.
_HTML = re.compile(r"\s*<(?:!doctype html|html|body|pre|p|div)\b", re.IGNORECASE)
_BLOCKS = ("br", "p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6")
_PICTURE_OR_PDF = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"%PDF")


def read_text(path: Path) -> str:
    """Return the text of a file of moves. Raises ToppleError if it cannot be opened."""
    try:
        if not path.is_file():
            path.stat()
            raise ToppleError(f"{path} is not a file; choose a text file of moves.")
        with path.open("rb") as stream:
            return read_stream(stream, path.name)
    except OSError as error:
        raise ToppleError(f"Cannot open {path}. {why_unreadable(path, error)}") from error


def read_stream(stream: BinaryIO, name: str = "") -> str:
    """Return the text of a stream, whose kind is told by how it begins. Raises ToppleError if it has none."""
    data = stream.read(MAX_FILE_BYTES)
    if data.startswith(_PICTURE_OR_PDF):
        raise ToppleError("It is a picture or a PDF; look at it yourself, or ask for the output as text.")
    if data.startswith(b"PK\x03\x04"):
        return _word_text(data)
    text = decode_text(data)
    if text.startswith("{\\rtf"):
        return _rtf_text(text)
    return _html_text(text) if name.lower().endswith((".html", ".htm")) or _HTML.match(text) else text


def _check_markup_size(count: int) -> None:
    if count > MAX_MARKUP_BYTES:
        raise ToppleError(f"The document is past the limit of {MAX_MARKUP_BYTES:,} bytes; save it as plain text.")


def _damaged(kind: str) -> ToppleError:
    return ToppleError(f"It cannot be read as {kind}; open it yourself, and save it as plain text.")


def _with_picture_line(text: str, has_picture: bool) -> str:
    return f"{text}\n{PICTURE_LINE}" if has_picture else text


def _word_text(data: bytes) -> str:
    """Return a line for each paragraph, and for each row of a table."""
    from zipfile import ZipFile

    from docx import Document
    from docx.table import Table

    lines: list[str] = []
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            _check_markup_size(sum(each.file_size for each in archive.infolist()))
        document = Document(io.BytesIO(data))
        has_picture = bool(document.element.xpath("//w:drawing | //w:pict | //w:object"))
        for block in document.iter_inner_content():
            if isinstance(block, Table):
                lines += ["\t".join(cell.text for cell in row.cells) for row in block.rows]
            else:
                lines.append(block.text)
    except ToppleError:
        raise
    except Exception as error:  # The library passes on whatever the zip or the XML in it raises.
        raise _damaged("a Word document") from error
    return _with_picture_line("\n".join(lines), has_picture)


def _rtf_text(markup: str) -> str:
    from striprtf.striprtf import rtf_to_text

    _check_markup_size(len(markup))
    try:
        return _with_picture_line(str(rtf_to_text(markup, errors="replace")), "{\\pict" in markup)
    except (LookupError, ValueError, TypeError) as error:
        raise _damaged("RTF") from error


def _html_text(markup: str) -> str:
    """Return a line for each block and line break. Line ends in the markup count too, as output is often pasted in."""
    from lxml import etree, html

    _check_markup_size(len(markup))
    try:
        page = html.document_fromstring(markup.encode(), html.HTMLParser(encoding="utf-8", huge_tree=True))
    except (etree.LxmlError, ValueError) as error:
        raise _damaged("HTML") from error
    etree.strip_elements(page, "head", "script", "style", with_tail=False)
    for row in page.iter("tr"):
        for cell in row:
            cell.tail = "\t"
    for block in page.iter(*_BLOCKS):
        block.tail = "\n" + (block.tail or "").removeprefix("\n")
        if block.tag != "br" and block.getprevious() is None and (block.getparent().text or "").strip():
            block.getparent().text += "\n"
    return _with_picture_line(str(page.text_content()), page.find(".//img") is not None)
