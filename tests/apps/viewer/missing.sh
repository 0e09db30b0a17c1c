# Without the viewer beside it, sinew says what to install, and its other commands work.
. "$(dirname "$0")/../cli/expect.sh"

cp "$sinew" alone
sinew=./alone
expect 1 '"view" needs the viewer.*apt-get install .*libglfw3-dev' view
expect 1 '"render" needs the viewer.*apt-get install .*libepoxy-dev' render -o out.png
expect 0 'usage: sinew render' render --help
expect 0 '1 updated, 1 posed' run --frames 1
if ldd alone | grep -E 'epoxy|glfw|GL'; then
    echo "sinew itself must not need OpenGL"
    exit 1
fi
