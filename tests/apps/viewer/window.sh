# The real window: open a file, scrub, pose, save a clip and play it back; then edit a graph while it runs.
. "$(dirname "$0")/drive.sh"

# scrub PERCENT
scrub() {
    set -- "$1" $(value timeline=)
    drag $(($2 + 5)) $(($3 + 20)) $(($2 + $4 * $1 / 100)) $(($3 + 20))
}

# drag_joint NAME RIGHT DOWN
drag_joint() {
    set -- "$1" "$2" "$3" $(value "at=$1,")
    drag "$4" "$5" $(($4 + $2)) $(($5 + $3))
    await "joint=$1" 'unsaved=1'
}

# apart "X Y Z" "X Y Z" LEAST MOST
apart() {
    echo "$@" | awk '{ d = sqrt(($1 - $4) ^ 2 + ($2 - $5) ^ 2 + ($3 - $6) ^ 2); exit !(NF == 8 && d >= $7 && d <= $8) }' ||
        fail "($1) and ($2) are not from $3 to $4 apart"
}

expect 0 end convert mannequin -o hero.glb
start --show skin -o posed.xml

open_file absent.glb
await 'error=1' 'file=mannequin'
open_file hero.glb
await 'error=0' 'file=hero.glb' 'clip=idle'
scrub 50
await 'playing=0' 'time=(1\.99|2\.00)[0-9]*'

press e 'editing=1' 'keys=0'
press k 'keys=1'
drag_joint LeftArm -80 0
await 'step=2'
press ctrl+z 'step=1'
hanging=$(value at=LeftHand,)
press ctrl+shift+z 'step=2'
apart "$hanging 0" "$(value at=LeftHand,) 0" 20 200

press 2 'tool=1'
hand=$(value at=RightHand,)
drag_joint RightHand -10 -50
await 'step=3'
apart "$hand 0" "$(value at=RightHand,) 0" 48 54
reached=$(value position=)
press k 'keys=2'

press ctrl+q 'asking=1'
press Escape 'asking=0' 'keys=2' 'unsaved=1'
[ ! -e posed.xml ] || fail "posed.xml was saved too soon"
press ctrl+shift+s 'editing=0' 'clip=posed' 'playing=1'
await 'time=0\.[1-9][0-9]*'
scrub 75
await 'playing=0' 'time=0\.7[45][0-9]*'
apart "$reached" "$(value position=)" 0 0.001
scrub 0
await 'time=0\.0000'
apart "$reached" "$(value position=)" 0.1 1
expect 0 ' 1\.000 .* posed' info posed.xml

# Scrolls the left panel, whose edge has no list to take the wheel.
shows_slider() {
    xdotool click 5
    shows && set -- $(value slider=) && [ "$2" -lt 560 ]
}

has_stopped_scrolling() {
    before=$(value slider=)
    turn=$((1 - turn))
    point 4 $((300 + turn))
    [ "$(value slider=)" = "$before" ]
}

# The hand is picked, and has no child. So a longer one stays where it is, and the clip must still play.
point 4 300
eventually shows_slider
turn=0
eventually has_stopped_scrolling
set -- $(value slider=)
drag $(($1 + $3 / 2)) $(($2 + 8)) $(($1 + $3 - 1)) $(($2 + 8))
await 'length=4\.0000' 'error=0'
scrub 75
await 'time=0\.7[45][0-9]*'
apart "$reached" "$(value position=)" 0 0.001

# graph STATE CLIP
graph() {
    echo '{"version": 1, "rig": "hero.glb", "clips": {"walk": {"file": "hero.glb", "name": "walk"}},
           "layers": [{"name": "base", "states": {"'"$1"'": {"clip": "'"$2"'"}}}]}' >next.json
    mv next.json hero.json
}

has_moved_on() {
    shows 'faulty=1' 'state=first' && [ "$(value phase=)" != "$phase" ]
}

graph first walk
open_file hero.json
await 'file=hero.json' 'state=first'
graph second wlak
await 'faulty=1' 'state=first'
phase=$(value phase=)
eventually has_moved_on
graph second walk
await 'faulty=0' 'reloads=1' 'state=second'

xdotool key ctrl+q
wait "$viewer" || fail "The viewer did not quit cleanly"
