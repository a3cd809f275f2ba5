"""What an Altair chart draws, by channel, whatever its fields are called."""

import re
from ast import literal_eval

import pandas as pd


def layers(chart):
    """A table for each layer: a column per channel, with its mark and titles in `attrs`."""
    spec = chart if isinstance(chart, dict) else chart.to_dict(validate=False)
    return list(_layers(spec, spec["datasets"], None, {}))


def _layers(spec, datasets, data, encoding):
    data = pd.DataFrame(datasets[spec["data"]["name"]]) if "data" in spec else data
    encoding = encoding | spec.get("encoding", {})
    if "facet" in spec:
        encoding["panel"] = spec["facet"]
    for step in spec.get("transform", []):
        if "fold" in step:
            data = pd.concat(data.assign(key=name, value=data[name]) for name in step["fold"])
        if named := re.fullmatch(r"(.*)\[indexof\((.*), datum.key\)\]", step.get("calculate", "")):
            names, keys = map(literal_eval, named.groups())
            data[step["as"]] = data["key"].map(dict(zip(keys, names, strict=True)))
    if "mark" not in spec:
        for child in spec.get("layer") or [spec["spec"]]:
            yield from _layers(child, datasets, data, encoding)
        return
    shown = {name: how for name, how in encoding.items() if "field" in how}
    table = pd.DataFrame({name: data[how["field"]].to_numpy() for name, how in shown.items()})
    table.attrs = {name: _text(how.get("title")) for name, how in shown.items()}
    table.attrs["mark"] = spec["mark"]["type"]
    yield table


def _text(title):
    return " ".join(title) if isinstance(title, list) else title or ""


def marks(chart, *kinds):
    """A layer for each kind of mark named; a kind named again gives its next layer."""
    waiting, found = layers(chart), []
    for kind in kinds:
        found.append(waiting.pop([layer.attrs["mark"] for layer in waiting].index(kind)))
    return found if len(found) > 1 else found[0]


def assert_titles(layer, **starts):
    assert {name: layer.attrs[name][: len(start)] for name, start in starts.items()} == starts
