"""The sign-off form's fields.

WeasyPrint's own fields break PDF/A. So `form.html` marks each place with an empty link to `field:NAME`, which
WeasyPrint positions and tags, and the link is made into a field here.
"""

import zlib
from pathlib import Path
from typing import Any

import font_source_sans_pro
import pydyf
from fontTools.ttLib import TTFont

from auditor import words
from auditor.errors import InputError
from auditor.results.form import CHOICES, CONDITIONS, DECISION, signer_fields

_SCHEME = "field:"
_FONT = "SourceSansPro"
_TYPED = f"/{_FONT} 0 Tf 0 g"  # size 0 shrinks a long text to fit
_PRINTED = 4
_MULTILINE = 1 << 12
_RADIO = 1 << 15


def add_form(pdf: Any, roles: list[str]) -> None:
    """Does nothing to a document without the form."""
    places = _places(pdf)
    if not places:
        return
    wanted = {CONDITIONS, *(f"{DECISION}/{state}" for state in CHOICES)}
    wanted |= {name for number in range(1, len(roles) + 1) for name in signer_fields(number)}
    if odd := sorted(wanted ^ set(places)):
        raise InputError(f"The template hides or adds a part of the sign-off form: {words.names(odd)}. Leave it whole.")
    fields = [_decision(pdf, places)]
    fields.append(_field(pdf, places, CONDITIONS, "Conditions or reasons", FT="/Tx", Ff=_MULTILINE))
    for number, role in enumerate(map(words.printable, roles), 1):
        name, date, signature = signer_fields(number)
        locked = pydyf.Array(map(pydyf.String, (DECISION, CONDITIONS, name, date)))
        lock = _add(pdf, pydyf.Dictionary({"Type": "/SigFieldLock", "Action": "/Include", "Fields": locked}))
        fields += [
            _field(pdf, places, name, f"Name: {role}", FT="/Tx"),
            _field(pdf, places, date, f"Date: {role}", FT="/Tx"),
            _field(pdf, places, signature, f"Signature: {role}", FT="/Sig", Lock=lock),
        ]
    resources = pydyf.Dictionary({"Font": pydyf.Dictionary({_FONT: _font(pdf)})})
    form = pydyf.Dictionary({"Fields": pydyf.Array(fields), "DR": resources, "DA": pydyf.String(_TYPED)})
    pdf.catalog["AcroForm"] = _add(pdf, form)


def resolve(pdf: Any, reference: bytes) -> Any:
    return pdf.objects[int(reference.split()[0])]


def _add(pdf: Any, item: Any) -> Any:
    pdf.add_object(item)
    return item.reference


def _places(pdf: Any) -> dict[str, Any]:
    """Each marked link as a bare widget, by its name. Its tag keeps its place, which is the tab order too."""
    numbered = resolve(pdf, resolve(pdf, pdf.catalog["StructTreeRoot"])["ParentTree"])["Nums"]
    tags = dict(zip(numbered[::2], numbered[1::2], strict=True))
    places = {}
    for page in pdf.page_references:
        for link in (resolve(pdf, each) for each in resolve(pdf, page).get("Annots", [])):
            if "A" in link and (address := link["A"]["URI"].string).startswith(_SCHEME):
                left, top, right, bottom = link["Rect"]
                del link["A"], link["BS"], link["Contents"]
                link.update(Subtype="/Widget", Rect=pydyf.Array([left, bottom, right, top]), P=page, F=_PRINTED)
                resolve(pdf, tags[link["StructParent"]])["S"] = "/Form"
                places[address.removeprefix(_SCHEME)] = link
    return places


def _field(pdf: Any, places: dict[str, Any], name: str, tooltip: str, **entries: Any) -> Any:
    widget = places[name]
    widget.update(entries, T=pydyf.String(name), TU=pydyf.String(tooltip), DA=pydyf.String(_TYPED))
    widget["AP"] = pydyf.Dictionary({"N": _appearance(pdf, widget, "")})  # the page has the lines and boxes
    return widget.reference


def _decision(pdf: Any, places: dict[str, Any]) -> Any:
    buttons = {state: places[f"{DECISION}/{state}"] for state in CHOICES}
    group = pydyf.Dictionary({"FT": "/Btn", "Ff": _RADIO, "T": pydyf.String(DECISION), "TU": pydyf.String("Decision")})
    group["Kids"] = pydyf.Array(button.reference for button in buttons.values())
    pdf.add_object(group)
    for state, button in buttons.items():
        near, far = (round(share * min(_size(button)), 2) for share in (0.22, 0.78))
        cross = f"0 G 1.4 w {near} {near} m {far} {far} l {near} {far} m {far} {near} l S"
        states = pydyf.Dictionary({state: _appearance(pdf, button, cross), "Off": _appearance(pdf, button, "")})
        button.update(Parent=group.reference, AS="/Off", AP=pydyf.Dictionary({"N": states}))
        button.update(TU=pydyf.String(CHOICES[state]), Contents=pydyf.String(CHOICES[state]))
        button["MK"] = pydyf.Dictionary({"CA": pydyf.String("8")})  # a cross, for a reader that draws its own
    return group.reference


def _size(widget: Any) -> tuple[float, float]:
    left, bottom, right, top = widget["Rect"]
    return right - left, top - bottom


def _appearance(pdf: Any, widget: Any, drawing: str) -> Any:
    entries = {"Type": "/XObject", "Subtype": "/Form", "BBox": pydyf.Array([0, 0, *_size(widget)])}
    return _add(pdf, pydyf.Stream([drawing], entries | {"Resources": pydyf.Dictionary()}))


def _font(pdf: Any) -> Any:
    """Whole, as nobody knows what will be typed, and as TrueType in WinAnsi, which any program can type with."""
    path = Path(font_source_sans_pro.SourceSansPro).with_suffix(".ttf")
    with TTFont(path) as font:
        glyphs, head, metrics = font.getBestCmap(), font["head"], font["OS/2"]
        scale = 1000 / head.unitsPerEm
        characters = bytes(range(32, 256)).decode("cp1252", errors="replace")
        widths = [font["hmtx"][glyphs.get(ord(each), ".notdef")][0] * scale for each in characters]
    content, name = path.read_bytes(), f"/{path.stem}"
    program = pydyf.Stream([zlib.compress(content)], {"Filter": "/FlateDecode", "Length1": len(content)})
    descriptor = pydyf.Dictionary({"Type": "/FontDescriptor", "FontName": name, "FontFile2": _add(pdf, program)})
    descriptor.update(
        Flags=32,  # not a font of symbols
        FontBBox=pydyf.Array(each * scale for each in (head.xMin, head.yMin, head.xMax, head.yMax)),
        Ascent=metrics.sTypoAscender * scale,
        Descent=metrics.sTypoDescender * scale,
        CapHeight=metrics.sCapHeight * scale,
        ItalicAngle=0,
        StemV=80,
    )
    entries = pydyf.Dictionary(
        {"Type": "/Font", "Subtype": "/TrueType", "BaseFont": name, "Widths": pydyf.Array(widths)}
    )
    entries.update(Encoding="/WinAnsiEncoding", FirstChar=32, LastChar=255, FontDescriptor=_add(pdf, descriptor))
    return _add(pdf, entries)
