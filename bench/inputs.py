"""Generated files of any size. Each function writes into the current folder, and returns the file to load."""

import json
import math
import struct
from array import array
from pathlib import Path

PERIOD = 997  # frames, after which the motion repeats
FBX_SECOND = 46186158000


def write(name, text):
    Path(name).write_text(text)
    return name


def parent_of(joint):
    """Chains of eight, like limbs, branching three ways."""
    return joint - 1 if joint % 8 else (joint // 8 - 1) // 3 * 8 + 4


def angle(joint, axis, frame):
    return 20 * math.sin(frame * (8 + axis) * math.tau / PERIOD + joint)


def bvh(joints, frames, frame_time=1 / 60, still=False):
    def joint(index):
        children = "".join(joint(child) for child in tree[index])
        return f"JOINT j{index}\n{{\nOFFSET 0.01 0.1 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n{children}}}\n"

    tree: list[list[int]] = [[] for _ in range(joints)]
    for index in range(1, joints):
        tree[parent_of(index)].append(index)
    period = min(frames, 1 if still else PERIOD)
    rows = [" ".join(f"{angle(j, a, f):.3f}" for j in range(joints) for a in range(3)) + "\n" for f in range(period)]
    with open("clip.bvh", "w") as out:
        out.write(f"HIERARCHY\nROOT{joint(0)[5:]}MOTION\nFrames: {frames}\nFrame Time: {frame_time}\n")
        out.writelines(rows[frame % period] for frame in range(frames))
    return "clip.bvh"


def gltf(data=b"", **members):
    if data:
        Path("model.bin").write_bytes(data)
        members["buffers"] = [{"uri": "model.bin", "byteLength": len(data)}]
        members["bufferViews"] = [{"buffer": 0, "byteLength": len(data)}]
    members.setdefault("nodes", [{}])
    return write("model.gltf", json.dumps({"asset": {"version": "2.0"}, **members}))


def accessor(kind, count, offset=None, component=5126):
    place = {} if offset is None else {"bufferView": 0, "byteOffset": offset}
    return {"type": kind, "count": count, "componentType": component, **place}


def gltf_nodes(count):
    nodes = [{"name": f"j{index}", "translation": [0.01, 0.1, 0]} for index in range(count)]
    for index in range(1, count):
        nodes[parent_of(index)].setdefault("children", []).append(index)
    return nodes


def gltf_clip(joints, frames, moving=None, clips=1, step=1 / 60):
    moving = range(joints if moving is None else moving)
    data = array("f", (frame * step for frame in range(frames)))
    for joint in moving:
        for frame in range(frames):
            half = math.radians(angle(joint, 0, frame)) / 2
            data.extend((math.sin(half), 0, 0, math.cos(half)))
    clip = {
        "samplers": [{"input": 0, "output": 1 + joint} for joint in moving],
        "channels": [{"sampler": joint, "target": {"node": joint, "path": "rotation"}} for joint in moving],
    }
    outputs = [accessor("VEC4", frames, 4 * frames * (1 + 4 * joint)) for joint in moving]
    accessors = [accessor("SCALAR", frames, 0), *outputs]
    return gltf(data.tobytes(), nodes=gltf_nodes(joints), animations=[clip] * clips, accessors=accessors)


def gltf_mesh(vertices, joints=64):
    """A skinned strip."""
    data = array("f", (x for v in range(vertices) for x in (v % 2, v / vertices, 0))).tobytes()
    data += struct.pack("4f", 0.4, 0.3, 0.2, 0.1) * vertices
    data += bytes((v + k) % joints for v in range(vertices) for k in range(4))
    accessors = [
        accessor("VEC3", vertices, 0),
        accessor("VEC4", vertices, 12 * vertices),
        accessor("VEC4", vertices, 28 * vertices, 5121),
    ]
    mesh = {"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2}, "mode": 5}]}
    nodes = [*gltf_nodes(joints), {"mesh": 0, "skin": 0}]
    return gltf(data, nodes=nodes, skins=[{"joints": [*range(joints)]}], meshes=[mesh], accessors=accessors)


def gltf_zeros(vertices, sets=0, morphs=0, primitives=1, instances=1):
    """Meshes whose accessors have no data, so that a small file asks for any amount."""
    attributes = {"POSITION": 0}
    for index in range(sets):
        attributes.update({f"JOINTS_{index}": 1, f"WEIGHTS_{index}": 1})
    mesh = {"primitives": [{"attributes": attributes, "targets": [{"POSITION": 0}] * morphs}] * primitives}
    accessors = [accessor("VEC3", vertices), accessor("VEC4", vertices, component=5121)]
    return gltf(nodes=[{"mesh": 0, "skin": 0}] * instances, skins=[{"joints": [0]}], meshes=[mesh], accessors=accessors)


def gltf_binds(count):
    matrices = array("f", (x for i in range(count) for x in (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, i, 0, 0, 1)))
    skin = {"joints": [0] * count, "inverseBindMatrices": 0}
    return gltf(matrices.tobytes(), skins=[skin], accessors=[accessor("MAT4", count, 0)])


def fbx(objects, links):
    header = "; FBX 7.5.0 project file\nFBXHeaderExtension: { FBXVersion: 7500 }\n"
    return write("model.fbx", f"{header}Objects: {{\n{objects}}}\nConnections: {{\n{links}}}\n")


def fbx_array(name, numbers):
    return f"{name}: *0 {{ a: {','.join(map(str, numbers))} }}\n"


def fbx_clip(joints, frames, step=FBX_SECOND // 30):
    stop = f'Properties70: {{ P: "LocalStop", "", "", "", {(frames - 1) * step} }}'
    objects = [f'AnimationStack: 1, "AnimStack::Take", "" {{ {stop} }}\n',
               'AnimationLayer: 2, "AnimLayer::Base", "" {}\n']
    links = ['C: "OO",2,1\n']
    times = fbx_array("KeyTime", range(0, frames * step, step))
    style = fbx_array("KeyAttrFlags", [4]) + fbx_array("KeyAttrDataFloat", [0] * 4)
    style += fbx_array("KeyAttrRefCount", [frames])
    for joint in range(joints):
        node = 10 + 3 * joint
        values = fbx_array("KeyValueFloat", (f"{angle(joint, 0, frame):.3f}" for frame in range(frames)))
        objects.append(
            f'Model: {node}, "Model::j{joint}", "LimbNode" '
            '{ Properties70: { P: "Lcl Translation", "", "", "",1,10,0 }}\n'
            f'AnimationCurveNode: {node + 1}, "AnimCurveNode::R", "" {{}}\n'
            f'AnimationCurve: {node + 2}, "AnimCurve::", "" {{\n{times}{values}{style}}}\n'
        )
        links.append(
            f'C: "OO",{node},{10 + 3 * parent_of(joint) if joint else 0}\nC: "OO",{node + 1},2\n'
            f'C: "OP",{node + 1},{node},"Lcl Rotation"\nC: "OP",{node + 2},{node + 1},"d|X"\n'
        )
    return fbx("".join(objects), "".join(links))


def fbx_mesh(points, corners):
    arrays = fbx_array("Vertices", points) + fbx_array("PolygonVertexIndex", corners)
    objects = f'Model: 1, "Model::Mesh", "Mesh" {{}}\nGeometry: 2, "Geometry::", "Mesh" {{\n{arrays}}}\n'
    return fbx(objects, 'C: "OO",1,0\nC: "OO",2,1\n')


def fbx_quads(vertices):
    points = (x for v in range(vertices) for x in (v % 2, v // 2, 0))
    return fbx_mesh(points, (c for v in range(0, vertices - 3, 2) for c in (v, v + 1, v + 3, ~(v + 2))))


def fbx_comb(corners):
    """One concave polygon."""
    points = [x for v in range(corners - 2) for x in (v, 1 + v % 2, 0)] + [corners, 0, 0, 0, 0, 0]
    return fbx_mesh(points, [*range(corners - 1), ~(corners - 1)])


def xml(frames, joints=16, more=""):
    gltf(nodes=gltf_nodes(64))
    keyframes = (
        '<keyframe duration="0.0625">'
        + "".join(f'<joint name="j{j}" rotation="{angle(j, 0, frame) / 100:.4f} 0 0 1"/>' for j in range(joints))
        + "</keyframe>\n"
        for frame in range(frames)
    )
    return write("clip.xml", f'<clip version="1" rig="model.gltf">{"".join(keyframes)}{more}</clip>')


def graph(states=None, transitions=(), frames=30, **members):
    """By default one layer, with the parameter "p" and the clip "c"."""
    source = bvh(64, frames)
    layer = {"name": "base", "states": states or {"s": {"clip": "c"}}, "transitions": list(transitions)}
    defaults = {"version": 1, "rig": source, "parameters": {"p": 0}, "clips": {"c": {"file": source}},
                "layers": [layer]}
    return write("graph.json", json.dumps({**defaults, **members}))


def graph_ring(count, clip="c"):
    """Each state leads to the next, and any state to each."""
    transitions = [{"from": f"s{i}", "to": f"s{(i + 1) % count}", "at": 1, "fade": 0.2} for i in range(count)]
    transitions += [{"from": "*", "to": f"s{i}", "when": f"p == {i + 1}"} for i in range(count)]
    return graph({f"s{i}": {"clip": clip} for i in range(count)}, transitions)


def graph_clips(count, frames=30):
    clips = {f"c{i}": {"file": "clip.bvh"} for i in range(count)}
    return graph({f"s{i}": {"clip": f"c{i}"} for i in range(count)}, frames=frames, clips=clips)


def graph_nested(depth, wrap):
    node = {"clip": "c"}
    for _ in range(depth):
        node = wrap(node)
    return graph({"s": node})


def sparse_file(size):
    with open("large.glb", "wb") as out:
        out.truncate(size)
    return "large.glb"
