# Runs the graph commands on a small rig whose poses can be worked out on paper.
. "$(dirname "$0")/expect.sh"

echo '{"asset": {"version": "2.0"}, "nodes": [{"name": "Hips", "translation": [0, 1, 0]}]}' >rig.gltf
cat >'long walk.xml' <<'END'
<clip version="1" rig="rig.gltf">
  <keyframe duration="1"/><keyframe duration="0"><joint name="Hips" translation="0 1 2"/></keyframe>
</clip>
END
cat >hero.json <<'END'
{"version": 1, "rig": "rig.gltf", "parameters": {"go": "trigger"},
 "clips": {"walk": {"file": "long walk.xml", "root_motion": "Hips", "events": [{"name": "step", "time": 0.5}]}},
 "layers": [{"name": "base", "states": {"say \"hi\"": {}, "walk": {"clip": "walk"}},
             "transitions": [{"from": "*", "to": "walk", "when": "go"}]}]}
END
printf '\357\273\2772 trigger go  # a comment\r\n\r\n4\tspeed base 0\r\n' >script.txt
walked='"frame": ?4,.*"root": ?\[[-0-9., e]*, ?(1|0\.9999[0-9]*|1\.0000[0-9]*)\].*"state": ?"walk"'

expect 0 "$walked" run hero.json --script script.txt --frames 4 --dt 0.25 --json
expect 0 '"frame": ?3,.*"events": ?\[\{"name": ?"step"' run hero.json --script script.txt --frames 4 --dt 0.25 --json --hidden --count 3
expect 0 '200 updated, 200 posed' run --count 200 --frames 2 --stagger --threads 2
expect 0 '3 updated, 0 posed' run rig.gltf --count 3 --hidden
echo '1 play base wlak 0.2' >bad.txt
expect 1 'bad.txt:1: no state "wlak" in layer "base"; did you mean "walk"' run hero.json --script bad.txt
expect 1 'no joint "Hisp"; did you mean "Hips"' run hero.json --joints Hisp
expect 1 'no joint "Tail"$' run hero.json --joints Tail
expect 2 'dt' run hero.json --dt -1

# A foot 1 m along +Z, whose ankle is 0.1 m up. The hips walk 0.1 m, and the ground tilts under it.
echo '{"asset": {"version": "2.0"}, "nodes": [{"name": "Hips", "translation": [0, 0.9, 0], "children": [1]},
  {"name": "Thigh", "translation": [0, 0, 1], "children": [2]}, {"name": "Shin", "translation": [0, -0.4, 0.2], "children": [3]},
  {"name": "Foot", "translation": [0, -0.4, -0.2]}]}' >leg.gltf
cat >creep.xml <<'END'
<clip version="1" rig="leg.gltf">
  <keyframe duration="1"/><keyframe duration="0"><joint name="Hips" translation="0 0.9 0.1"/></keyframe>
</clip>
END
cat >leg.json <<'END'
{"version": 1, "rig": "leg.gltf", "clips": {"creep": {"file": "creep.xml", "root_motion": "Hips"}},
 "layers": [{"name": "base", "states": {"creep": {"clip": "creep", "loop": false}}}],
 "modifiers": [{"feet": [["Thigh", "Shin", "Foot"]], "pelvis": "Hips"}]}
END
foot_at() { echo "\"frame\": ?4,.*\"Foot\": ?\[.*, ?$1[0-9]*, ?$2[0-9]*\]"; }
# It locks at z = 1.025, and is 0.075 m behind by the end.
expect 0 "$(foot_at '0\.(1|099)' '0\.92[45]')" run leg.json --frames 4 --dt 0.25 --joints Foot --json --count 2
expect 0 "$(foot_at '0\.280' '0\.92[45]')" run leg.json --frames 4 --dt 0.25 --joints Foot --json --slope 10
expect 0 "$(foot_at '-0\.080' '0\.92[45]')" run leg.json --frames 4 --dt 0.25 --joints Foot --json --slope -10
expect 2 'slope' run leg.json --slope 90

expect 0 'faults 0' check hero.json
sed 's/"to": "walk"/"to": "run"/; s/"when": "go"/"when": "og"/' hero.json >faulty.json
expect 1 'faults 2' check faulty.json
expect 0 'label="say \\"hi\\""' graph hero.json

expect 0 '1\.000 .* walk' cook hero.json -o hero.snw --depfile hero.d
grep -q 'long\\ walk.xml' hero.d
expect 0 'bytes' cook hero.json -o again.snw
cmp hero.snw again.snw
expect 1 'faulty.json' cook faulty.json -o hero.snw
cmp hero.snw again.snw
expect 0 'warning: hero.snw: a pack keeps the precision' run hero.snw --precision 0.01
expect 0 'warning: hero.snw: a pack keeps the precision' convert hero.snw -o hero.glb --precision 0.01
expect 0 . convert hero.snw -o hero.glb
[ "$(grep -c precision output)" = 0 ]
expect 0 '1 joints' cook hero.json -o pruned.snw --prune
rm rig.gltf 'long walk.xml'
expect 0 "$walked" run hero.snw --script script.txt --frames 4 --dt 0.25 --json
head -c 100 hero.snw >short.snw
expect 1 'short.snw: the pack is cut short' run short.snw

expect 0 '"layered x2".*"mixed x2".*"seek".*"skin".*"game x2".*"bodies x2".*"game-ik x2".*"heroes x4"' bench --count 2 --json
expect 0 '"play-programs x64".*"matrices_ns".*"bytes": *24\..*"layered-programs x64"' bench --count 64 --json
expect 0 '120000 bytes written a frame, 1200.0 per character' run mannequin --count 100
expect 0 ' 24\.[0-9] per character, as programs for the GPU; 0 posed on the CPU' run mannequin --count 100 --programs
expect 0 '140000 posed' run hero.snw --count 140000 --frames 1 --programs
[ "$(grep -c warning output)" = 0 ]
expect 0 'frame for the mannequin: 25 joints' bench --game --count 2
expect 0 '"game x3".*"probes_per_frame": *0[,.}].*"game-ik x3".*"events_per_frame": *0\.[0-9]*[1-9].*"probes_per_frame": *6[,.}]' \
    bench --game --count 3 --json
expect 0 '"game x2".*"heroes x4"' bench --game hero.snw --count 2 --json
expect 1 'short.snw: the pack is cut short' bench --game short.snw --json
expect 0 '"matching x2"' bench --matching 1 --count 2 --json
expect 2 'makes its own takes' bench --matching 1 hero.snw
expect 2 'neither --clip nor --clips' bench --game --clips
expect 0 '"52 channels".*"between frames".*"10 minutes"' bench --clips --count 2 --json
