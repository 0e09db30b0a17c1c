# usage: draws_crowd.sh PROGRAM CHARACTER
# A program shows many colours in its window, and then another picture, and ends cleanly when it is asked to. It refuses
# a file with nothing to draw.
set -eu
folder=$(mktemp -d)
Xvfb -displayfd 3 -screen 0 1280x720x24 -fbdir "$folder" 3>"$folder/display" 2>/dev/null &
server=$!
trap 'kill $server; rm -rf "$folder"' EXIT
screen=$folder/Xvfb_screen0

# eventually WHAT COMMAND...
eventually() {
    what=$1
    shift
    for _ in $(seq 120); do
        if "$@"; then return; fi
        sleep 1
    done
    echo "draws_crowd: $what" >&2
    exit 1
}

has_many_colours() {
    [ "$(tail -c $((1280 * 720 * 4)) "$screen" | od -An -v -tx4 -w4 | sort -u | wc -l)" -gt 200 ]
}

has_changed() {
    ! cmp -s "$screen" "$folder/first"
}

printf 'HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\nCHANNELS 1 Xrotation\n}\nMOTION\nFrames: 1\nFrame Time: 1\n0\n' >"$folder/bare.bvh"
if DISPLAY='' "$1" "$folder/bare.bvh" 2>"$folder/log" || ! grep -q 'no mesh' "$folder/log"; then
    echo "draws_crowd: a file with no mesh was not refused" >&2
    exit 1
fi

eventually "no display" test -s "$folder/display"
DISPLAY=:$(cat "$folder/display") XDG_RUNTIME_DIR=$folder "$@" &
program=$!
eventually "nothing was drawn" has_many_colours
sleep 1 # for that frame to be whole
cp "$screen" "$folder/first"
eventually "nothing moves" has_changed
kill $program
wait $program
