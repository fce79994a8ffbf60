"""Turn Vega's SVG into one that is safe to inline: named, compact and free of styles."""

import hashlib
import re
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from explainlab.charts.theme import FONT

NAMESPACE = "http://www.w3.org/2000/svg"
XLINK = "{http://www.w3.org/1999/xlink}"
NOISE = ("class", "role", "aria-", "pointer-events", "version", "style")
GEOMETRY = {"d", "transform", "x", "y", "x1", "x2", "y1", "y2", "width", "height"}
DEFAULTS = {
    ("font-weight", "400"),
    ("opacity", "1"),
    ("text-anchor", "start"),
    ("transform", "translate(0,0)"),
}
LONG_NUMBER = re.compile(r"-?\d+\.\d{3,}(?:e-?\d+)?")
DOT = re.compile(
    r'<path transform="translate\(([-\d.]+),([-\d.]+)\)" '
    r'd="M([\d.]+),0A\3,\3,0,1,1,-\3,0A\3,\3,0,1,1,\3,0"([^<>]*/>)'
)
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def tidy(vega_svg: str, title: str, description: str) -> Element:
    """The same picture as one image with a title and a description."""
    root = ElementTree.fromstring(vega_svg)
    _clean(root)
    _rename_ids(root)
    root.attrib |= {"xmlns": NAMESPACE, "role": "img", "font-family": FONT}
    # Hinted glyphs have other widths than the ones that the layout was measured with.
    root.set("text-rendering", "geometricPrecision")
    for tag, text in (("desc", description), ("title", title)):
        if text:
            root.insert(0, Element(tag))
            root[0].text = NOT_XML.sub(" ", text)
    return root


def serialise(root: Element, *, circles: bool = True) -> str:
    """Vega draws a dot as two arcs. A circle is shorter as SVG, but longer once in a PDF."""
    text = ElementTree.tostring(root, encoding="unicode")
    return DOT.sub(r'<circle cx="\1" cy="\2" r="\3"\4', text) if circles else text


@lru_cache(maxsize=8192)
def number(pixels: float) -> str:
    return f"{pixels:.2f}".rstrip("0").rstrip(".") if pixels else "0"


def characters_by_weight(root: Element) -> dict[int, set[str]]:
    used: dict[int, set[str]] = {}
    for text in root.iter("text"):
        bold = text.get("font-weight") in ("bold", "600", "700", "800", "900")
        used.setdefault(700 if bold else 400, set()).update(*text.itertext())
    return used


def _clean(element: Element) -> None:
    element.tag = element.tag.removeprefix(f"{{{NAMESPACE}}}")
    element.attrib = {
        # A page ignores a link under any prefix but xlink, which ElementTree does not keep.
        name.removeprefix(XLINK): LONG_NUMBER.sub(_shorten, value) if name in GEOMETRY else value
        for name, value in element.items()
        if not name.startswith(NOISE)
        and (name, value) not in DEFAULTS
        and (name, value) != ("font-family", FONT)
    }
    if not len(element):
        _simplify_paint(element)
    if size := element.get("font-size"):
        element.set("font-size", size.removeprefix("-").removesuffix("px"))
    children: list[Element] = []
    for child in element:
        _clean(child)
        if child.tag == "g" and not (child.attrib and len(child)):
            children.extend(child)
        elif not _invisible(child):
            children.append(child)
    element[:] = children


def _simplify_paint(shape: Element) -> None:
    """In a PDF, a shape with `opacity` is a layer of its own, and ten times as large."""
    paints = [paint for paint in ("fill", "stroke") if paint in shape.attrib]
    if paints == ["fill"]:
        shape.attrib.pop("stroke-width", None)
    if len(paints) == 1 and "opacity" in shape.attrib and shape.tag != "text":
        own = float(shape.get(f"{paints[0]}-opacity", 1))
        shape.set(f"{paints[0]}-opacity", f"{own * float(shape.attrib.pop('opacity')):g}")


def _shorten(found: re.Match[str]) -> str:
    return number(float(found[0]))


def _invisible(element: Element) -> bool:
    if element.tag == "text":
        return not element.text and not len(element)
    return element.get("display") == "none" or element.get("d") in ("", "M0,0h0v0h0Z")


def _rename_ids(root: Element) -> None:
    """Vega numbers clips and gradients by a counter; name each after its content instead.

    Two charts in one page then share an id only where they also share the definition.
    """
    names = {}
    for element in root.iterfind(".//*[@id]"):
        old = element.attrib.pop("id")
        new = "d" + hashlib.sha256(ElementTree.tostring(element)).hexdigest()[:12]
        element.set("id", new)
        names[f"url(#{old})"] = f"url(#{new})"
    if names:
        for element in root.iter():
            element.attrib = {name: names.get(value, value) for name, value in element.items()}
