# What the commands print for values that JSON cannot hold as they are.
. "$(dirname "$0")/expect.sh"

gltf() { printf '{"asset": {"version": "2.0"}, "nodes": [%s]}' "$2" >"$1"; }
gltf rig.gltf '{"name": "say \"hi\"\\\u001b", "translation": [-0.0, 2, 0.1]}'
expect 0 '"name": "say \\"hi\\"\\\\\\u001[bB]"' info rig.gltf --json
expect 0 '"model": \[1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 2, 0\.100000001\]' pose rig.gltf --json

# The samples are printed one at a time, and still make one line.
expect 0 '^\{"clip_count": 0, "samples": \[\{"time": 1, .*\]\}, \{"time": 0\.5, .*\]\}\]\}$' \
    pose rig.gltf --time 1 --time 0.5 --json

# Each scale is allowed, but their product is too large for a float.
nodes='' keys=''
for joint in 0 1 2 3 4 5 6 7 8; do
    nodes="$nodes{\"children\": [$((joint + 1))]}, "
    keys="$keys<joint name=\"node_$joint\" scale=\"1e5 1e5 1e5\"/>"
done
gltf chain.gltf "$nodes{}"
echo "<clip version=\"1\" rig=\"chain.gltf\"><keyframe duration=\"1\">$keys</keyframe></clip>" >huge.xml
expect 0 '"model": \[null, ' pose huge.xml --clip 0 --json

# A path may hold any bytes. Here a Latin-1 letter, a whole character, half of one and a surrogate follow one another.
odd=$(printf 'a\351\303\251\342\202b\355\240\200.snw')
lost=$(printf '\357\277\275')
if is_posix && "$sinew" cook mannequin -o "$odd" >/dev/null; then # some file systems refuse such a name
    expect 0 "\"onto\": \"a$lost$(printf '\303\251')$lost${lost}b$lost$lost$lost\\.snw\"" \
        retarget mannequin --clip wave --onto "$odd" --json
fi
