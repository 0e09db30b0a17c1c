# Runs sinew view on a display of its own, and gives it input. Each step waits until --trace shows its effect.
. "$(dirname "$0")/../cli/expect.sh"
unset WAYLAND_DISPLAY
server='' viewer='' line='' width=960 height=600
trap 'kill $viewer $server 2>/dev/null || true; rm -rf "$folder"' EXIT

fail() {
    printf '%s\nThe last trace: %s\n' "$1" "$line"
    cat errors
    exit 1
}

# eventually COMMAND...: the limit, in seconds, only ends a run that has gone wrong.
eventually() {
    deadline=$(($(date +%s) + ${SINEW_PATIENCE:-180}))
    until "$@"; do
        kill -0 "${viewer:-$server}" 2>/dev/null || "$@" || fail "It ended before: $*"
        [ "$(date +%s)" -lt $deadline ] || fail "Never came true: $*"
        sleep 0.05
    done
}

# shows PATTERN...: keeps the last whole line of the trace, and matches each pattern to one of its words.
shows() {
    line=$(head -n "$(wc -l <trace)" trace | tail -n 1)
    for word; do
        echo "$line " | grep -qE " $word " || return 1
    done
}

await() {
    eventually shows "$@"
}

# value PREFIX: the rest of a word of the kept line, with spaces for commas.
value() {
    echo "$line" | tr ' ' '\n' | sed -n "s/^$1//p" | tr , ' '
}

# start ARGUMENT...
start() {
    Xvfb -displayfd 3 -screen 0 "${width}x${height}x24" -nolisten tcp -noreset 3>display 2>errors &
    server=$!
    eventually test -s display
    DISPLAY=:$(cat display)
    export DISPLAY
    open_window "$@"
}

# open_window ARGUMENT...: on the display that start has made.
open_window() {
    : >trace
    "$sinew" view --trace --width "$width" --height "$height" "$@" >>trace 2>errors &
    viewer=$!
    await 'playing=.'
    point 400 20
}

point() {
    xdotool mousemove "$1" "$2"
    await "pointer=$1,$2"
}

# drag X Y TO_X TO_Y
drag() {
    point "$1" "$2"
    xdotool mousedown 1
    await 'down=1'
    point "$3" "$4"
    xdotool mouseup 1
    await 'down=0'
}

# press KEY PATTERN...
press() {
    xdotool key "$1"
    shift
    await "$@"
}

# open_file PATH
open_file() {
    press ctrl+o 'typing=1'
    xdotool type "$1"
    press Return 'typing=0'
}

# click NAME=TEXT [BUTTON]: at the place that the trace gives for it.
click() {
    await "$1,[0-9]+,[0-9]+"
    set -- "${2:-1}" $(value "$1,")
    point "$2" "$3"
    xdotool mousedown "$1"
    await 'down=1'
    xdotool mouseup "$1"
    await 'down=0'
}

# settle: the panels take a frame to find their places after a change, and the trace has that frame once it has two
# moves of the pointer.
settle() {
    await 'settled=1'
    point 4 2
    point 4 3
}

# The viewer must end with no question.
quit() {
    xdotool key ctrl+q
    wait "$viewer" || fail "The viewer did not quit cleanly"
}
