"""A glTF material's base colour and finish."""

import enum
import functools
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.formats.files import decode_image, warn
from game.formats.gltf.document import Document, Json
from game.formats.mesh import Floats
from physics.settings import SettingError

LARGEST_TEXTURE = 2048  # pixels along a side; a larger one is scaled down
_NEAREST, _LINEAR = 9728, 9729
_SOLID = 0.9  # alpha from which a blended material hides what is behind it
_GLASS = 0.04, 0.04, 0.04, 0.4  # multiplies the colour of a material that transmits light

Pixels = NDArray[np.uint8]  # (rows from the top, columns, RGBA), in sRGB


class Wrap(enum.Enum):
    REPEAT = 10497
    MIRROR = 33648
    CLAMP = 33071

    def inside(self, places: Floats) -> Floats:
        if self is Wrap.CLAMP:
            return np.asarray(places.clip(0, 1))
        return np.asarray(places % 1 if self is Wrap.REPEAT else 1 - abs(places % 2 - 1))


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Pixels
    is_blocky: bool = False  # texels are not blended, as in a palette
    has_mipmaps: bool = True
    wraps: tuple[Wrap, Wrap] = (Wrap.REPEAT, Wrap.REPEAT)  # across and down


@dataclass(frozen=True, eq=False)
class Material:
    name: str = ""
    extras: dict[str, Any] = field(default_factory=dict)
    colour: Floats = field(default_factory=lambda: np.ones(4))  # linear RGB, and alpha
    glow: Floats = field(default_factory=lambda: np.zeros(3))  # linear RGB
    metal: float = 0.0
    roughness: float = 0.6
    cutoff: float = 0.0  # the alpha from which it is solid
    is_blended: bool = False  # below the cutoff it is seen through, and not a hole
    is_double_sided: bool = False
    texture: Picture | None = None
    uv_set: int = 0
    uv_matrix: Floats = field(default_factory=lambda: np.eye(3, 2))  # (u, v, 1) @ this

    @property
    def has_solid_parts(self) -> bool:
        return bool(self.colour[3] >= self.cutoff)

    @functools.cached_property
    def has_clear_parts(self) -> bool:
        if not self.is_blended:
            return False
        least = self.texture.pixels[..., 3].min() / 255 if self.texture else 1.0
        return bool(least * self.colour[3] < self.cutoff)

    def sample(self, uvs: Floats) -> Floats:
        """The texture's linear RGB at (n, 2) coordinates."""
        if self.texture is None:
            return np.ones((len(uvs), 3))
        pixels = self.texture.pixels
        column, row = (
            np.minimum((wrap.inside(places) * size).astype(int), size - 1)
            for wrap, places, size in zip(
                self.texture.wraps, uvs.T, pixels.shape[1::-1], strict=True
            )
        )
        return np.asarray((pixels[row, column, :3] / 255) ** 2.2)


class Materials:
    """Reads each material and image once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._materials: dict[int | None, Material] = {None: Material()}
        self._images: dict[int | None, Pixels | None] = {}
        self._pictures: dict[object, Picture] = {}

    def get(self, index: int | None) -> Material:
        if index not in self._materials:
            with self._document.reading(f"materials[{index}]"):
                self._materials[index] = self._read(self._document.item("materials", index))
        return self._materials[index]

    def _read(self, material: Json) -> Material:
        base = material.get("pbrMetallicRoughness", {})
        extensions = material.get("extensions", {})
        older = extensions.get("KHR_materials_pbrSpecularGlossiness", {})
        colour = base.get("baseColorFactor", older.get("diffuseFactor", (1, 1, 1, 1)))
        # The two factors only scale a map of metal and roughness, which is not drawn.
        is_plain = base and "metallicRoughnessTexture" not in base
        finish = base.get("metallicFactor", 1), base.get("roughnessFactor", 1)
        metal, roughness = _shares(finish if is_plain else (0, 0.5), 2).tolist()
        use = base.get("baseColorTexture", older.get("diffuseTexture"))
        transmission = extensions.get("KHR_materials_transmission", {}).get("transmissionFactor", 0)
        mode = "BLEND" if transmission > 0.5 else material.get("alphaMode", "OPAQUE")
        cutoffs = {"MASK": material.get("alphaCutoff", 0.5), "BLEND": _SOLID}
        # This factor too may only scale a map.
        glow = None if "emissiveTexture" in material else material.get("emissiveFactor")
        return Material(
            name=str(material.get("name", "")),
            extras=extras_of(material),
            colour=_shares(colour, 4) * (_GLASS if transmission > 0.5 else 1),
            glow=_shares(glow or (0, 0, 0), 3),
            metal=metal,
            roughness=roughness,
            cutoff=_shares(cutoffs.get(mode, 0), 1).item(),
            is_blended=mode == "BLEND",
            is_double_sided=bool(material.get("doubleSided")),
            **(self._texture(use) if use else {}),
        )

    def _texture(self, use: Json) -> Json:
        moved = use.get("extensions", {}).get("KHR_texture_transform", {})
        (across, down), turn = moved.get("scale", (1, 1)), float(moved.get("rotation", 0))
        cos, sin = np.cos(turn), np.sin(turn)
        rows = (across * cos, -across * sin), (down * sin, down * cos), moved.get("offset", (0, 0))
        return {
            "texture": self._picture(self._document.item("textures", use["index"])),
            "uv_set": int(moved.get("texCoord", use.get("texCoord", 0))),
            "uv_matrix": np.array(rows, float),
        }

    def _picture(self, texture: Json) -> Picture | None:
        webp = texture.get("extensions", {}).get("EXT_texture_webp", {})
        source = texture.get("source", webp.get("source"))
        if source not in self._images:
            self._images[source] = self._image(source)
        if (pixels := self._images[source]) is None:
            return None
        index = texture.get("sampler")
        sampler = {} if index is None else self._document.item("samplers", index)
        picture = Picture(
            pixels,
            is_blocky=sampler.get("magFilter") == _NEAREST,
            has_mipmaps=sampler.get("minFilter") not in (_NEAREST, _LINEAR),
            wraps=(
                Wrap(sampler.get("wrapS", Wrap.REPEAT)),
                Wrap(sampler.get("wrapT", Wrap.REPEAT)),
            ),
        )
        return self._pictures.setdefault((source, index), picture)

    def _image(self, index: int | None) -> Pixels | None:
        document, key = self._document, f"images[{index}]"
        try:
            if index is None:
                raise document.error("textures", "one is not PNG, JPEG or WebP. Export as PNG.")
            with document.reading(key):
                image = document.item("images", index)
                if "uri" in image:
                    content = document.fetch(image["uri"], f"{key}.uri")
                else:
                    content = bytes(document.view(image["bufferView"]))
            picture = decode_image(content, f"{document.path}: {key}", ("PNG", "JPEG", "WEBP"))
        except SettingError as error:
            warn(f"{error} The model is drawn without that texture.")
            return None
        picture = picture.convert("RGBA")
        picture.thumbnail((LARGEST_TEXTURE, LARGEST_TEXTURE))
        return np.asarray(picture)


def extras_of(item: Json) -> Json:
    """Its custom properties, with their keys in lower case."""
    extras = item.get("extras")
    return {key.lower(): each for key, each in extras.items()} if isinstance(extras, dict) else {}


def _shares(numbers: Any, count: int) -> Floats:
    return np.asarray(np.nan_to_num(np.array(numbers, float).reshape(count)).clip(0, 1))
