"""Reduce someone's image file to its pixels: no name, metadata, script or link survives."""

import base64
import io
import re
import warnings
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import vl_convert
from PIL import Image, ImageCms, ImageOps

from explainlab.charts.fonts import FONT_DIR
from explainlab.charts.svg import NAMESPACE
from explainlab.errors import UserError

MAX_BYTES = 20_000_000
MAX_PIXELS = 50_000_000
DENSITY = 2
"""Pixels kept for each pixel of the canvas, which is what a sharp screen shows."""
INSIDE = re.compile(r"\s*(#|data:image/(png|jpe?g);)")
LENGTH = re.compile(r"\s*([\d.]+)\s*(px|pt|pc|mm|cm|in)?\s*")
PIXELS_PER = {None: 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


class Bitmap(NamedTuple):
    url: str
    width: int
    height: int
    """The size at which to show it."""


def fitted_bitmap(path: Path, width: int, height: int) -> Bitmap:
    """A PNG, JPEG or SVG file, as large as fits this box."""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Save it smaller.")
    try:
        return _fitted(path.read_bytes(), path.suffix.lower() == ".svg", width, height)
    except UserError as error:
        raise UserError(f"{path} {error}") from None
    except (OSError, ValueError, SyntaxError, ZeroDivisionError, ImageCms.PyCMSError):
        raise UserError(
            f"{path} is not a whole PNG, JPEG or SVG image. Save it again as one of these."
        ) from None


@lru_cache(maxsize=16)
def _fitted(content: bytes, vector: bool, width: int, height: int) -> Bitmap:
    image = _open(_rasterised(content, width, height) if vector else content)
    photo = image.format in ("JPEG", "MPO")
    image = _on_white(ImageOps.exif_transpose(image))
    shown = _fit(image.width, image.height, width, height)
    image.thumbnail((shown[0] * DENSITY, shown[1] * DENSITY), Image.Resampling.LANCZOS)
    image.info.clear()
    out = io.BytesIO()
    if photo:
        image.save(out, "JPEG", quality=92, subsampling=0)
    else:
        image.save(out, "PNG")
    encoded = base64.b64encode(out.getvalue()).decode()
    return Bitmap(f"data:image/{'jpeg' if photo else 'png'};base64,{encoded}", *shown)


def _fit(width: float, height: float, box_width: int, box_height: int) -> tuple[int, int]:
    scale = min(box_width / width, box_height / height)
    return max(round(width * scale), 1), max(round(height * scale), 1)


def _open(content: bytes) -> Image.Image:
    too_large = UserError(f"is over the limit of {MAX_PIXELS // 10**6} megapixels. Scale it down.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(content), formats=["PNG", "JPEG"])
    except Image.DecompressionBombError:
        raise too_large from None
    if image.width * image.height > MAX_PIXELS:
        raise too_large
    return image


def _on_white(image: Image.Image) -> Image.Image:
    """As a browser would show it on a white page, in 8-bit sRGB."""
    if image.mode.startswith("I"):
        # Converting 16 bits directly would clip nearly every pixel to white.
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    profile = image.info.get("icc_profile")
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        flat = "L" if image.mode in ("L", "LA") else "RGB"
        image = Image.alpha_composite(white, image.convert("RGBA")).convert(flat)
    if image.mode not in ("L", "CMYK"):
        image = image.convert("RGB")
    if profile and image.mode != "L":
        target = ImageCms.createProfile("sRGB")
        image = (
            ImageCms.profileToProfile(image, io.BytesIO(profile), target, outputMode="RGB") or image
        )
    return image.convert("RGB") if image.mode == "CMYK" else image


def _rasterised(content: bytes, width: int, height: int) -> bytes:
    """Drawn here, an SVG looks the same for everyone, whatever its styles and their fonts."""
    root = ElementTree.fromstring(content)
    if root.tag != f"{{{NAMESPACE}}}svg":
        raise ValueError("not an SVG")
    for element in root.iter():
        if element.tag.endswith("}foreignObject"):
            raise UserError("holds HTML, which cannot be drawn here. Save it as PNG.")
        links = [value for key, value in element.items() if key.endswith("href")]
        if not element.tag.endswith("}a") and not all(map(INSIDE.match, links)):
            raise UserError("needs another file. Embed its images in it, or save it as PNG.")
    if "viewBox" not in root.attrib:
        root.set("viewBox", f"0 0 {_pixels(root.get('width'))} {_pixels(root.get('height'))}")
    *_, own_width, own_height = map(float, root.attrib["viewBox"].replace(",", " ").split())
    size = _fit(own_width, own_height, width * DENSITY, height * DENSITY)
    root.attrib |= {"width": str(size[0]), "height": str(size[1])}
    vl_convert.register_font_directory(str(FONT_DIR))
    return vl_convert.svg_to_png(ElementTree.tostring(root, encoding="unicode"))


def _pixels(length: str | None) -> float:
    if not (match := LENGTH.fullmatch(length or "")):
        raise UserError("has no size. Give it a viewBox, or a width and a height.")
    return float(match[1]) * PIXELS_PER[match[2]]
