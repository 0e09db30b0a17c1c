"""Checks that schema/graph.schema.json and the graph loader take the same keys. Usage: schema.py SINEW SCHEMA

The loader is asked, so that no list stands here to go stale: it answers an unknown key with the keys that it expects.
"""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SINEW, SCHEMA = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
DEFINITIONS = SCHEMA["definitions"]
UNKNOWN = "zzzzzzzz"


def in_layer(layer):
    return {"layers": [{"name": "base", "states": {"on": {}}, **layer}]}


def in_point(node):
    """Only a point of a blend space may have "at"."""
    return in_layer({"states": {"on": {"blend1d": "x", "points": [{"at": 0, **node}]}}})


def in_option(node):
    """Only an option of a random node may have "name"."""
    return in_layer({"states": {"on": {"random": [node]}}})


def in_clip(clip):
    return {"clips": {"walk": {"file": "rig.glb", "name": "walk", **clip}}}


def in_modifier(modifier):
    return {"modifiers": [modifier]}


def faults(folder, graph):
    path = folder / "graph.json"
    path.write_text(json.dumps({"rig": "rig.glb", **in_layer({}), **graph}))
    result = subprocess.run([SINEW, "check", str(path)], capture_output=True, text=True, check=False)
    return result.stdout + result.stderr


def words_after(pattern, text):
    found = re.search(pattern + "(.*)", text)
    if not found:
        sys.exit(f"the loader no longer says '{pattern}':\n{text}")
    return set(found[1].split())


def loader_keys(folder, place, members=None):
    """The keys of the object that `place` puts into a graph."""
    text = faults(folder, place({**(members or {}), UNKNOWN: 0}))
    return words_after(f'unknown key "{UNKNOWN}".*expected one of:', text)


def node_keys(folder, members=None):
    return loader_keys(folder, in_point, members) | loader_keys(folder, in_option, members)


def object_form(schema):
    """Of the ways to write a value, the one that is an object."""
    return next(form for form in schema.get("anyOf", [schema]) if "properties" in form)


def forms_by_kind(definition):
    """A kind's own key is the first that its form requires. The empty node has none."""
    return {form.get("required", [None])[0]: form for form in DEFINITIONS[definition]["anyOf"]}


def comparisons(folder):
    """Yields what is compared, the loader's keys and the schema's."""
    nodes = forms_by_kind("node")
    common = set(nodes.pop(None)["properties"])
    yield "a node without a kind", node_keys(folder), common | set(nodes)
    for kind, form in nodes.items():
        yield f"the {kind} node", node_keys(folder, {kind: None}), set(form["properties"])

    modifiers = forms_by_kind("modifier")
    yield "the kinds of modifier", words_after("it needs one of:", faults(folder, in_modifier({}))), set(modifiers)
    for kind, form in modifiers.items():
        yield f"the {kind} modifier", loader_keys(folder, in_modifier, {kind: None}), set(form["properties"])

    sphere, plane = modifiers["springs"]["properties"]["colliders"]["items"]["oneOf"]
    for what, form, members in ("a collider", sphere, {}), ("a plane", plane, {"normal": [0, 1, 0]}):
        keys = loader_keys(folder, lambda o: in_modifier({"springs": ["Hips"], "colliders": [o]}), members)
        yield what, keys, set(form["properties"])

    top = DEFINITIONS["sections"]["properties"]
    clip = DEFINITIONS["clip"]["properties"]
    others = {
        "the file": (SCHEMA, lambda o: o),
        "a parameter": (top["parameters"]["additionalProperties"], lambda o: {"parameters": {"x": o}}),
        "a mask's entry": (top["masks"]["additionalProperties"]["additionalProperties"],
                           lambda o: {"masks": {"all": {"Hips": o}}}),
        "a socket": (top["sockets"]["additionalProperties"], lambda o: {"sockets": {"hand": o}}),
        "a clip": (DEFINITIONS["clip"], in_clip),
        "root motion": (clip["root_motion"], lambda o: in_clip({"root_motion": o})),
        "an additive reference": (clip["additive"], lambda o: in_clip({"additive": o})),
        "an event": (clip["events"]["items"], lambda o: in_clip({"events": [o]})),
        "a warp": (clip["warps"]["items"], lambda o: in_clip({"warps": [o]})),
        "a layer": (DEFINITIONS["layer"], in_layer),
        "a transition": (DEFINITIONS["transition"], lambda o: in_layer({"transitions": [o]})),
        "a machine": (nodes["machine"]["properties"]["machine"], lambda o: in_point({"machine": o})),
        "a target": (DEFINITIONS["target"], lambda o: in_modifier({"chain": [], "target": o})),
        "a joint's limit": (modifiers["chain"]["properties"]["limits"]["items"],
                            lambda o: in_modifier({"chain": [], "limits": [o]})),
    }
    for what, (schema, place) in others.items():
        yield what, loader_keys(folder, place), set(object_form(schema)["properties"])


def main():
    problems = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([SINEW, "convert", "mannequin", "-o", str(folder / "rig.glb")], capture_output=True, check=True)
        for what, loader, schema in comparisons(folder):
            problems += [f'{what}: the schema lacks "{key}"' for key in sorted(loader - schema)]
            problems += [f'{what}: the loader does not take "{key}"' for key in sorted(schema - loader)]
    if problems:
        sys.exit("\n".join(problems))


main()
