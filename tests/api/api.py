#!/usr/bin/env python3
"""Compares the public headers with api.txt, the list of what programs may rely on. It needs clang."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Api = dict[str, str]  # from "KIND NAME" to what is promised about it
Node = dict[str, Any]

HERE = Path(__file__).resolve().parent
TITLE = "# The public API, with the layouts of 64-bit targets. `make api` writes it; see docs/compatibility.md.\n"

# The library owns these, and hands them out one at a time by pointer, so no program depends on their size.
HANDED_OUT = {
    "snw_clip_info",
    "snw_counters",
    "snw_gpu_assets",
    "snw_gpu_frame",
    "snw_graph_info",
    "snw_graph_record",
    "snw_layout",
    "snw_param_info",
    "snw_replay_info",
    "snw_state_info",
    "snw_transition_info",
}


def run(*command: str, source: str = "") -> str:
    done = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"api.py: {command[0]} failed")
    return done.stdout


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def spelling(node: Node) -> str:
    return str(node["type"]["qualType"]).replace("_Bool", "bool")


def declarations(unit: Node) -> list[tuple[str, str, str]]:
    """For each: its key, a printf format for its promise, and the C expression that fills the format, if any."""
    found = []
    for node in unit["inner"]:
        name, kind = node.get("name", ""), node["kind"]
        if kind == "EnumDecl" and (not name or name.startswith("snw_")):
            for value in children(node, "EnumConstantDecl"):
                if value["name"].startswith("SNW_"):
                    found.append((f"constant {value['name']}", f"%lld in {name or 'an enum'}", value["name"]))
        elif not name.startswith("snw_"):
            continue
        elif kind == "FunctionDecl":
            found.append((f"{'inline' if node.get('inline') else 'function'} {name}", spelling(node), ""))
        elif kind == "TypedefDecl":
            found.append((f"typedef {name}", spelling(node), ""))
        elif kind == "VarDecl":
            found.append((f"variable {name}", spelling(node), ""))
        elif kind == "RecordDecl" and node.get("completeDefinition"):
            found.append((f"struct {name}", "%lld bytes", f"sizeof(struct {name})"))
            for field in children(node, "FieldDecl"):
                offset = f"offsetof(struct {name}, {field['name']})"
                found.append((f"field {name}.{field['name']}", f"{spelling(field)} at %lld", offset))
    return found


def read_headers(include: Path) -> Api:
    headers = "".join(f'#include "sinew/{path.name}"\n' for path in sorted(include.glob("sinew/*.h")))
    clang = ("clang", "-std=c11", f"-I{include}", "-xc", "-")
    unit = json.loads(run(*clang, "-fsyntax-only", "-Xclang", "-ast-dump=json", source=headers))
    prints = ""
    for key, text, value in declarations(unit):
        prints += f'printf("{key}: {text}\\n", (long long)({value or 0}));\n'
    with tempfile.TemporaryDirectory() as folder:
        program = f"{folder}/list"
        run(*clang, "-w", "-o", program, source=f"{headers}#include <stdio.h>\nint main(void) {{\n{prints}}}\n")
        api = parse(run(program))
    macros = re.findall(r"^#define (SNW_\w+)(.*)$", run(*clang, "-E", "-dM", source=headers), re.MULTILINE)
    for name, text in sorted(macros):
        if name not in ("SNW_API", "SNW_VERSION"):
            api[f"macro {name}"] = text.strip()
    return api


def parse(text: str) -> Api:
    lines = (line.partition(": ") for line in text.splitlines() if not line.startswith("#"))
    return {key: promise for key, _, promise in lines}


def compare(old: Api, new: Api) -> tuple[list[str], list[str]]:
    """Returns what breaks a program that was built against `old`, and what does not."""

    def size(api: Api, struct: str) -> int:
        return int(api[f"struct {struct}"].split()[0])

    def may_grow(struct: str) -> bool:
        return struct in HANDED_OUT or old.get(f"field {struct}.size") == "uint32_t at 0"

    breaks = [f"removed {key}: {promise}" for key, promise in old.items() if key not in new]
    additions = []
    for key, promise in new.items():
        kind, name = key.split()
        struct = name.partition(".")[0]
        if old.get(key) == promise:
            continue
        if key in old and kind == "struct" and may_grow(name) and size(new, name) > size(old, name):
            additions.append(f"grown {key}: from {old[key]} to {promise}")
        elif key in old:
            breaks.append(f"changed {key}: was {old[key]}, is {promise}")
        elif kind != "field" or f"struct {struct}" not in old:
            additions.append(f"added {key}: {promise}")
        elif not may_grow(struct):
            breaks.append(f"added {key}: a struct may grow only if it begins with its size, or is in HANDED_OUT")
        elif int(promise.split()[-1]) < size(old, struct):
            breaks.append(f"added {key}: it must lie past the {size(old, struct)} bytes that old programs know")
        else:
            additions.append(f"added {key}: {promise}")
    return breaks, additions


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="accept the additions, and write the list again")
    parser.add_argument("--include", type=Path, default=HERE.parent.parent / "include", help="the headers' folder")
    parser.add_argument("--list", type=Path, default=HERE / "api.txt", help="the list")
    options = parser.parse_args()

    new = read_headers(options.include)
    breaks, additions = compare(parse(options.list.read_text()) if options.list.exists() else new, new)
    for line in additions:
        print(f"compatible: {line}")
    for line in breaks:
        print(f"BREAK: {line}")
    if breaks:
        print("These break existing programs. Undo them; docs/compatibility.md says how the API can grow instead.")
        return 1
    if options.write:
        options.list.write_text(TITLE + "".join(f"{key}: {promise}\n" for key, promise in new.items()))
    elif additions:
        print("Run `make api` to add these to the promise.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
