# Runs the file commands on a small rig whose poses can be worked out on paper.
. "$(dirname "$0")/expect.sh"

gltf() { printf '{"asset": {"version": "2.0"}, %s}' "$2" >"$1"; }
gltf rig.gltf '"nodes": [{"name": "Hand", "translation": [1, 0, 0]}, {"name": "Arm", "translation": [0, 2, 0], "children": [0]}]'
cat >lift.xml <<'END'
<clip version="1" name="lift" rig="rig.gltf">
  <keyframe duration="1"/>
  <keyframe duration="0"><joint name="Arm" rotation="0 0 1 1"/></keyframe>
</clip>
END
lifted='0\.000.. +(3\.000|2\.999).. +-?0\.000.. +Hand'

expect 0 '1\.00000 +2\.00000 +-?0\.00000 +Hand' pose rig.gltf
expect 0 '100\.00000 +-?0\.00000 +200\.00000 +Hand' pose rig.gltf --axes z-up --scale 100
expect 0 '0\.70[67].. +2\.70[67].. .* Hand' pose lift.xml --clip lift --time 0.5
for format in glb bvh xml; do
    expect 0 end convert lift.xml --rig rig.gltf -o out.$format
    expect 0 "$lifted" pose out.$format --clip 0 --time 1
done
expect 0 end convert lift.xml --trim 0.5:1 --name half -o half.glb
expect 0 "not frames" convert lift.xml --trim 0:30 -o whole.glb
expect 0 '"name": "half", "duration": 0.5,' info half.glb --json
expect 0 'animation: clip "lift" pops .* "Arm" jumps by 90 degrees' check lift.xml
expect 0 end convert rig.gltf half.glb out.bvh -o both.glb
expect 0 "$lifted" pose both.glb --clip out --time 1
expect 0 "$lifted" pose both.glb --clip half --time 0.5
expect 1 'rig.gltf: it has no clips' convert lift.xml rig.gltf -o both.glb
expect 0 'BVH holds no morph weights' convert mannequin --clip wave -o wave.bvh
expect 0 'BVH holds no events' convert mannequin --clip walk -o walk.bvh
expect 1 'cooked with' info mannequin --scale 2

expect 2 'did you mean "--clip"' pose rig.gltf --clp 0
expect 1 'did you mean "lift"' pose lift.xml --clip lfit
sed 's/Arm/Arn/' lift.xml >bad.xml
expect 1 'bad.xml:3: the rig has no joint "Arn"; did you mean "Arm"' info bad.xml
sed 's/rig.gltf/bad.xml/' lift.xml >bad.xml
expect 1 'cannot serve as a rig' info bad.xml
{ echo '<!DOCTYPE clip>'; cat lift.xml; } >bad.xml
expect 1 'may not have a DOCTYPE' info bad.xml
gltf bad.gltf '"nodes": [{"children": [1]}, {"children": [0]}]'
expect 1 'form a cycle' info bad.gltf
gltf bad.gltf '"nodes": [{"children": [7]}]'
expect 1 'nodes\[0\]\.children\[0\]: must be the index' info bad.gltf
gltf bad.gltf '"nodes": [{},]'
expect 1 'trailing comma' info bad.gltf
gltf bad.gltf '"nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"componentType": 5126, "type": "VEC3", "count": 40000000}]'
expect 1 'the limit for this load; raise it with --memory-limit' info bad.gltf
expect 1 'more than 7 MB of memory' info bad.gltf --memory-limit 7
echo '{"version": 1, "rig": "/models/gone.glb"}' >far.json
expect 1 'rig: an absolute path is looked for by name beside this file.*gone.glb: cannot open' run far.json

mkdir inside
cp lift.xml inside
ln -s ../rig.gltf inside/rig.gltf
expect 0 lift info inside/lift.xml
expect 1 'no such file inside the root folder' info inside/lift.xml --root inside
head -c 100 out.glb >bad.glb
expect 1 truncated info bad.glb
