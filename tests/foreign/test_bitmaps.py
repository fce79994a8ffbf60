import base64
import io

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

from explainlab.charts import bitmaps
from explainlab.errors import UserError

SVG = '<svg xmlns="http://www.w3.org/2000/svg" {}>{}</svg>'


def shown(path):
    bitmap = bitmaps.fitted_bitmap(path, 100, 50)
    content = base64.b64decode(bitmap.url.partition(",")[2])
    assert b"SECRET" not in content
    return Image.open(io.BytesIO(content)), (bitmap.width, bitmap.height)


def test_a_photo_is_turned_upright_and_loses_its_metadata(tmp_path):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "SECRET"})
    Image.new("RGB", (400, 200)).save(tmp_path / "a.jpg", exif=exif, comment="SECRET")
    image, size = shown(tmp_path / "a.jpg")
    assert (image.size, size) == ((50, 100), (25, 50))


def test_sixteen_bits_keep_their_greys_and_transparency_turns_white(tmp_path):
    text = PngImagePlugin.PngInfo()
    text.add_text("Patient", "SECRET")
    Image.fromarray(np.full((4, 4), 100 * 257, np.uint16)).save(tmp_path / "a.png", pnginfo=text)
    assert shown(tmp_path / "a.png")[0].getpixel((0, 0)) == 100
    Image.new("RGBA", (4, 4)).save(tmp_path / "b.png")
    assert shown(tmp_path / "b.png")[0].getpixel((0, 0)) == (255, 255, 255)


def test_an_svg_keeps_its_styles_and_nothing_else(tmp_path):
    inner = '<style>rect{fill:#f00}</style><script>SECRET</script><rect width="96" height="96"/>'
    (tmp_path / "a.svg").write_text(
        "<!DOCTYPE svg>" + SVG.format('width="2in" height="72pt"', inner)
    )
    image, size = shown(tmp_path / "a.svg")
    assert size == (100, 50)
    assert (image.getpixel((90, 50)), image.getpixel((110, 50))) == ((255, 0, 0), (255, 255, 255))


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.png", "", "not a whole"),
        ("a.svg", "<svg", "not a whole"),
        ("a.svg", SVG.format("", ""), "no size"),
        ("a.svg", SVG.format('viewBox="0 0 9 9"', '<image href="b.png"/>'), "another file"),
    ],
)
def test_an_unusable_file_is_named(tmp_path, name, content, reason):
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=f"{name} .*{reason}"):
        shown(tmp_path / name)


def test_too_many_pixels_are_refused(tmp_path):
    Image.new("1", (8000, 7000)).save(tmp_path / "a.png")
    with pytest.raises(UserError, match="50 megapixels"):
        shown(tmp_path / "a.png")
