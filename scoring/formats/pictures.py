"""A rubric's pictures, redrawn as PNG so that every browser shows them and no metadata or script is kept."""

import io

from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.files import damaged

MAX_PICTURES = 30
MAX_PIXELS = 50_000_000
_LONGEST_SIDE = 1600
_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP", "JPEG2000")


class Picture(Struct, frozen=True):
    data: bytes
    width: int
    height: int


def read_picture(data: bytes) -> Picture | None:
    """None for what cannot be shown: a damaged or enormous picture, or a drawing in Office's own format."""
    from PIL import Image, ImageOps  # Slow to import, and most commands meet no picture.

    try:
        with damaged("A picture"), Image.open(io.BytesIO(data), formats=_FORMATS) as original:
            if original.width * original.height > MAX_PIXELS:
                return None
            image = ImageOps.exif_transpose(original).convert("RGBA")
    except InputError:
        return None
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    # Black lines on nothing would vanish on a dark page.
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image, mask=image)
    png = io.BytesIO()
    paper.save(png, "PNG")
    return Picture(png.getvalue(), *paper.size)
