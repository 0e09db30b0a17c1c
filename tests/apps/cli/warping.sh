# The "stride" and "body" modifiers, from JSON and from packs. In each line that run prints, "root" ends with its place.
. "$(dirname "$0")/expect.sh"
hand=$(dirname "$0")/../../../examples/hand/hand.glb
expect 0 '' convert mannequin -o hero.glb

# At this speed a cycle lasts a second, so the root's sway comes to nothing.
# graph MODIFIER
graph() {
    cat >graph.json <<END
{"version": 1, "rig": "hero.glb", "parameters": {"move": [0.7855, 0, 1.2535], "off": 0},
 "clips": {"walk": {"file": "hero.glb", "name": "walk", "root_motion": "Hips"}},
 "layers": [{"name": "base", "states": {"walk": {"clip": "walk"}}}], "modifiers": [$1]}
END
}

# plays PATTERN ARGUMENT...
plays() {
    wanted=$1
    shift
    expect 0 '' cook graph.json -o graph.snw
    expect 0 "$wanted" run graph.json --frames 1 --dt 1 --json "$@"
    expect 0 "$wanted" run graph.snw --frames 1 --dt 1 --json "$@"
}

graph '{"stride": "move"}'
plays '0\.785[0-9]*, ?0(\.0)?, ?1\.253[0-9]*\]'
graph '{"stride": [-0.7855, 0, 1.2535], "space": "world"}'
plays '-0\.785[0-9]*, ?0(\.0)?, ?1\.253[0-9]*\]'
graph '{"stride": [0.7855, -1.2535, 0]}'
expect 0 '0\.785[0-9]*, ?-1\.253[0-9]*, ?0(\.0)?\]' run graph.json --frames 1 --dt 1 --json --axes z-up
graph '{"body": {"LeftHand": [0.305, 0.705, 0.405], "RightHand": "move"}, "weights": {"RightHand": "off"}}'
plays '0\.30[0-9]*, ?0\.70[0-9]*, ?0\.40[0-9]*\]' --joints LeftHand

graph '{"stride": "off"}'
expect 1 'modifiers\[0\].*"off" is not a vector' check graph.json
graph '{"body": {"LeftShoulder": "move"}}'
expect 1 'modifiers\[0\].body: "LeftShoulder" is not on the trunk' check graph.json
graph '{"body": {"LeftHand": "move"}, "weights": {"Head": 1}}'
expect 1 '"Head" has no target' check graph.json

cp "$hand" hand.glb
echo '{"version": 1, "rig": "hand.glb", "layers": [{"name": "base", "states": {"still": {}}}],
       "modifiers": [{"stride": [0, 0, 1]}]}' >graph.json
expect 1 'modifiers\[0\].stride: it needs a humanoid' check graph.json
[ "$(grep -c 'modifiers\[0\]' output)" = 1 ]
