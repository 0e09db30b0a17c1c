# The real window: paint a mask; then fix a map by clicking on both rigs, and export the result.
. "$(dirname "$0")/drive.sh"

expect 0 end convert mannequin -o hero.glb
expect 0 end convert mannequin --clip wave -o wave.bvh
echo '{"version": 1, "rig": "hero.glb", "clips": {"idle": {"file": "hero.glb"}}, "masks": {"arm": {"RightArm": 1}},
       "layers": [{"name": "base", "states": {"on": {"clip": "idle"}}}]}' >hero.json
cp hero.json before.json
start hero.json --yaw 0
press Home 'playing=0'
click button=Paint_masks
settle
click at=LeftLeg
press ctrl+s 'changes=1' 'changed=0'
sed 's/"RightArm": 1/&, "LeftLeg": 1/' before.json | cmp - hero.json
press ctrl+z 'changed=1'
press ctrl+s 'changed=0'
cmp before.json hero.json
click button=Close

printf '\357\273\277head: Head -> Head\r\n' >wave.map # as Notepad may save it
press ctrl+o 'typing=1'
xdotool type wave.bvh
click button=Add_its_clips
click button=Fix_the_map
press Home 'playing=0'
settle
click source=Head
click at=Neck
await 'changed=1' 'settled=1' 'faulty=0'
press ctrl+s 'changed=0'
printf '\357\273\277head: Head -> Neck\r\nneck: Neck ->\r\n' | cmp - wave.map

# The export is the clip that sinew retarget makes with that map, and not the one that it makes without.
click button=Export
eventually test -s hero_wave.glb
expect 0 end retarget wave.bvh --onto hero.glb --map wave.map -o mapped.glb
expect 0 end retarget wave.bvh --onto hero.glb -o plain.glb
# neck_of FILE: its matrix in the middle of the wave, to a hundredth.
neck_of() {
    "$sinew" pose "$1" --clip 0 --time 0.6 --json | python3 -c '
import json, sys
print([round(x, 2) + 0 for j in json.load(sys.stdin)["samples"][0]["joints"] if j["name"] == "Neck" for x in j["model"]])'
}
[ "$(neck_of hero_wave.glb)" = "$(neck_of mapped.glb)" ] && [ "$(neck_of hero_wave.glb)" != "$(neck_of plain.glb)" ] ||
    fail "The export is not what the map gives: $(neck_of hero_wave.glb), $(neck_of mapped.glb), $(neck_of plain.glb)"
click button=Export
await 'asking=1'
press Escape 'asking=0'
quit
