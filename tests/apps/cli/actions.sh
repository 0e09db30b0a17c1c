# Libraries, shots, sets, curves and payloads, on a rig whose poses can be worked out on paper.
. "$(dirname "$0")/expect.sh"

echo '{"asset": {"version": "2.0"}, "nodes": [{"name": "Hips", "translation": [0, 1, 0]}]}' >rig.gltf
echo '{"asset": {"version": "2.0"}, "nodes": [{"name": "Hips", "translation": [0, 2, 0]}]}' >tall.gltf
for x in 1 2 3; do
    echo "<clip version='1'><keyframe duration='1'><joint name='Hips' translation='$x 1 0'/></keyframe></clip>" >$x.xml
done
cat >hero.json <<'END'
{"rig": "rig.gltf", "sets": {"axe": {"idle": "heavy"}},
 "clips": {"idle": {"file": "1.xml", "curves": {"calm": [[0, 0.5]]}}, "heavy": {"file": "2.xml"}},
 "layers": [{"name": "base", "states": {"idle": {"clip": "idle"}}}, {"name": "top", "states": {"on": {"slot": "upper"}}}]}
END
cat >emotes.json <<'END'
{"rig": "rig.gltf", "clips": {"bow": {"file": "3.xml", "curves": {"low": [[0, 0], [1, 1]]},
                                      "events": [{"name": "hit", "time": 0.4, "number": 25, "text": "cut"}]}}}
END
sed 's/rig.gltf/tall.gltf/' emotes.json >tall.json

# after SCRIPT FRAME PATTERN
after() {
    printf "$1" >script.txt
    expect 0 "\"frame\": $2,.*$3" run hero.json --library "$library" --script script.txt --dt 0.25 --frames 6 \
        --joints Hips --json
}

expect 0 '0 meshes, 1 clips' cook emotes.json -o emotes.snw
for library in emotes.json emotes.snw; do
    after '1 shot upper bow' 2 '"clip": "bow", "number": 25, "text": "cut"\}.*"calm": 0, "low": 0\.5\}.* 3, 1, 0\]'
done
after '1 shot upper bow' '[45]' '"events": \[\], "state_events": \[\{"name": "bow", "layer": "top", "kind": "shot_finished"'
after '1 shot upper bow' 6 '"calm": 0\.5, "low": 0\}.* 1, 1, 0\]'
after '1 shot upper bow\n2 stop upper 0.5' 2 '"text": "cut", "leaving": true.*"kind": "shot_cut".* 2, 1, 0\]'
after '1 shot upper heavy 0.5' 1 ' 1\.5, 1, 0\]'
after '1 mix upper bow 0.5 0.5 heavy 0 0.25 idle 0 0' 4 '"events": \[\].*"low": 0\.25\}.* 2\.25, 1, 0\]'
after '1 mix upper bow 0 1 0.5' 1 ' 2, 1, 0\]'
after '2 use axe\n3 use default\n3 seed 7' 2 ' 2, 1, 0\]'
after '2 use axe\n3 use default' 3 ' 1, 1, 0\]'

refuses() {
    echo "$1" >script.txt
    expect 1 "script.txt:1: $2" run hero.json --library emotes.json --script script.txt
}

refuses '1 shot uper bow' 'no slot "uper"; did you mean "upper"'
refuses '1 shot upper boww' 'no clip "boww" in the graph or a library; did you mean "bow"'
refuses '1 shot upper' 'expected FRAME shot SLOT CLIP'
refuses '1 shot upper bow 0 0 0' 'expected FRAME shot SLOT CLIP'
refuses '1 mix upper bow 1' 'expected FRAME mix SLOT CLIP TIME WEIGHT'
refuses '1 mix upper bow 0 -1' '-1 is not from 0'
refuses '1 mix upper bow 0 1 bow 0 1 bow 0 1 bow 0 1 bow 0 1' 'at most 4 clips'
refuses '1 stop upper -1' '-1 is not from 0'
refuses '1 use axes' 'no set "axes"; did you mean "axe"'
refuses '1 channel Smile 1' 'no channel or morph "Smile"'
refuses '1 seed -1' '"-1" is not a whole number'

expect 1 'emotes.json: it has no layers, so it is a library' run emotes.json
expect 1 'it is a library' graph emotes.snw
expect 1 "tall.json: its skeleton is not the graph's" run hero.json --library tall.json
expect 0 'faults 0, warnings 0' check emotes.json
expect 0 '^a library$' info emotes.snw
expect 0 '"slots": \["upper"\], "sets": \["axe"\]' info hero.json --json
expect 0 'slot_[0-9]+ -> state_1 ' graph hero.json
expect 0 'label="set axe\\nidle: heavy"' graph hero.json

# A library needs no meshes, unless other packs are to share them.
"$sinew" convert mannequin -o mannequin.glb >output 2>&1
echo '{"rig": "mannequin.glb", "clips": {"wave": {"file": "mannequin.glb", "name": "wave"}}}' >waves.json
expect 0 ' 0 meshes' cook waves.json -o waves.snw
expect 0 ' [1-9] meshes' cook waves.json -o waves.snw --meshes keep
echo '1 channel Smile 1 0.5' >script.txt
expect 0 '1 updated' run mannequin.glb --script script.txt

# Only the run can tell that a slot's state is not current.
sed 's/"states": {"on"/"start": "off", "states": {"off": {}, "on"/' hero.json >off.json
echo '2 mix upper idle 0 1' >script.txt
expect 1 'frame 2: .*slot "upper" is not in a current state' run off.json --script script.txt
