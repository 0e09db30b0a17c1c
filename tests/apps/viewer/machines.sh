# The real window: a machine's picture, why a transition does not fire, a nested machine, a blend space and a fault.
. "$(dirname "$0")/drive.sh"

# graph STATE_NAME TARGET
graph() {
    cat >next.json <<END
{"version": 1, "rig": "hero.glb", "parameters": {"speed": 0, "armed": false},
 "clips": {"walk": {"file": "hero.glb", "name": "walk"}, "run": {"file": "hero.glb", "name": "run"}},
 "layers": [{"name": "base", "start": "move", "states": {
   "move": {"blend1d": "speed", "points": [{"at": 1, "clip": "walk"}, {"at": 3, "clip": "run"}]},
   "fight": {"machine": {"start": "$1", "states": {"$1": {"clip": "walk"}, "chase": {"clip": "run"}}}}},
  "transitions": [{"from": "move", "to": "$2", "when": "armed and speed > 2"}]}]}
END
    mv next.json hero.json
}

expect 0 end convert mannequin -o hero.glb
graph circle fight
start hero.json
press space 'playing=0' 'state=move'
settle

set -- $(value point=walk,) $(value point=run,)
drag "$1" "$2" "$3" "$4"
await 'axis=speed_(2\.9.|3\.0.)'
click arrow=move_to_fight
await 'why=armed_is_false'
click param=armed
await 'why=it_fires_in_the_next_update' 'state=move'
press Right 'state=fight'
await 'why=the_machine_is_in_fight'
click param=armed

click box=move 3
press Right 'state=fight'
click box=move
press Right 'state=move'

click opener=fight
click box=chase
press Right 'state=fight'

# The picture follows each save, and stays in the nested machine.
graph stalk fihgt
await 'faulty=1' 'fault=hero.json:6:42' 'box=circle,.*'
graph stalk fight
await 'faulty=0' 'box=stalk,.*'
click layer=base
await 'box=move,.*'
quit
