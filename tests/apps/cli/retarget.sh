# Retargets the mannequin's walk to a stick figure with other names, legs and units.
. "$(dirname "$0")/expect.sh"

node() { printf '{"name": "%s", "translation": [%s]%s}' "$1" "$2" "${3:+, \"children\": [$3]}"; }
side() {
    echo "$(node "upperarm_$1" "${2}2, 1, 0" $(($3 + 1))), $(node "lowerarm_$1" "${2}2, -2, 0" $(($3 + 2))),
          $(node "hand_$1" "${2}2, -2, 0"), $(node "thigh_$1" "${2}1, -1, 0" $(($3 + 4))),
          $(node "calf_$1" "0, -6, 0.1" $(($3 + 5))), $(node "foot_$1" "0, -4, -0.1" $(($3 + 6))),
          $(node "ball_$1" "0, -0.8, 1.5")"
}
echo "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [$(node pelvis "0, 12, 0" "1, 6, 13"),
      $(node spine "0, 4, 0" "2, 3, 10"), $(node head "0, 2, 0"), $(side l "" 3), $(side r - 10)]}" >stick.gltf
echo "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [$(node box "0, 1, 0")]}" >box.gltf

expect 0 'limbs: within 0\.' retarget mannequin --clip walk --onto stick.gltf -o out.glb
expect 0 'at most 0\...% of a leg more' retarget mannequin --clip walk --onto stick.gltf --mirror
expect 0 '"penetration_percent": ?0' retarget mannequin --clip walk --onto stick.gltf --json
expect 0 'calf_l' pose out.glb --clip walk --time 0.2
expect 0 'calf_l' pose mannequin --clip walk --onto stick.gltf
expect 0 '^out.glb +mannequin ' retarget out.glb --onto mannequin --onto stick.gltf

"$sinew" retarget mannequin --onto stick.gltf --print-map | sed 's/-> head$/->/' >edited.map
expect 0 '^unmatched:.*[Hh]ead' retarget mannequin --onto stick.gltf --map edited.map
echo 'left_hand: nothing -> hand_l' >bad.map
expect 1 'map line 1: the source has no joint "nothing"' retarget mannequin --onto stick.gltf --map bad.map
expect 1 'left_upper_leg.*Supply a map' retarget mannequin --onto box.gltf
expect 2 'needs --onto' retarget mannequin

cp out.glb stroll.glb
"$sinew" convert mannequin stroll.glb -o both.glb
expect 0 'stroll' info both.glb
expect 0 '^warning: both.glb: [0-9]+ of the clip.s [0-9]+ joints have no match.*Head' convert stick.gltf both.glb \
    --map edited.map -o stick.glb
if "$sinew" convert mannequin both.glb -o again.glb 2>&1 | grep 'no match'; then
    exit 1 # its mesh nodes never move
fi

# A map is printed even if the rigs do not match.
expect 1 '^left_foot: LeftFoot ->$' retarget mannequin --onto box.gltf --print-map

# A VRM's own table gives roles that nothing else would.
sed 's/^{/{"extensions": {"VRM": {"humanoid": {"humanBones": [{"bone": "head", "node": 2}]}}}, /; s/"head", "t/"hat", "t/' \
    stick.gltf >stick.vrm
expect 0 '^head: Head -> hat$' retarget mannequin --onto stick.vrm --print-map

# A capture with Z up is read as it is written, and is stood up when it is retargeted.
"$sinew" convert both.glb --clip walk --axes z-up -o z.bvh
expect 0 'warning: .*\+z up and to face -y' retarget z.bvh --onto stick.gltf
expect 1 'cannot face \+z' retarget z.bvh --onto stick.gltf --front +z
expect 2 'up takes one of' retarget z.bvh --onto stick.gltf --up sideways
echo 'z.bvh --up +z --front +z' >list.txt
expect 1 'cannot face \+z' convert stick.gltf --list list.txt -o listed.glb
graph() {
    echo "{\"version\": 1, \"rig\": \"$1\", \"clips\": {\"walk\": {\"file\": \"z.bvh\", \"root_motion\": \"Hips\"$2}},
           \"layers\": [{\"name\": \"base\", \"states\": {\"walk\": {\"clip\": \"walk\"}}}]}" >graph.json
}
graph stick.gltf ''
expect 0 'warning: .*clips.walk.*\+z up' check graph.json
graph stick.gltf ', "up": "+z", "front": "+z"'
expect 1 'clips.walk.*cannot face \+z' check graph.json

# One graph walks forward on a rig that faces away, once the load has turned that.
sed 's/"name": "pelvis"/&, "rotation": [0, 1, 0, 0]/' stick.gltf >away.gltf
graph away.gltf ', "up": "+z", "markers": "auto"'
expect 0 'warning: graph.json.*rig: it faces -z' check graph.json
expect 0 'Facing' pose away.gltf --face-front
"$sinew" cook away.gltf -o away.snw
expect 1 'a pack keeps the facing' pose away.snw --face-front

# The report is of the final pose, and a graph can leave a clip's contacts alone.
expect 0 '^floor: floats by [01]\...% of a leg, and sinks by 0\.' retarget mannequin --clip walk --onto stick.gltf
expect 0 '"trunk_degrees"' retarget mannequin --clip walk --onto stick.gltf --json
"$sinew" convert mannequin --clip walk -o walk.glb
for mode in auto ignore sometimes; do
    echo "{\"version\": 1, \"rig\": \"stick.gltf\", \"clips\": {\"walk\": {\"file\": \"walk.glb\", \"contacts\": \"$mode\"}},
          \"layers\": [{\"name\": \"base\", \"states\": {\"walk\": {\"clip\": \"walk\"}}}]}" >"$mode.json"
done
"$sinew" run auto.json --frames 9 --joints foot_l --json >auto.txt
"$sinew" run ignore.json --frames 9 --joints foot_l --json >ignore.txt
[ "$(tail -1 auto.txt)" != "$(tail -1 ignore.txt)" ]
expect 1 'not one of: auto keep ignore' check sometimes.json
