# No command destroys work, and depfiles mean what they should to Make and Ninja.
. "$(dirname "$0")/expect.sh"

expect 0 end convert mannequin -o hero.glb
expect 0 end convert hero.glb --clip wave -o wave.xml
expect 0 end convert hero.glb --clip walk -o walk.bvh
expect 0 end cook hero.glb -o hero.snw
echo '{"rig": "hero.glb", "clips": {"wave": {"file": "wave.xml"}}, "layers": [{"name": "a", "states": {"b": {"clip": "wave"}}}]}' >g.json
ln -s g.json link.snw
ln -s walk.bvh walk.glb
cp hero.glb locked.glb
chmod a-w locked.glb
cksum ./* | grep -v 'output\|before' >before

input='which is an input'
expect 1 "$input" cook g.json -o g.json
expect 1 "$input" cook g.json -o "$PWD/./hero.glb"
expect 1 "$input" cook g.json -o link.snw
expect 1 "$input" cook g.json -o new.snw --depfile wave.xml
expect 1 "$input" cook hero.snw -o hero.snw
expect 2 'both name' cook g.json -o new.snw --depfile ./new.snw
expect 1 "$input" convert wave.xml -o hero.glb
expect 1 "$input" convert hero.glb walk.bvh -o walk.bvh
expect 1 "$input" convert walk.glb -o walk.glb
expect 1 "$input" retarget walk.bvh --onto hero.glb -o hero.glb
expect 1 read-only convert hero.glb -o locked.glb
expect 1 read-only convert locked.glb -o locked.glb
expect 1 read-only cook g.json -o new.snw --depfile locked.glb
expect 1 read-only describe man -o locked.glb
# A signal that comes in the middle of a write, as this limit's does, leaves no temporary file.
if is_posix && (ulimit -c 0 && ulimit -f 8 && "$sinew" cook g.json -o hero.snw) >output 2>&1; then
    echo "The limit on a file's size had no effect"
    exit 1
fi
cksum ./* | grep -v 'output\|before' | diff before -

expect 0 end convert hero.glb -o hero.glb
expect 0 end convert walk.bvh --trim 0:0.5 -o walk.bvh
expect 0 end convert wave.xml --rig hero.glb -o wave.xml

odd='a b#c$d:e[1].bvh'
cp walk.bvh "$odd"
echo '{"rig": "'"$odd"'", "layers": [{"name": "a", "states": {"b": {}}}]}' >odd.json
expect 0 end cook odd.json -o odd.snw --depfile odd.d
diff - odd.d <<'END'
odd.snw: \
  odd.json \
  a\ b\#c$$d\:e[1].bvh

odd.json:

a\ b\#c$$d\:e[1].bvh:
END
if command -v ninja >/dev/null; then
    printf 'rule cook\n  command = "%s" cook $in -o $out --depfile odd.d\n  depfile = odd.d\nbuild odd.snw: cook odd.json\n' \
        "$sinew" >build.ninja
    ninja >/dev/null
    ninja | grep -q 'no work'
fi
if command -v make >/dev/null; then
    printf 'odd.snw:\n\t@echo cooking\ninclude odd.d\n' >Makefile
    MAKEFLAGS='' make -q
    rm "$odd"
    MAKEFLAGS='' make | grep -q cooking
fi
cp walk.bvh '50%.bvh'
expect 0 "Make may misread the '%'" cook '50%.bvh' -o half.snw --depfile half.d
