# Runs sinew view on a display of its own, and gives it input. Each step waits until --trace shows its effect.
. "$(dirname "$0")/../cli/expect.sh"
unset WAYLAND_DISPLAY
server='' viewer='' line=''
trap 'kill $viewer $server 2>/dev/null || true; rm -rf "$folder"' EXIT

fail() {
    printf '%s\nThe last trace: %s\n' "$1" "$line"
    cat errors
    exit 1
}

# eventually COMMAND...: the limit only ends a run that has gone wrong.
eventually() {
    deadline=$(($(date +%s) + 180))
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
    : >trace
    Xvfb -displayfd 3 -screen 0 960x600x24 -nolisten tcp -noreset 3>display 2>errors &
    server=$!
    eventually test -s display
    DISPLAY=:$(cat display)
    export DISPLAY
    "$sinew" view --trace --width 960 --height 600 "$@" >>trace 2>errors &
    viewer=$!
    await 'playing=1'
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
