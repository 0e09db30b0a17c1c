# The real window: step through a clip, drag its marks, save, and see sinew run fire them there.
. "$(dirname "$0")/drive.sh"

expect 0 end convert mannequin -o hero.glb
cat >base.json <<'END'
{ "version": 1,	"rig": "hero.glb",
  "clips": {
    "wave": {"file": "hero.glb", "name": "wave", "trim": [0.2, 1.2],
             "events": [ {"time":0.20, "name":"hello"} ], "curves": {"grip": [[0.5, 0]]}},
    "walk": {"file": "hero.glb", "name": "walk"}},
  "layers": [{"name": "base", "states": {"on": {"clip": "wave", "loop": false}}}] }
END
echo '{"version": 1, "extends": "base.json"}' >hero.json
cp base.json base.before
cp hero.json hero.before

# fires_at NAME FRAME: at 60 frames a second.
fires_at() {
    expect 0 "\"frame\": ?$2,.*\"name\": ?\"$1\"" run hero.json --frames 70 --json
}

# x_of SECONDS: the trim's ends are at 0 and at the clip's duration.
x_of() {
    echo "$1 $(value duration=) $(value trim=start,) $(value trim=end,)" | awk '{ printf "%d", $3 + ($5 - $3) * $1 / $2 + 0.5 }'
}

# drag_to NAME=TEXT SECONDS [RISE]
drag_to() {
    settle
    set -- "$(x_of "$2")" "${3:-0}" $(value "$1,")
    drag "$3" "$4" "$1" $(($4 - $2))
    settle
}

fires_at hello 12
start hero.json
press ctrl+f 'typing=1'
xdotool type wav
press Return 'typing=0'
shows && ! shows 'row=walk.*' || fail "The search left other clips in the list"
click row=wave__1.00_s
await 'clip=wave'
press Home 'playing=0' 'frame=0'
press shift+Right 'frame=10'
press Left 'frame=9' 'time=0\.3000'

drag_to mark=hello 0.7
await 'changed=1' 'changes=1' 'frame=21' 'faulty=0'
cmp base.json base.before
press ctrl+z 'changed=0'
press ctrl+shift+z 'changed=1'
press ctrl+s 'changed=0' 'asking=0'
fires_at hello 42
sed 's/0\.20/0.7/' base.before | cmp - base.json
cmp hero.json hero.before

# An outside edit of another entry is kept, with no question.
drag_to mark=hello 0.5
sed -i 's/"loop": false/"loop":false/' base.json
press ctrl+s 'changed=0' 'asking=0'
sed 's/0\.20/0.5/; s/"loop": false/"loop":false/' base.before | cmp - base.json

# One of the same entry is replaced only if the user agrees.
drag_to mark=hello 0.4
sed -i 's/"time":0.5/"time":0.9/' base.json
press ctrl+s 'asking=1'
press Escape 'asking=0' 'changed=1'
fires_at hello 54
press ctrl+q 'asking=1'
press Escape 'asking=0'
press ctrl+s 'asking=1'
sed -i 's/"time":0.9/"time":0.8/' base.json # which that question was not about
xdotool key y
point 4 2
point 4 3
await 'asking=1' 'changed=1'
fires_at hello 48
press y 'asking=0' 'changed=0'
fires_at hello 24

# The trim reaches into what was cut off, and the event stays with its moment of the motion.
drag_to trim=start -0.1
await 'duration=1\.1000'
press ctrl+s 'changed=0'
fires_at hello 30

# New marks go at the playhead.
press Home 'frame=0'
press shift+Right 'frame=10'
for kind in window marker warp; do
    settle
    click "button=._$kind"
done
drag_to mark=marker 0.8
drag_to key=grip0 0.3 200
await 'faulty=0'
press ctrl+s 'changed=0'
fires_at window 20
grep -qE '"grip": \[\[0.3, [1-9]' base.json && grep -q '"markers": {"marker": 0.8}' base.json &&
    grep -q '"warps": \[{"time": 0.3333, "duration": 0.2, "to": \[0, 0, 1\]}\]' base.json || fail "$(cat base.json)"

settle
click mark=window
press Delete 'changed=1'
press ctrl+z 'changed=0'

# A long text keeps its end when it is edited.
settle
long=$(printf '%0300d' 7)
sed -i "s/\"name\":\"hello\"/&, \"text\": \"$long\"/" base.json
await "reloads=$(($(value reloads=) + 1))"
settle
click mark=hello
click field=text
press End 'typing=1'
settle # within one frame, ImGui takes characters before keys, and only one key
xdotool type x
press Return 'typing=0' 'changed=1'
press ctrl+s 'changed=0'
grep -q "\"${long}x\"" base.json || fail "$(cat base.json)"
quit

# At twice the scale, the left panel is twice as wide.
if command -v xprop >/dev/null; then
    xprop -root -format RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 192'
    open_window hero.glb
    await 'scale=2\.0000' 'timeline=7[0-9][0-9],.*'
    quit
fi
