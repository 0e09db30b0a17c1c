#!/usr/bin/env python3
"""Usage: bench/limits.py SINEW [WORD...]

Measures `sinew run FILE --frames 2` on generated files: how time and memory grow with size, and what it costs to refuse
input past each limit. It prints the tables that docs/limits.md draws on, or only the rows with one of the words, and
exits 1 if a row misses its target. Times are the CPU's, the least of up to three runs.
"""

import os
import subprocess
import sys
import tempfile
from typing import Any

from inputs import (FBX_SECOND, bvh, fbx, fbx_clip, fbx_comb, fbx_quads, gltf, gltf_binds, gltf_clip, gltf_mesh,
                    gltf_nodes, gltf_zeros, graph, graph_clips, graph_nested, graph_ring, sparse_file, write, xml)

# Ten times the size may cost this many times the time or the memory. Caches make it more than ten.
LINEAR = 15
MOST_SECONDS, MOST_MEGABYTES = 1, 256

GROWTH = [
    ("BVH joints, 300 frames", 64, lambda n: bvh(n, 300)),
    ("BVH frames, 64 joints", 1000, lambda n: bvh(64, n)),
    ("glTF joints, 300 frames", 64, lambda n: gltf_clip(n, 300)),
    ("glTF frames, 64 joints", 300, lambda n: gltf_clip(64, n)),
    ("glTF vertices, skinned", 20000, gltf_mesh),
    ("FBX joints, 300 frames", 64, lambda n: fbx_clip(n, 300)),
    ("FBX frames, 64 joints", 300, lambda n: fbx_clip(64, n)),
    ("FBX vertices", 20000, fbx_quads),
    ("XML keyframes, 16 of 64 joints", 300, xml),
    ("glTF clips, empty", 300, lambda n: gltf(animations=[{}] * n)),
    ("Graph states, two transitions each", 100, graph_ring),
    ("Graph clips, 30 frames each", 20, graph_clips),
]


def events(count, more=""):
    return xml(2, more=f'<event name="e" time="0"{more}/>' * count)


def line(count):
    return {"blend1d": "p", "points": [{"at": i, "clip": "c"} for i in range(count)]}


def layers(count):
    return [{"name": f"l{i}", "states": {"s": {"clip": "c"}}} for i in range(count)]


# Each with a part of the message that it must get.
REFUSALS = [
    ("A file of 2,000,000,001 bytes", "2000000000", lambda: sparse_file(2000000001)),
    ("32,768 joints, BVH", "32767", lambda: bvh(32768, 1)),
    ("32,768 joints, glTF", "32767", lambda: gltf(nodes=gltf_nodes(32768))),
    ("32,768 joints, FBX", "32767", lambda: fbx_clip(32768, 2)),
    ("65,536 skinning matrices", "65535", lambda: gltf_binds(65536)),
    ("32,768 morph weights", "32767", lambda: gltf_zeros(3, morphs=32768)),
    ("260 joints on a vertex", "256", lambda: gltf_zeros(3, sets=65)),
    ("50,000,001 vertices", "limit", lambda: gltf_zeros(50000001)),
    ("65,536 meshes", "65535", lambda: gltf_zeros(3, primitives=65536)),
    ("65,536 clips", "65535", lambda: gltf(animations=[{}] * 65536)),
    ("4,000,001 frames, BVH", "4000000", lambda: bvh(1, 4000001, still=True)),
    ("4,000,001 keys, glTF", "4000000", lambda: gltf_clip(1, 4000001, step=0.125)),
    ("30,000 joints times 7,000 frames", "limit", lambda: gltf_clip(30000, 7000, moving=1)),
    ("A clip of 1,000,001 seconds, BVH", "1000000", lambda: bvh(1, 2, frame_time=1000001)),
    ("A clip of 1,000,001 seconds, FBX", "1000000", lambda: fbx_clip(1, 2, 1000001 * FBX_SECOND)),
    ("A position of 1e13", "1e12", lambda: gltf(nodes=[{"translation": [1e13, 0, 0]}])),
    ("16,385 events", "16384", lambda: events(16385)),
    ("33 windows", "32", lambda: events(33, ' duration="0.01"')),
    ("A path of 4,097 bytes", "4096", lambda: graph(rig="a" * 4097)),
    ("FBX records 65 deep", "64", lambda: fbx("A: {" * 64 + "}" * 64, "")),
    ("FBX steps: a concave polygon of 300,000 corners", "steps", lambda: fbx_comb(300000)),
    ("JSON 1,000,000 deep", "depth", lambda: write("deep.json", '{"a":' + "[" * 1000000)),
    ("65 layers", "64", lambda: graph(layers=layers(65))),
    ("32,768 states", "32767", lambda: graph({f"s{i}": {} for i in range(32768)})),
    ("32,768 parameters", "32767", lambda: graph(parameters={f"p{i}": 0 for i in range(32768)})),
    ("32,768 transitions", "32767", lambda: graph_ring(16384)),
    ("257 masks", "256", lambda: graph(masks={f"m{i}": {"j1": 1} for i in range(257)})),
    ("65 points in a blend space", "64", lambda: graph({"s": line(65)})),
    ("Nodes 33 deep", "32", lambda: graph_nested(33, lambda node: {"lerp": [node, {}]})),
    ("Brackets 100,000 deep", "32", lambda: graph(transitions=[{"from": "*", "to": "s", "when": "(" * 100000}])),
    ("30,000 smoothed vectors", "262144",
     lambda: graph(parameters={f"p{i}": {"value": [0, 0, 0], "smooth": 1} for i in range(30000)})),
    ("Memory: a mesh used by 30,000 nodes", "MB of memory", lambda: gltf_zeros(10000, instances=30000)),
    ("Memory: an FBX take of 30,000 seconds", "limit", lambda: fbx_clip(200, 2, 30000 * FBX_SECOND)),
    ("Work: 10,000 clips of 10,000 joints", "times frames", lambda: gltf_clip(10000, 2, moving=1, clips=10000)),
    ("Work: a long clip, named 10,000 times", "times frames", lambda: graph_clips(10000, frames=1000)),
]


def measure(sinew, make):
    """Returns the exit status, what it said of limits, CPU seconds and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        # A child's peak memory starts at its parent's, so this process must stay small.
        reader, writer = os.pipe()
        if os.fork() == 0:
            os.chdir(folder)
            os.write(writer, make().encode())
            os._exit(0)
        os.close(writer)
        os.wait()
        with open(reader) as pipe:
            command = [sinew, "run", pipe.read(), "--frames", "2"]
        times: list[float] = []
        while len(times) < 3 and sum(times) < 5:
            with tempfile.TemporaryFile("w+", errors="replace") as log:
                child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=log)
                _, status, usage = os.wait4(child.pid, 0)
                times.append(usage.ru_utime + usage.ru_stime)
                log.seek(0)
                said = "".join(text for text in log if "limit" in text or text.startswith("sinew:"))[:2000]
    return os.waitstatus_to_exitcode(status), said.strip(), min(times), usage.ru_maxrss * 1024 / 1e6


def growth_row(sinew, name, usual, make):
    results = [measure(sinew, lambda: make(usual * times)) for times in (1, 10, 100)]
    cells = " | ".join(f"{seconds:.3f} s, {megabytes:.0f} MB" for _, _, seconds, megabytes in results)
    misses = [said for status, said, _, _ in results if status]
    if any(after[i] > LINEAR * before[i] for before, after in zip(results, results[1:]) for i in (2, 3)):
        misses.append("not linear")
    return f"| {name} | {usual:,} | {cells} |", misses


def refusal_row(sinew, name, message, make):
    status, said, seconds, megabytes = measure(sinew, make)
    misses = [f"exit {status}: {said}"] if status != 1 or message not in said else []
    if seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES:
        misses.append("too costly")
    return f"| {name} | {seconds:.2f} | {megabytes:.0f} |", misses


def main(sinew, *words):
    tables: list[tuple[str, Any, Any]] = [
        ("| Grows | Usual | At that size | Ten times | A hundred times |", GROWTH, growth_row),
        ("| Refused | Seconds | MB |", REFUSALS, refusal_row),
    ]
    missed = False
    for header, cases, make_row in tables:
        print(header, "| --- " * (header.count("|") - 1) + "|", sep="\n", flush=True)
        for case in cases:
            if not words or any(word in case[0] for word in words):
                row, misses = make_row(os.path.abspath(sinew), *case)
                print(row, *(f"MISSED: {miss}" for miss in misses), flush=True)
                missed |= bool(misses)
        print()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
