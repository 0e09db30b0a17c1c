# What the scripts here share: a scratch folder, and a check of one run of the program that is their first argument.
set -eu
sinew=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# A program named *.wine runs sinew.exe. Windows has no signals, and its names are Unicode in either case.
is_posix() {
    [ "${sinew%.wine}" = "$sinew" ]
}

# expect STATUS PATTERN ARGUMENT...
expect() {
    want=$1 pattern=$2 status=0
    shift 2
    "$sinew" "$@" >output 2>&1 || status=$?
    echo end >>output
    if [ "$status" != "$want" ] || ! grep -qE -e "$pattern" output; then
        echo "sinew $*: exit $status, but wanted $want and /$pattern/"
        cat output
        exit 1
    fi
}
