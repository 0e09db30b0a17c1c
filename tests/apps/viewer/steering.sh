# The real window: the keys steer a match node, as the camera sees it.
. "$(dirname "$0")/drive.sh"

# graph SETTINGS
graph() {
    cat >hero.json <<END
{"version": 1, "rig": "hero.glb",
 "parameters": {"move": [0, 0, 0], "face": [0, 0, 0], "soon": [0, 0, 0], "later": [0, 0, 0], "last": [0, 0, 0]},
 "clips": {"idle": {"file": "hero.glb", "name": "idle"}, "walk": {"file": "hero.glb", "name": "walk"},
           "run": {"file": "hero.glb", "name": "run"}},
 "layers": [{"name": "base", "states": {"roam": {"match": ["idle", "walk", "run"], "face": "face", $1}}}]}
END
}

number='-?[0-9.]+'
far='([2-9]|[1-9][0-9]+)\.[0-9]+'

expect 0 end convert mannequin -o hero.glb
graph '"move": "move"'
start hero.json --yaw 0 # from the front, so that down the screen is +Z, and rightward is +X
await 'take=idle' 'cost=path:[0-9.]+' 'cost=velocities:[0-9.]+' 'row=base:_roam,.*'
! shows '(row=base:_roam/|node=)walk.*' || fail "The takes are listed as states"

xdotool keydown s
await 'take=walk' "place=-?0\.[0-9]+,$number,$far"
xdotool keydown shift
await 'take=run'
xdotool keyup shift keyup s keydown d
await "front=(0\.9[0-9]+|1\.0+),$number" "place=$far,$number,$number"
xdotool keyup d
await 'take=idle'
quit

graph '"path": ["soon", "later", "last"]'
open_window hero.json --yaw 90 # rightward is -Z
xdotool keydown a
await 'take=walk' "place=-?0\.[0-9]+,$number,$far"
xdotool keyup a
await 'take=idle'
quit
