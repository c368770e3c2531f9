"""The least that makes a workbook, written without the library that reads it."""

import io
import zipfile
from typing import NamedTuple

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'
_PREFIXES = ("office", "table", "text", "calcext")
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


class Raw(NamedTuple):
    """A cell's attributes and content, as XML."""

    attributes: str
    content: str = ""


def xlsx(sheets, settings=""):
    """Each sheet is a list of rows, and each row a list of numbers and texts."""

    def cell(place, value):
        if isinstance(value, Raw):
            return f'<c r="{place}" {value.attributes}>{value.content}</c>'
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>' if value else ""
        return f'<c r="{place}"><v>{value}</v></c>'

    members, listed, relations = {}, "", ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        cells = (
            f'<row r="{r}">{"".join(cell(f"{chr(65 + c)}{r}", v) for c, v in enumerate(row))}</row>'
            for r, row in enumerate(rows, 1)
        )
        members[f"xl/worksheets/{n}.xml"] = (
            f"<worksheet {_MAIN}><sheetData>{''.join(cells)}</sheetData></worksheet>"
        )
        listed += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
        relations += (
            f'<Relationship Id="r{n}" Type="{_RELATIONS}/worksheet" Target="worksheets/{n}.xml"/>'
        )
    book = f'<Relationship Id="r" Type="{_RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    members["_rels/.rels"] = f"<Relationships {_PACKAGE}>{book}</Relationships>"
    members["xl/_rels/workbook.xml.rels"] = f"<Relationships {_PACKAGE}>{relations}</Relationships>"
    members["xl/workbook.xml"] = (
        f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets>{settings}</workbook>'
    )
    return zipped(members)


def ods(sheets):
    def cell(value):
        if isinstance(value, Raw):
            kind, text = value
        elif isinstance(value, str):
            kind, text = 'office:value-type="string"', f"<text:p>{value}</text:p>"
        else:
            kind, text = f'office:value-type="float" office:value="{value}"', ""
        return f"<table:table-cell {kind}>{text}</table:table-cell>"

    tables = ""
    for name, rows in sheets.items():
        cells = (
            f"<table:table-row>{''.join(map(cell, row or ['']))}</table:table-row>" for row in rows
        )
        tables += f'<table:table table:name="{name}">{"".join(cells)}</table:table>'
    spaces = " ".join(f'xmlns:{each}="{_OASIS}:{each}:1.0"' for each in _PREFIXES)
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f'<manifest:manifest xmlns:manifest="{_OASIS}:manifest:1.0"/>',
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )
