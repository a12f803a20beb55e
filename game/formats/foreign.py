"""Names the kinds of road and scene file that other tools write, and Skidpad cannot read."""

from pathlib import Path

from physics.settings import SettingError

_AS_GLTF = "Export it as glTF 2.0 (.glb) from a tool that opens it."
_AS_POINTS = "Give its centre line, in metres, as the points of a [[road]] or a [[circuit]]."
_AS_PNG = "Save its heights as a 16-bit greyscale PNG, for a [[height_map]]."
_KINDS = {
    suffix: (kind, cure)
    for suffixes, kind, cure in (
        (".xodr .xodrz", "an OpenDRIVE road network", _AS_GLTF),
        (".xosc", "an OpenSCENARIO file", "Write its drives as a level's [[station]] tables."),
        (".rrscene .rrhd", "a RoadRunner scene", _AS_GLTF),
        (".rd5", "a CarMaker road", _AS_GLTF),
        (".rdf", "an Adams road", "Convert it to OpenCRG, for a [[crg]]."),
        (".kn5", "an Assetto Corsa model", _AS_GLTF),
        (".usd .usda .usdc", "a USD scene", _AS_GLTF),
        (".ply .3ds .wrl .x3d .osgb .egg .bam", "a model that is not glTF", _AS_GLTF),
        (".unity .umap .tscn", "a game engine's scene", _AS_GLTF),
        (".osm .pbf", "an OpenStreetMap file", _AS_POINTS),
        (".gpx .kml .kmz .geojson .shp", "a map or a GPS track", _AS_POINTS),
        (".las .laz .e57", "a point cloud", _AS_PNG),
        (".dem .hgt .asc", "an elevation grid", _AS_PNG),
    )
    for suffix in suffixes.split()
}


def refuse_foreign(path: Path) -> None:
    if path.suffix.lower() in _KINDS:
        kind, cure = _KINDS[path.suffix.lower()]
        raise SettingError(f"{path}: is {kind}, which Skidpad does not read. {cure}")
