#!/usr/bin/env python3
"""Drives a graph from Python, through the shared runtime library.

    drive_graph.py LIBSINEW.so PACK [PARAMETER=NUMBER]...

It sets the parameters, plays for a second, and prints the events, how far the root went and one skinning matrix.
"""

import ctypes as c
import sys
from pathlib import Path
from typing import Any


class Error(c.Structure):
    _fields_ = [("status", c.c_int32), ("message", c.c_char * 1020)]


class Instance(c.Structure):
    _fields_ = [("id", c.c_uint64)]


class Motion(c.Structure):
    _fields_ = [("translation", c.c_float * 3), ("yaw", c.c_float)]


class Event(c.Structure):
    _fields_ = [("instance", Instance), ("name", c.c_char_p), ("kind", c.c_int32), ("layer", c.c_int16),
                ("state", c.c_int16), ("time", c.c_float), ("weight", c.c_float)]


class Layout(c.Structure):
    _fields_ = [("ranges", c.c_void_p), ("instances", c.c_void_p), ("range_count", c.c_int32),
                ("instance_count", c.c_int32), ("matrix_count", c.c_uint64), ("channel_count", c.c_uint64)]


Matrix = c.c_float * 12
EVENT_KINDS = ("instant", "begin", "end", "entered", "finished", "left")


def open_library(path: str) -> c.CDLL:
    snw = c.CDLL(path)
    status, pointer, to = c.c_int32, c.c_void_p, c.POINTER
    signatures: list[tuple[Any, Any, list[Any]]] = [
        (snw.snw_status_text, c.c_char_p, [status]),
        (snw.snw_graph_unpack, pointer, [c.c_char_p, c.c_size_t, pointer, to(Error)]),
        (snw.snw_graph_find_param, c.c_int32, [pointer, c.c_char_p]),
        (snw.snw_graph_destroy, None, [pointer]),
        (snw.snw_world_create, pointer, [pointer, to(Error)]),
        (snw.snw_spawn, Instance, [pointer, pointer, to(Error)]),
        (snw.snw_set_float, status, [pointer, Instance, c.c_int32, c.c_float]),
        (snw.snw_world_update, status, [pointer, c.c_float]),
        (snw.snw_world_events, to(Event), [pointer, to(c.c_int32), pointer]),
        (snw.snw_get_root_motion, status, [pointer, Instance, to(Motion)]),
        (snw.snw_world_layout, to(Layout), [pointer]),
        (snw.snw_world_evaluate, status, [pointer, to(Matrix), c.c_size_t]),
        (snw.snw_world_destroy, None, [pointer]),
    ]
    for function, result, arguments in signatures:
        function.restype, function.argtypes = result, arguments
    return snw


def play(snw: c.CDLL, pack: Path, settings: list[str]) -> None:
    def check(status: int, what: str) -> None:
        if status != 0:
            sys.exit(f"cannot {what}: {snw.snw_status_text(status).decode()}")

    error, data = Error(), pack.read_bytes()
    graph = snw.snw_graph_unpack(data, len(data), None, error)
    world = graph and snw.snw_world_create(None, error)
    hero = snw.snw_spawn(world, graph, error) if world else Instance()
    if not hero.id:
        sys.exit(f"{pack}: {error.message.decode()}")

    for setting in settings:
        name, _, value = setting.partition("=")
        param = snw.snw_graph_find_param(graph, name.encode())
        if param < 0:
            sys.exit(f'{pack}: no parameter "{name}"')
        check(snw.snw_set_float(world, hero, param, float(value)), f"set {name}")

    distance, motion, count = 0.0, Motion(), c.c_int32()
    for frame in range(1, 61):
        check(snw.snw_world_update(world, 1 / 60), "update")
        check(snw.snw_get_root_motion(world, hero, motion), "read the root motion")
        distance += sum(axis**2 for axis in motion.translation) ** 0.5
        events = snw.snw_world_events(world, count, None)
        for event in events[: count.value]:
            print(f"frame {frame}: {event.name.decode()} ({EVENT_KINDS[event.kind]})")

    joints = (Matrix * snw.snw_world_layout(world).contents.matrix_count)()
    check(snw.snw_world_evaluate(world, joints, len(joints)), "evaluate")
    print(f"moved {distance:.3f} m")
    print("last matrix:", *(f"{value:.3f}" for value in joints[-1]))
    snw.snw_world_destroy(world)
    snw.snw_graph_destroy(graph)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    play(open_library(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
