# Where EGL has no driver, sinew render draws the same picture through a hidden window.
. "$(dirname "$0")/../cli/expect.sh"
unset DISPLAY WAYLAND_DISPLAY
expect 0 end render mannequin --width 96 --height 64 -o egl.png

export __EGL_VENDOR_LIBRARY_FILENAMES=none
expect 1 'neither EGL nor a hidden window' render mannequin -o none.png
Xvfb -displayfd 3 3>display 2>/dev/null &
server=$!
trap 'kill $server; rm -rf "$folder"' EXIT
until [ -s display ]; do sleep 0.1; done
DISPLAY=:$(cat display)
export DISPLAY
expect 0 end render mannequin --width 96 --height 64 -o window.png
cmp egl.png window.png
