"""A map in GeoJSON (RFC 7946). Neighbors share a stretch of border, not just points."""

import warnings
from collections import Counter
from math import cos, radians
from typing import Any

from clew.models.graph import EdgeList, check_size
from clew.results import InputError
from clew.scene import Point

NAMES = ("name", "name_en", "admin", "nom", "nombre", "title", "label", "id")
SLACK = 1e-7  # of a region's size: borders this close are one border, rounded differently
SHORTEST = 100  # times the slack: any less in common is a point


def regions(data: dict[str, Any]) -> EdgeList:
    try:
        import shapely
    except ImportError:
        raise InputError("reading GeoJSON needs Shapely: pip install shapely") from None

    features = [data] if data["type"] == "Feature" else data.get("features")
    if not data["type"].startswith("Feature") or not isinstance(features, list):
        raise InputError(f"a map is a FeatureCollection of regions, not this {data['type'][:40]}")
    check_size(len(features))
    areas = [area(feature, number) for number, feature in enumerate(features, 1)]
    labels = names(features)
    if not (lengths := sorted(shape.length for shape in areas if not shape.is_empty)):
        return EdgeList(labels, [], False)
    slack, tree, edges = SLACK * lengths[len(lengths) // 2], shapely.STRtree(areas), []
    west, _, east, _ = shapely.total_bounds(areas)
    # Longitude -180 is longitude 180, so a map of the world also meets itself a turn further on.
    for turn in (0, 360) if abs(west + 180) + abs(east - 180) < 1e-6 else (0,):
        moved = shapely.transform(areas, lambda points, turn=turn: points + (turn, 0))  # noqa: RUF005
        for u, v in tree.query(moved, "dwithin", distance=slack).T.tolist():
            if (u != v if turn else u < v) and adjoin(moved[u], areas[v], slack):
                edges += [(labels[u], labels[v]), (labels[v], labels[u])]
    return EdgeList(labels, edges, False, outlines(areas))


def area(feature: Any, number: int) -> Any:
    import shapely
    from shapely.geometry import shape

    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):  # of a NaN
            region = shape(feature["geometry"] or {"type": "Polygon", "coordinates": []})
        if region.is_empty:  # It has no place, and so no neighbors.
            return shapely.MultiPolygon()
        if not all(abs(x) < 1e15 for x in shapely.get_coordinates(region).flat):
            raise ValueError("a coordinate is out of range")
        parts = shapely.get_parts(shapely.get_parts(shapely.make_valid(region)))
    except (shapely.errors.ShapelyError, ArithmeticError, AttributeError, LookupError, TypeError,
            ValueError, RuntimeWarning) as error:  # fmt: skip
        raise InputError(f"feature {number} has no valid geometry ({error})") from None
    polygons = [part for part in parts if part.geom_type == "Polygon" and not part.is_empty]
    if not polygons:
        raise InputError(f"feature {number} is a {region.geom_type} with no area, not a region")
    return shapely.union_all(polygons)


def adjoin(one: Any, other: Any, slack: float) -> bool:
    import shapely

    shared = one.intersection(other)
    if shared.length <= SHORTEST * slack:
        # A corner of one in the middle of the other's side is seldom exactly on it.
        shared = shapely.snap(one.boundary, other.boundary, slack).intersection(
            shapely.snap(other.boundary, one.boundary, slack)
        )
    return bool(shared.length > SHORTEST * slack)


def names(features: list[Any]) -> list[str]:
    """Regions with the same name, as counties often are, also get their numbers."""
    found = [name(feature) or str(number) for number, feature in enumerate(features, 1)]
    while len(uses := Counter(found)) < len(found):
        found = [f"{text} ({at})" if uses[text] > 1 else text for at, text in enumerate(found, 1)]
    return found


def name(feature: dict[str, Any]) -> str:
    properties = feature.get("properties")
    known = {"id": feature.get("id")}
    if isinstance(properties, dict):
        known |= {key.lower(): value for key, value in properties.items()}
    keys = [*NAMES[:-1], *(key for key in known if "name" in key), NAMES[-1]]
    return next((str(known[key]) for key in keys if known.get(key) not in (None, "")), "")


def outlines(areas: list[Any]) -> list[list[list[Point]]]:
    """North is up, and a degree of longitude has its length at the map's middle."""
    import shapely

    _, south, _, north = shapely.total_bounds(areas).tolist()
    squeeze = cos(radians((south + north) / 2)) if -90.1 < south <= north < 90.1 else 1.0
    return [
        [[(x * squeeze, -y) for x, y, *_ in part.exterior.coords] for part in shapely.get_parts(a)]
        for a in areas
    ]
