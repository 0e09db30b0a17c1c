# A graph's rig wears the meshes of other files.
. "$(dirname "$0")/expect.sh"

# hat BONE: a file with one triangle on a node under that bone.
hat() {
    echo '{"asset": {"version": "2.0"}, "nodes": [{"name": "'"$1"'", "children": [1]}, {"name": "Hat", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": 3}]}' >hat.gltf
}
# graph PART
graph() {
    echo '{"version": 1, "rig": "hero.glb", "parts": ['"$1"'], "layers": [{"name": "base", "states": {"s": {}}}]}' >hero.json
}
"$sinew" convert mannequin -o hero.glb

hat Head
graph '{"file": "hat.gltf", "meshes": ["Hat"], "replaces": ["mesh_2"]}'
echo '{"extends": "hero.json", "parts": ["...", {"file": "hat.gltf"}]}' >twice.json
"$sinew" cook twice.json -o hero.snw --depfile hero.d >/dev/null
grep -q hat.gltf hero.d
"$sinew" info hero.snw --json | grep -o '"node": *"[^"]*"' | tr -d ' \r\n' >nodes.txt
printf '"node":"%s"' mesh_0 mesh_1 Hat Hat | cmp - nodes.txt

graph '{"file": "hat.gltf", "mesh": ["Hat"]}'
expect 1 'parts\[0\].*unknown key "mesh"' check hero.json
graph '{"file": "hat.gltf", "meshes": "Hat"}'
expect 1 'hero.json: parts\[0\].meshes: it must be a list' check hero.json
hat Skull
graph '{"file": "hat.gltf"}'
expect 1 'hero.json: parts\[0\]: mesh "Hat": the rig has no joint "Skull"' check hero.json
