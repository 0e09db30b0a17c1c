# Makes the manual's pictures of the window. It is no test, and needs ImageMagick and pngquant too:
#
#     sh tests/apps/viewer/pictures.sh "$PWD/build/sinew" "$PWD/build/examples/third_person_files" "$PWD/docs/images"
. "$(dirname "$0")/drive.sh"
example=$2 images=$3 width=1180 height=720
cp "$example"/*.glb "$example"/*.json .

# picture NAME [CROP]
picture() {
    sleep 1
    import -window root -crop "${2:-${width}x$height+0+0}" +repage shot.png
    pngquant --force --nofs --strip --output "$images/viewer-$1.png" 128 shot.png
}

beside_the_panel=890x720+290+0

start hero.json --show skin,ground,shadows
settle
set -- $(value point=walk,)
drag "$1" "$2" $(($1 + 28)) $(($2 + 8))
sleep 3
click param=attack
sleep 3
picture graph

click layer=arms
press space 'playing=0'
click param=attack
xdotool key --delay 300 shift+Right
click param=attack
click arrow=first_to_second
picture transition $beside_the_panel

cp hero.json good.json
sed -i 's/"to": "third"/"to": "thrid"/; s/"clip": "guard"/"clip": "gaurd"/' hero.json
await 'faulty=1'
point 4 2
picture faults 590x365+590+0
sed 's/"curves": {"grip": \[\[0, 1\]\]}, "events"/"trim": [0.1, 1.1], "markers": {"swing": 0.4}, "curves": {"grip": [[0, 0], [0.2, 1], [0.8, 1], [1, 0.3]]}, "events"/' \
    good.json >hero.json
await 'faulty=0'

press ctrl+f 'typing=1'
xdotool type sweep
press Return 'typing=0'
click 'row=sweep__1.10_s'
press Home 'playing=0'
xdotool key --delay 300 shift+Right Right Right Right Right Right
settle
click mark=hit
picture clip $beside_the_panel

press g 'clip='
click button=Paint_masks
press space 'playing=0'
settle
picture mask 890x520+290+0
click button=Close

press e 'editing=1'
press k 'keys=1'
settle
click at=LeftForeArm
picture pose $beside_the_panel
press e 'asking=1'
press y 'editing=0'

"$(dirname "$sinew")/example_third_person" --random 1 --record hero.rec
sed 's/"combo", "time": 0.51, "duration": 0.21/"combo", "time": 0.6, "duration": 0.1/' good.json >hero.json
quit
open_window hero.rec hero.json --show skin,ground,shadows,path
settle
click layer=arms
press p 'differs=combo'
set -- $(value timeline=)
point $(($1 + $3 * $(value frame=) / 3600)) $(($2 + 8))
xdotool keydown ctrl sleep 0.5 click --repeat 8 --delay 200 4 keyup ctrl
click arrow=first_to_second
point 4 2
picture rewind

cat >roam.json <<'END'
{"rig": "hero.glb", "parameters": {"move": [0, 0, 0], "face": [0, 0, 0]},
 "clips": {"idle": {"file": "idle.glb"}, "walk": {"file": "walk.glb"}, "run": {"file": "run.glb"}},
 "layers": [{"name": "base", "states": {"roam": {"match": ["idle", "walk", "run"], "move": "move", "face": "face"}}}]}
END
quit
open_window roam.json --yaw -70
press g 'take=idle'
xdotool keydown d sleep 4
picture steering 1180x520+0+0
xdotool keyup d
quit
open_window hero.json

python3 - >large.json <<'END'
import json
weapons = "sword axe bow staff fist spear shield dagger whip torch rifle pistol club sling flail".split()
moves = "idle walk run sprint start stop left right jump fall land hit block parry cut chop stab heavy dodge die".split()
names = [f"{weapon}_{move}" for weapon in weapons for move in moves]
transitions = [{"from": "*", "to": "sword_die", "when": "dead"}]
for i, name in enumerate(names):
    first = i - i % 20
    transitions += [{"from": name, "to": names[first + (i + 1) % 20], "when": f"action == {(i + 1) % 20 + 1}"},
                    {"from": name, "to": names[first + (i * 7 + 5) % 20], "when": "attack"},
                    {"from": name, "to": names[(i + 20) % 300], "when": "change"}]
print(json.dumps({"rig": "hero.glb", "parameters": {"dead": False, "action": 0, "attack": "trigger", "change": "trigger"},
                  "clips": {"idle": {"file": "idle.glb"}},
                  "layers": [{"name": "base", "start": "axe_walk", "states": {name: {"clip": "idle"} for name in names},
                              "transitions": transitions}]}))
END
open_file large.json
await 'file=large.json'
settle
picture large 590x560+590+0

expect 0 end convert mannequin --clip wave -o wave.bvh
echo 'hips: Hips -> Hips' >wave.map
open_file hero.glb
press ctrl+o 'typing=1'
xdotool type wave.bvh
click button=Add_its_clips
click button=Fix_the_map
press Home 'playing=0'
xdotool key --delay 300 shift+Right shift+Right
settle
click source=RightHand
point $(value at=RightHand,)
picture map $beside_the_panel
