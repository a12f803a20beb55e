"""A glTF material's base colour and finish."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.imports.files import decode_image, warn
from game.imports.gltf.document import Document, Json
from game.mesh import Floats
from physics.settings import SettingError

LARGEST_TEXTURE = 2048  # pixels along a side; a larger one is scaled down
_NEAREST, _CLAMP = 9728, 33071

Pixels = NDArray[np.uint8]  # (rows from the top, columns, RGBA), in sRGB


@dataclass(frozen=True, eq=False)
class Material:
    name: str = ""
    extras: dict[str, Any] = field(default_factory=dict)
    colour: Floats = field(default_factory=lambda: np.ones(4))  # linear RGB, and alpha
    metal: float = 0.0
    roughness: float = 0.6
    is_opaque: bool = True
    is_double_sided: bool = False
    texture: Pixels | None = None
    is_blocky: bool = False  # texels are not blended, as in a palette
    is_clamped: bool = False
    uv_set: int = 0
    uv_matrix: Floats = field(default_factory=lambda: np.eye(3, 2))  # (u, v, 1) @ this

    def sample(self, uvs: Floats) -> Floats:
        """The texture's linear RGB at (..., 2) coordinates."""
        if self.texture is None:
            return np.ones((*uvs.shape[:-1], 3))
        size = np.array(self.texture.shape[1::-1])
        inside = np.clip(uvs, 0, 1) if self.is_clamped else uvs % 1
        texels = np.minimum((inside * size).astype(int), size - 1)
        return np.asarray((self.texture[texels[..., 1], texels[..., 0], :3] / 255) ** 2.2)


class Materials:
    """Reads each material and image once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._materials: dict[int | None, Material] = {None: Material()}
        self._images: dict[int | None, Pixels | None] = {}

    def get(self, index: int | None) -> Material:
        if index not in self._materials:
            with self._document.reading(f"materials[{index}]"):
                self._materials[index] = self._read(self._document.item("materials", index))
        return self._materials[index]

    def _read(self, material: Json) -> Material:
        base = material.get("pbrMetallicRoughness", {})
        older = material.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness", {})
        colour = base.get("baseColorFactor", older.get("diffuseFactor", (1, 1, 1, 1)))
        # The two factors only scale a map of metal and roughness, which is not drawn.
        is_plain = base and "metallicRoughnessTexture" not in base
        finish = base.get("metallicFactor", 1), base.get("roughnessFactor", 1)
        metal, roughness = _shares(finish if is_plain else (0, 0.5), 2).tolist()
        use = base.get("baseColorTexture", older.get("diffuseTexture"))
        return Material(
            name=str(material.get("name", "")),
            extras=extras_of(material),
            colour=_shares(colour, 4),
            metal=metal,
            roughness=roughness,
            is_opaque=material.get("alphaMode", "OPAQUE") == "OPAQUE",
            is_double_sided=bool(material.get("doubleSided")),
            **(self._texture(use) if use else {}),
        )

    def _texture(self, use: Json) -> Json:
        texture = self._document.item("textures", use["index"])
        webp = texture.get("extensions", {}).get("EXT_texture_webp", {})
        source = texture.get("source", webp.get("source"))
        if source not in self._images:
            self._images[source] = self._image(source)
        sampler = {}
        if "sampler" in texture:
            sampler = self._document.item("samplers", texture["sampler"])
        moved = use.get("extensions", {}).get("KHR_texture_transform", {})
        (across, down), turn = moved.get("scale", (1, 1)), float(moved.get("rotation", 0))
        cos, sin = np.cos(turn), np.sin(turn)
        rows = (across * cos, -across * sin), (down * sin, down * cos), moved.get("offset", (0, 0))
        return {
            "texture": self._images[source],
            "is_blocky": sampler.get("magFilter") == _NEAREST,
            "is_clamped": sampler.get("wrapS") == _CLAMP,
            "uv_set": int(moved.get("texCoord", use.get("texCoord", 0))),
            "uv_matrix": np.array(rows, float),
        }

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
