# The real window on a recording: find why a combo did not fire, drag its window, save, and see sinew run fire it.
. "$(dirname "$0")/drive.sh"

expect 0 end convert mannequin -o hero.glb
cat >hero.json <<'END'
{"version": 1, "rig": "hero.glb", "parameters": {"attack": "trigger"},
 "clips": {"walk": {"file": "hero.glb", "name": "walk"}, "run": {"file": "hero.glb", "name": "run"},
           "cut": {"file": "hero.glb", "name": "wave", "trim": [0.2, 1.2],
                   "events": [{"name": "combo", "time": 0.7, "duration": 0.2}]}},
 "layers": [{"name": "base", "states": {
   "ready": {"clip": "walk"}, "first": {"clip": "cut", "loop": false}, "second": {"clip": "run"}},
  "transitions": [{"from": "ready", "to": "first", "when": "attack"},
                  {"from": "first", "to": "second", "when": "attack and window(combo)"}]}]}
END
printf '11 trigger attack\n41 trigger attack\n' >script # the second is half a second into the cut
expect 0 '"frame": 100,.*"state": "first"' run hero.json --script script --frames 100 --json --record hero.rec

start hero.rec hero.json
await 'playing=0' 'frame=1' 'state=ready' 'parts=never'
press Down 'frame=11' 'state=first' 'fired=base:_ready_to_first,.*' 'why=it_fired_in_this_frame' 'value=attack:true'
press Left 'frame=10' 'state=ready' 'value=attack:false'

# Scrub to the second attack, which changed nothing.
settle
set -- $(value timeline=)
drag $(($1 + 5)) $(($2 + 8)) $(($1 + ($3 * 40 + 49) / 99)) $(($2 + 8))
await 'frame=41' 'state=first' 'value=attack:true'
click arrow=first_to_second
await 'why=window\(combo\)_was_false'
press Right 'frame=42' 'why=attack_was_false,_and_window\(combo\)_was_false'
press Left 'frame=41' 'why=window\(combo\)_was_false'

# A click on a state plays nothing, and one on its clip opens that.
click box=second
await 'node=run,.*' 'state=first'
click box=first
click 'node=cut,_once'
await 'clip=cut'
settle
set -- $(value mark=combo,) $(value trim=start,) $(value trim=end,)
drag "$1" "$2" $(($1 - ($5 - $3) * 3 / 10)) "$2"
await 'changed=1'
press ctrl+s 'changed=0' 'asking=0'
grep -q '"time": 0.4, "duration": 0.2' hero.json || fail "$(cat hero.json)"
expect 0 '"frame": 40,.*"state": "first"' run hero.rec hero.json
expect 0 '"frame": 41,.*"state": "second"' run hero.rec hero.json
expect 0 '"frame": 41,.*"state": "first"' run hero.rec

# Back in the recording, the edited side has replayed. They part as the window opens.
press g 'clip=' 'frame=41' 'state=second' 'fired=base:_first_to_second,.*' 'differs=base' 'parts=3[45]'
press b 'state=first'
press b 'state=second'
press Home 'frame=1'
press p 'frame=3[45]' 'differs=combo' 'event=combo_opens'

# So does a save from outside. The recording plays to its end, and stops.
sed -i 's/"time": 0.4/"time": 0.7/' hero.json
await 'parts=never'
press space 'frame=100' 'playing=0' 'state=first'

head -c "$(($(wc -c <hero.rec) - 900))" hero.rec >cut.rec
open_file cut.rec
await 'file=cut.rec' 'cut=[0-9]+' 'frame=1'
quit

expect 1 'hero.rec: there is no instance 1; it has 1' view hero.rec --instance 1
expect 1 'hero.glb: only a graph with layers' view hero.rec hero.glb
expect 1 'cut.rec: only a graph can play beside' view hero.rec cut.rec
expect 2 'takes no --count' view hero.rec --count 2
expect 2 'only a recording' view hero.json --instance 0
