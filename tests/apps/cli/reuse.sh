# Graphs in several files on disk, and packs that share.
. "$(dirname "$0")/expect.sh"

mkdir base foes out
"$sinew" convert mannequin -o base/rig.glb >output 2>&1
cat >base/hero.json <<'END'
{"rig": "rig.glb", "clips": {"walk": {"file": "rig.glb", "name": "walk", "root_motion": "Hips"}},
 "layers": [{"name": "base", "states": {"walk": {"clip": "walk"}}}]}
END
cat >base/wave.json <<'END'
{"clips": {"wave": {"file": "rig.glb", "name": "wave"}}, "layers": [{"states": {"wave": {"clip": "wave"}}}]}
END
cat >foes/grunt.json <<'END'
{"extends": "../base/hero.json",
 "layers": [{"name": "top", "weight": 0.5, "states": {"on": {"include": "../base/wave.json"}}}]}
END

expect 0 'faults 0, warnings 0' check foes/grunt.json
expect 0 '^layers: base, top$' info foes/grunt.json
expect 1 'extends: .*inside the root folder' check foes/grunt.json --root foes
ln -s . foes/again
echo '{"extends": "again/loop.json"}' >foes/loop.json
expect 1 'fault: foes/loop.json: extends: the files form a cycle: foes/loop.json -> foes/loop.json' check foes/loop.json

expect 0 '1 clips' cook base/hero.json -o hero.snw
expect 0 'it needs \.\./hero\.snw' cook foes/grunt.json -o out/grunt.snw --shared hero.snw --depfile grunt.d
for input in hero.snw base/hero.json base/wave.json base/rig.glb; do
    grep -q "$input" grunt.d
done
expect 0 ' 0 meshes' cook foes/grunt.json -o server.snw --meshes drop
[ "$(wc -c <out/grunt.snw)" -lt 8000 ]
"$sinew" run foes/grunt.json --frames 9 --joints RightHand --json >source
for pack in out/grunt.snw server.snw; do
    "$sinew" run $pack --frames 9 --joints RightHand --json | cmp - source
done
expect 0 'wave$' info out/grunt.snw

expect 1 'takes a pack' cook foes/grunt.json -o bad.snw --shared base/hero.json
expect 1 'takes a pack' cook foes/grunt.json -o bad.snw --shared base/rig.glb
expect 1 'another skeleton' cook foes/grunt.json -o bad.snw --shared hero.snw --scale 2
expect 1 'which is an input' cook foes/grunt.json -o hero.snw --shared hero.snw
expect 2 'meshes' cook foes/grunt.json -o bad.snw --meshes some
expect 0 'clips' cook base/hero.json -o hero.snw --precision 0.001
expect 1 'lacks what this one left to it; cook this one again' run out/grunt.snw
rm hero.snw
expect 1 'out/grunt.snw: its shared pack: out/\.\./hero.snw' run out/grunt.snw
