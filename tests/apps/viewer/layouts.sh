# Shortcuts go by the letters of the user's layout, and saving spares the files that were opened.
. "$(dirname "$0")/drive.sh"

expect 0 end convert mannequin -o hero.glb
cp hero.glb before.glb
start hero.glb -o hero.glb
press e 'editing=1'
press k 'keys=1'
press ctrl+s 'error=1' 'asking=0'
cmp hero.glb before.glb

# layout NAME: the first key through xdotool would otherwise bring back its own keyboard's layout.
layout() {
    setxkbmap "$1"
    xdotool key Shift_L
    setxkbmap "$1"
}

# German has Z where a US keyboard has Y.
layout de
press ctrl+q 'asking=1'
xdotool key ctrl+z ctrl+y z
press Escape 'asking=0' 'keys=1'
press ctrl+z 'keys=0'
press ctrl+shift+z 'keys=1'

# French has A where a US keyboard has Q.
layout fr
xdotool key ctrl+a
press k 'keys=2' 'asking=0'

# Russian has no Latin letters, so they keep their places. X calls the place of K 45.
layout ru
press 45 'keys=3'

layout de
press ctrl+q 'asking=1'
xdotool key y
wait "$viewer" || fail "The viewer did not quit cleanly"
