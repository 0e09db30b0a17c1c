# Maps and scripts as people save and pipe them, odd names, and what the commands must not pass over in silence.
. "$(dirname "$0")/expect.sh"

expect 0 end convert mannequin -o hero.glb
expect 0 end convert hero.glb --clip walk -o walk.bvh
expect 0 'names no rig.*--rig' convert mannequin --clip wave -o wave.xml
expect 0 wave info wave.xml --rig hero.glb

# obeys_map FLAG...
obeys_map() {
    expect 0 '^left_toes: LeftToeBase ->$' retarget walk.bvh --onto hero.glb --print-map "$@"
}
printf '# No toes.\nleft_toes: LeftToeBase ->\n' >toes.map
iconv -f UTF-8 -t UTF-16 toes.map >wide.map
tr '\n' '\r' <toes.map >mac.map
obeys_map --map wide.map
obeys_map --map mac.map
cat toes.map | obeys_map --map - --root .
mkdir inside
cp walk.bvh hero.glb inside
expect 1 'toes.map: no such file inside' retarget inside/walk.bvh --onto inside/hero.glb --root inside --map toes.map
echo 'hips: Hps -> Hips' >bad.map
expect 1 'bad.map: map line 1: .*did you mean "Hips"' retarget walk.bvh --onto hero.glb --map bad.map

{ yes '# More than one block of text.' | head -n 5000; echo '2 play base wave 0'; } |
    expect 0 '"frame": 2,.*"state": "wave"' run hero.glb --script /dev/stdin --frames 2 --json
echo '2 play base wave 0' >outside.script
expect 0 '"frame": 2,.*"state": "wave"' run inside/hero.glb --root inside --script outside.script --frames 2 --json
printf '1 play base \223\252 0\n' >script
expect 1 '--encoding' run hero.glb --script script
expect 1 '頭' run hero.glb --script script --encoding shift_jis
expect 2 'no encoding "shift_jys"' info hero.glb --encoding shift_jys
expect 2 'no encoding ""' run mannequin --encoding ''
mkfifo pipe.glb
expect 1 'not a regular file' convert pipe.glb -o out.glb

# Each joint is moved by a clip, and named in a map, that sinew wrote itself.
cat >odd.gltf <<'END'
{"asset": {"version": "2.0"}, "nodes": [{"name": " edge ", "children": [1, 2, 3, 4, 5]},
 {"name": "a->b", "translation": [0, 1, 0]}, {"name": "bell\u0007\nline\u0085\uffff", "translation": [0, 2, 0]},
 {"name": "_x0007_ _x0007\u0001", "translation": [0, 3, 0]}, {"name": "\"quoted\\\"", "translation": [0, 4, 0]},
 {"name": "back\\slash", "translation": [0, 5, 0]}]}
END
cat >odd.xml <<'END'
<clip version="1" name="_x001B_" rig="odd.gltf"><keyframe duration="1">
<joint name=" edge " translation="1 0 0"/><joint name="a->b" translation="1 1 0"/>
<joint name="bell_x0007_&#10;line&#133;_xFFFF_" translation="1 2 0"/>
<joint name="_x005F_x0007_ _x005F_x0007_x0001_" translation="1 3 0"/></keyframe></clip>
END
expect 0 end convert odd.xml --rig odd.gltf -o again.xml
grep -qF 'name="bell_x0007_&#10;line&#133;_xFFFF_"' again.xml
expect 0 '2\.00000 +3\.00000 .*_x0007_ _x0007\\x01' pose again.xml --clip 0
expect 0 '\\x1b' info again.xml
"$sinew" retarget odd.xml --onto odd.gltf --print-map >odd.map
grep -qF 'joint: "a->b" -> "a->b"' odd.map
grep -qF 'joint: " edge " -> " edge "' odd.map
grep -qF 'joint: "bell\x07\x0aline\xc2\x85' odd.map
grep -qF 'joint: back\slash -> back\slash' odd.map
"$sinew" retarget odd.xml --onto odd.gltf --map odd.map --print-map | diff odd.map -
printf '%s\n' '{"rig": "hero.glb", "layers": [{"name": "a", "states": {" x->\u001b\u009b\"": {}}}]}' >odd.json
expect 0 'label=" x->\\\\x1b\\\\x9b\\""' graph odd.json

if is_posix; then
    echo '{"rig": "Inside/HERO.glb"}' >case.json
    expect 1 'did you mean "inside/hero.glb"' check case.json
    expect 1 'did you mean "inside/hero.glb"' check case.json --root .
    expect 1 'root folder "inside"$' info HERO.glb --root inside
fi

# graph RIG
graph() {
    echo '{"rig": "'"$1"'", "clips": {"a": {"file": "hero.glb", "name": "walk"}},
           "layers": [{"name": "base", "states": {"a": {"clip": "a"}}}]}' >hero.json
}
graph "$(pwd -P)/inside/hero.glb"
expect 0 'inside/hero.glb" is not followed, and "hero.glb" is read' check hero.json
is_posix && drive= || drive=z:
graph "$drive$(pwd -P)/hero.glb"
expect 0 'warnings 0' check hero.json

expect 0 end convert hero.glb walk.bvh -o hero.glb
expect 0 'are both named "walk"' check hero.glb
expect 0 'are both named "walk"' pose hero.glb --clip walk
expect 0 'clips.a.name: hero.glb has 2 clips named "walk"' check hero.json

# A sanitizer cannot start under a limit on memory.
if is_posix && (ulimit -v 40000 && "$sinew" --version) >output 2>&1; then
    { printf '{"asset": {"version": "2.0"}, "nodes": [{}], "extras": "'; head -c 12000000 /dev/zero | tr '\0' x; echo '"}'; } >long.gltf
    for limit in 40000 45000 50000 55000; do
        (ulimit -v $limit && expect 1 'long.gltf: out of memory' info long.gltf)
    done
fi
