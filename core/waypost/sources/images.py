"""The pictures in the project that a text names, made safe to show."""

import re
from base64 import b64encode
from collections.abc import Iterator

from waypost import limits
from waypost.files import read_regular
from waypost.privacy.secrets import redact
from waypost.repo.worktree import Worktree
from waypost.values.document import Image, target_path

_SUFFIX = r"\.(?i:png|jpe?g|gif|webp|svg)\b"
# Every markup's way to name a file. One that is found here and is no image is merely not shown.
_NAMES = (
    rf"""(?<![^\s()<>"'\[\]:])[^\s()<>"'\[\]:]{{1,300}}{_SUFFIX}""",
    rf"""(?<=[(<"':])[^\n<>"':\[\]]{{1,300}}?{_SUFFIX}""",
)
_SIGNATURES = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"(?s)RIFF.{4}WEBP",
}
_SVG_SIZE = r"""\s(width|height|viewBox)\s*=\s*["']([\w .,%-]+)["']"""


def images_in(text: str, source: str, tree: Worktree) -> dict[str, Image]:
    """By path. Together they stay within the limit."""
    images, room = {}, limits.IMAGE_BYTES
    for path in dict.fromkeys(_paths(text, source)):
        file = tree.file(path) if path else None
        data = read_regular(file, room) if file else None
        if data and len(data) <= room and (image := _image(data)):
            images[path] = image
            room -= len(data)
    return images


def _paths(text: str, source: str) -> Iterator[str]:
    folders = ["", *re.findall(r"(?m)^:imagesdir: *(\S+)", text)[:1]]  # AsciiDoc's
    for line in (line for line in text.split("\n") if re.search(_SUFFIX, line)):
        for name in (name.strip() for pattern in _NAMES for name in re.findall(pattern, line)):
            yield from (target_path(f"{f}/{name}" if f else name, source) for f in folders)


def _image(data: bytes) -> Image | None:
    """The content decides, since a link named `a.png` may lead to any file."""
    for format, signature in _SIGNATURES.items():
        if re.match(signature, data):
            return Image(format, data)
    text = data.decode("utf-8-sig", "replace")
    root = re.search(r"<svg\s[^>]*", text[:10_000]) if text.lstrip().startswith("<") else None
    return Image("svg", _inert(redact(text), root[0])) if root else None


def _inert(svg: str, root: str) -> bytes:
    """The drawing as an image inside another. It then runs no script and loads nothing, even when
    its file is opened by itself.
    """
    size = dict(re.findall(_SVG_SIZE, root))
    box = re.split(r"[ ,]+", size.pop("viewBox", "").strip())[2:]
    size |= {"viewBox": f"0 0 {' '.join(box)}"} if len(box) == 2 else {}
    attributes = "".join(f' {name}="{value}"' for name, value in size.items())
    inner = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    image = f'<image width="100%" height="100%" href="{inner}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg"{attributes}>{image}</svg>'.encode()
