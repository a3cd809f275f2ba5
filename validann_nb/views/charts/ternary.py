"""The prediction over three parts of a mixture."""

import numpy as np
import pandas as pd
lazy import altair as alt

from ...arrays import Array
from ...validation.structure import Structure
from ...words import number
from .base import GREY, Chart, Draw, layered, legend_of, of_a_guide, thinned, tips

_STEPS = 36
_CORNERS = np.array([[0.5, np.sqrt(0.75)], [0, 0], [1, 0]])


def _placed(shares: Array) -> dict[str, Array]:
    return dict(zip("xy", _CORNERS.T @ shares, strict=True))


def ternary(structure: Structure, parts: list[int], with_rows: bool, draw: Draw) -> Chart:
    """Each corner is as much of one part as the least of the other two allow."""
    model, outlines = structure.model, structure.outlines
    typical = model.with_changes(outlines[:, 2:3], {})
    least = outlines[parts, :1]
    room = (typical[parts] - least).sum()
    first, second = np.indices((_STEPS + 1, _STEPS + 1)).reshape(2, -1)
    shares = (
        np.array([first, second, _STEPS - first - second])[:, first + second <= _STEPS] / _STEPS
    )
    values = np.repeat(typical, shares.shape[1], axis=1)
    values[parts] = least + room * shares
    cells = pd.DataFrame(_placed(shares) | dict(zip("abc", values[parts], strict=True)))
    cells = cells.assign(z=model.outputs(values)[0])[(values[parts] <= outlines[parts, -1:]).all(0)]
    x = alt.X("x:Q", axis=None, scale={"domain": [-0.05, 1.05], "nice": False})
    y = alt.Y("y:Q", axis=None, scale={"domain": [-0.08, 0.95], "nice": False})
    names = [model.predictors[part] for part in parts]
    hexagon = "M0,-1L.866,-.5L.866,.5L0,1L-.866,.5L-.866,-.5Z"
    size = {"expr": f"pow(width / {0.86 * _STEPS}, 2)"}
    heat = (
        draw(cells)
        .mark_point(shape=hexagon, filled=True, opacity=1, size=size)
        .encode(
            x=x,
            y=y,
            fill=alt.Fill(
                "z:Q", scale={"scheme": "viridis"}, legend=legend_of(model.response.output_names[0])
            ),
            tooltip=tips(
                **{key: f"{name}#" for key, name in zip("abc", names, strict=True)}, z="Predicted#"
            ),
        )
    )
    outline = of_a_guide(**_placed(np.eye(3)[:, [0, 1, 2, 0]]), index=range(4))
    layers = [
        draw(outline).mark_line(color=GREY).encode(x=x, y=y, order=alt.Order("index:Q")),
        heat,
    ]
    for name, most, corner, align in zip(
        names, least[:, 0] + room, _CORNERS, ("center", "left", "right"), strict=True
    ):
        label = of_a_guide(x=corner[:1], y=corner[1:], text=f"{name} {number(most)}")
        mark = draw(label).mark_text(align=align, dy=-12 if corner[1] else 16)
        layers.append(mark.encode(x=x, y=y, text=alt.Text("text:N")))
    if with_rows:
        above = structure.rows[0][parts] - least
        above = above[:, thinned(list(np.nan_to_num(above)), 500)]
        rows = pd.DataFrame(_placed(above / np.maximum(above.sum(axis=0), 1e-12)))
        layers.append(
            draw(rows).mark_circle(color="white", stroke="black", opacity=1).encode(x=x, y=y)
        )
    return layered(*layers, height=356).properties(usermeta={"aspect": 1.03 / 1.1})
