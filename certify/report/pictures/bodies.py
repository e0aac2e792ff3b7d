"""K(±Φ) and its polar: the paper's Figure 1 at rank 2, the solids at rank 3, and the segments at rank 1."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import cast

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from numpy.typing import NDArray

from certify.kernel.partition.proof import Partition
from certify.kernel.partition.split import SUBSPACE
from certify.report.common import Report
from certify.report.pictures import polytopes
from certify.report.pictures.labels import Labels
from certify.report.pictures.polytopes import Polytope, hull
from certify.report.pictures.style import (
    BLUE,
    GREEN,
    GREY,
    MOST_LABELS,
    ORANGE,
    PALE_BLUE,
    PALE_GREEN,
    RED,
    Area,
    Axes,
    Floats,
    NoPicture,
    Panel,
    caption,
    legend,
)

BODY, POLAR = r"$\mathcal{K}(\pm\Phi)$", r"polar $\mathcal{K}^o(\pm\Phi)$"
THIN = 3.5  # a polar that reaches this much further than the atoms gets axes of its own
ON_BOUNDARY = 1e-9  # a shadow this near to a boundary is drawn as a tie
_TURN = np.linspace(0, 2 * np.pi, 241)
CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
# Right, up and towards the reader, for a view along no axis of symmetry.
_VIEW = np.array([[-0.4259, 0.9048, 0], [-0.3395, -0.1598, 0.9269], [0.8387, 0.3947, 0.3752]])


@dataclass(frozen=True)
class Scene:
    report: Report
    inliers: list[int]
    outliers: list[int]
    shadows: Floats  # of every atom
    body: Polytope
    polar: Polytope

    @staticmethod
    def of(report: Report, shadows: Floats) -> Scene:
        proof = cast(Partition, report.proof)
        body = hull(shadows[proof.inliers])
        return Scene(report, proof.inliers.tolist(), proof.outliers.tolist(), shadows, body, hull(body.poles))

    @property
    def radius(self) -> float:
        """R, the polar's circumradius."""
        return float(np.linalg.norm(self.body.poles, axis=1).max())

    @property
    def reach(self) -> float:
        """The length of the longest inlier."""
        return float(np.linalg.norm(self.body.points, axis=1).max())

    @property
    def title(self) -> str:
        claims = self.report.claims
        parts = [f"rank {self.shadows.shape[1]}"]
        parts += [f"{claims['dual_points']:,} dual points"] if claims.get("dual_points") else []
        inradius = claims.get("values", {}).get("inradius")
        return "The inliers' span: " + ", ".join(parts + ([caption("r", inradius)] if inradius else []))


def _shadow_kinds(scene: Scene) -> list[tuple[NDArray[np.bool_], str, str, str]]:
    """Which outliers get each mark, colour and text. A solid's picture cannot show what lies inside it."""
    shadows = scene.shadows[scene.outliers]
    if shadows.shape[1] < 3:
        return [(np.ones(len(shadows), bool), "X", RED, r"outliers' shadows $P\psi$")]
    in_sphere = np.linalg.norm(shadows, axis=1) * scene.radius < 1 - ON_BOUNDARY
    in_body = np.abs(shadows @ scene.body.poles.T).max(1) < 1 - ON_BOUNDARY
    return [
        (in_sphere, "P", "white", r"shadows $P\psi$ inside the insphere"),
        (in_body & ~in_sphere, "s", ORANGE, r"shadows $P\psi$ inside $\mathcal{K}$, but not the insphere"),
        (~in_body, "X", RED, r"shadows $P\psi$ outside $\mathcal{K}$, or on it"),
    ]


def _atoms(axes: Axes, scene: Scene, points: Floats) -> None:
    """The inliers and the outliers' shadows, at these places on the page. The axes' limits are already set."""
    inliers, shadows, small = points[scene.inliers], points[scene.outliers], len(points) > MOST_LABELS
    axes.plot(*-inliers.T, "o", ms=3 if small else 5, mfc="white", mec="black", zorder=6)
    axes.plot(*inliers.T, "o", ms=3 if small else 5, color="black", zorder=7, label=r"inliers $\phi$ (open: $-\phi$)")
    for own, mark, colour, text in _shadow_kinds(scene):
        if own.any():
            outside = int((np.abs(shadows[own]) > [axes.get_xlim()[1], axes.get_ylim()[1]]).any(1).sum())
            text += f" ({outside} out of frame)" if outside else ""
            axes.plot(
                *shadows[own].T, mark, ms=5 if small else 8, mfc=colour, mec="black", mew=0.6, zorder=8, label=text
            )
    labels = Labels(axes, np.vstack([shadows, inliers, -inliers]))
    labels.name(points, scene.inliers, r"\phi")
    labels.name(points, scene.outliers, r"P\psi", np.pi if scene.shadows.shape[1] > 1 else np.pi / 2)


def _frame(axes: Axes, x: float, y: float | None = None) -> None:
    """Without y, both axes have one scale."""
    axes.set(xlim=(-x, x), ylim=(-(y or x), y or x))
    axes.locator_params(nbins=4)
    axes.tick_params(colors=GREY, labelsize=8)
    axes.spines[:].set_color("#CCCCCC")
    if y is None:
        axes.set_aspect("equal")


def _regions(axes: Axes, scene: Scene) -> None:
    """A shadow meets the PRC inside the incircle, the DRC where |p·ω| < r‖ω‖ for every ω, and `omp` inside K."""
    r, judged = 1 / scene.radius, scene.report.proof.command == "check"
    text = f"{BODY}: OMP holds inside" if judged else BODY
    axes.fill(*scene.body.vertices.T, fc=PALE_GREEN, ec=GREEN, lw=1.6, zorder=2, label=text)
    if judged:
        directions = scene.body.poles / np.linalg.norm(scene.body.poles, axis=1, keepdims=True)
        region = r * hull(hull(directions).poles).vertices
        axes.fill(*region.T, fc="#62BFA3", ec="#00513B", lw=0.8, hatch="////", zorder=3, label="DRC holds inside")
    text = "incircle: PRC holds inside" if judged else "incircle, radius $r$"
    axes.fill(*r * CIRCLE.T, fc="white", ec="#00513B", lw=1.2, zorder=4, label=text)


def _polar(axes: Axes, scene: Scene) -> None:
    axes.fill(*scene.polar.vertices.T, fc=PALE_BLUE, ec=BLUE, lw=1.3, ls="--", zorder=1, label=POLAR)
    if not scene.report.proof.dictionary.normalize:  # then K may cover its polar
        axes.fill(*scene.polar.vertices.T, fill=False, ec=BLUE, lw=1.3, ls="--", zorder=5)
    axes.plot(*scene.radius * CIRCLE.T, color=BLUE, lw=1, ls=":", zorder=5, label="circumcircle, radius $R = 1/r$")
    _dual_points(axes, scene.body.poles)


def _dual_points(axes: Axes, points: Floats) -> None:
    axes.plot(*points.T, "D", ms=5 if len(points) <= 40 else 2, color=BLUE, zorder=5, label="dual points")


def _plane(scene: Scene, area: Area) -> None:
    axes = area.subplots()
    axes.set_title(scene.title, pad=12)
    _frame(
        axes,
        1.2 * max(scene.radius, float(np.linalg.norm(scene.shadows[scene.inliers + scene.outliers], axis=1).max())),
    )
    _regions(axes, scene)
    _polar(axes, scene)
    if scene.report.proof.dictionary.normalize:
        axes.plot(*CIRCLE.T, color="black", lw=0.6, zorder=4, label="unit circle")
    _atoms(axes, scene, scene.shadows)
    legend(area, axes)


def _stretched(scene: Scene, area: Area) -> None:
    left, right = area.subplots(1, 2)
    area.suptitle(f"{scene.title}\nEach axis has its own scale, so circles are distorted", fontsize=10)
    for axes, body in ((left, scene.body), (right, scene.polar)):
        _frame(axes, *1.45 * np.abs(body.vertices).max(0))
    _regions(left, scene)
    _atoms(left, scene, scene.shadows)
    _polar(right, scene)
    area.legend(loc="outside lower center", ncols=2, frameon=False)


def _view(scene: Scene) -> Floats:
    """The usual view, turned about its vertical until the longest shadow has its true length on the page."""
    if not scene.outliers:
        return _VIEW
    shadows = scene.shadows[scene.outliers]
    right, _, near = _VIEW @ shadows[np.linalg.norm(shadows, axis=1).argmax()]
    angle = np.arctan2(near, right)
    view: Floats = np.array([[np.cos(angle), 0, np.sin(angle)], [0, 1, 0], [-np.sin(angle), 0, np.cos(angle)]]) @ _VIEW
    return view


def _face(body: Polytope, facet: int, flat: Floats) -> Floats:
    """A facet's corners on the page, in order. One polygon has no seams, as its triangles would."""
    corners = flat[np.unique(body.simplices[body.facets == facet])]
    x, y = (corners - corners.mean(0)).T
    ordered: Floats = corners[np.argsort(np.arctan2(y, x))]
    return ordered


def _solid(axes: Axes, body: Polytope, view: Floats, colour: str, text: str) -> None:
    """Seen from afar, with its front faces shaded and its hidden edges dotted."""
    flat, normals = body.points @ view[:2].T, body.poles @ view.T
    light, facing = normals @ [-0.4, 0.6, 0.7] / np.linalg.norm(normals, axis=1), np.flatnonzero(normals[:, 2] > 0)
    shades = [(*to_rgb(colour), 0.33 - 0.24 * max(each, 0)) for each in light[facing]]
    axes.add_collection(PolyCollection([_face(body, k, flat) for k in facing.tolist()], facecolors=shades, lw=0))
    front = normals[body.facets, 2] > 0
    i, k = np.nonzero(body.facets[:, None] < body.facets[body.neighbours])
    edges = flat[body.simplices[i[:, None], np.array([[1, 2], [0, 2], [0, 1]])[k]]]
    seen, width = front[i] | front[body.neighbours[i, k]], 1.2 if len(i) < 100 else 0.5
    axes.add_collection(LineCollection(list(edges[seen]), colors=colour, lw=width, zorder=3))
    if len(i) < 100:
        axes.add_collection(LineCollection(list(edges[~seen]), colors=colour, lw=0.7, linestyles=":", zorder=1))
    axes.set_title(text)
    axes.set_axis_off()


def _solids(scene: Scene, area: Area) -> None:
    (left, right), view = area.subplots(1, 2), _view(scene)
    area.suptitle(scene.title, fontsize=10)
    _frame(left, 1.2 * float(np.linalg.norm(scene.shadows[scene.inliers + scene.outliers], axis=1).max()))
    _frame(right, 1.05 * scene.radius)
    _solid(left, scene.body, view, GREEN, BODY)
    _solid(right, scene.polar, view, BLUE, POLAR)
    left.fill(*CIRCLE.T / scene.radius, fc="white", ec="#00513B", alpha=0.7, zorder=2, label="insphere, radius $r$")
    _atoms(left, scene, scene.shadows @ view[:2].T)
    right.plot(*scene.radius * CIRCLE.T, color=BLUE, lw=1, ls="--", label="circumsphere, radius $R = 1/r$")
    _dual_points(right, scene.body.poles @ view[:2].T)
    area.legend(loc="outside lower center", ncols=2, frameon=False)


def _segments(scene: Scene, area: Area) -> None:
    axes, places = area.subplots(), np.column_stack([scene.shadows, np.zeros(len(scene.shadows))])
    axes.set_title(scene.title, pad=12)
    _frame(axes, 1.35 * max(scene.radius, float(np.abs(places).max())), 1)
    axes.set_yticks([])
    text = f"{BODY}: PRC, DRC and OMP hold inside" if scene.report.proof.command == "check" else BODY
    axes.plot(scene.body.vertices, [0, 0], color=GREEN, lw=5, alpha=0.5, solid_capstyle="butt", label=text)
    axes.plot(scene.body.poles, [-0.5, -0.5], color=BLUE, ls="--", label=POLAR)
    _dual_points(axes, np.column_stack([scene.body.poles, [-0.5, -0.5]]))
    _atoms(axes, scene, places)
    legend(area, axes)


def geometry(report: Report) -> Panel:
    space = report.proof.fact(SUBSPACE)
    if space is None or space.rank > 3:
        raise NoPicture("it needs inliers of a known rank, at most 3")
    scene = Scene.of(report, polytopes.shadows(space))
    thin = max(scene.radius / scene.reach, scene.radius * scene.reach, scene.reach / scene.radius) > THIN
    if not thin and (natural := polytopes.own_axes(space)) is not None:
        scene = Scene.of(report, natural)
    if space.rank == 2:
        return Panel(6.4, 4.6, partial(_stretched, scene)) if thin else Panel(5.2, 5.4, partial(_plane, scene))
    return Panel(5.2, 2.4, partial(_segments, scene)) if space.rank == 1 else Panel(6.6, 4.3, partial(_solids, scene))
