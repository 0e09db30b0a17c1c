"""Run by Blender with .glb files after `--`. Each must open, with an object for each of its nodes that has a mesh."""

import json
import struct
import sys

import bpy  # type: ignore[import]
import numpy

numpy.bool = bool  # type: ignore[attr-defined]  # Debian's Blender 3.4 needs this name, which its NumPy has dropped

paths = sys.argv[sys.argv.index("--") + 1:]
for path in paths:
    with open(path, "rb") as file:
        size = struct.unpack("<12xI4x", file.read(20))[0]
        nodes = json.loads(file.read(size))["nodes"]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path)
    meshes = sum(item.type == "MESH" for item in bpy.context.scene.objects)
    assert meshes == sum("mesh" in node for node in nodes), path
print(f"Blender opened {len(paths)} files")
