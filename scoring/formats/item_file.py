"""One file that carries an item, its scheme and its edits to another project or installation."""

import msgspec
from msgspec import Struct

from scoring.errors import InputError
from scoring.formats.files import check_size, decode
from scoring.formats.pictures import Picture, read_picture
from scoring.items import Item
from scoring.patterns.edits import Edit
from scoring.patterns.scheme import Scheme

FORMAT = "rubricate-item"
VERSION = 1
ITEM_FILE_SUFFIX = ".rubricate-item.json"


class _Label(Struct, frozen=True, kw_only=True):
    format: str = ""
    version: int = VERSION


class ItemFile(_Label, frozen=True, kw_only=True):
    format: str = FORMAT
    item: Item
    scheme: Scheme = Scheme()
    edits: tuple[Edit, ...] = ()
    pictures: tuple[Picture, ...] = ()


def item_to_bytes(file: ItemFile) -> bytes:
    return msgspec.json.format(msgspec.json.encode(file), indent=1)


def is_item_file(data: bytes) -> bool:
    """Whether it opens as a JSON object does, in any encoding."""
    return data[:100].translate(None, b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b'{"')


def item_from_bytes(data: bytes, name: str = "The file") -> ItemFile:
    check_size(len(data), name)
    text = decode(data, name)
    try:
        label = msgspec.json.decode(text, type=_Label)
        if label.format != FORMAT:
            raise InputError(f"{name} is not an item that Rubricate exported.")
        if label.version > VERSION:
            raise InputError(f"{name} comes from a newer Rubricate. Upgrade this one to open it.")
        file = msgspec.json.decode(text, type=ItemFile)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(f"{name} is not an exported item, or is damaged: {error}.") from error
    # Pages show these bytes, so they are drawn afresh like any other upload.
    pictures = filter(None, (read_picture(picture.data) for picture in file.pictures))
    return msgspec.structs.replace(file, pictures=tuple(pictures))
