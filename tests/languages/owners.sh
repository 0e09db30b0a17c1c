# Every object that the C headers can destroy has an owner in sinew.hpp, and every one that they can retain a shared one.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# has_owners FOLDER
has_owners() {
    {
        echo '#include "sinew/sinew.hpp"'
        sed -n 's/^SNW_API void snw_\([a-z_]*\)_destroy(.*/static_assert(!std::is_trivially_destructible_v<snw::\1>);/p
                s/^typedef struct snw_\([a-z_]*\) snw_[a-z_]*;/static_assert(!std::is_trivially_destructible_v<snw::\1>);/p
                s/^SNW_API .*snw_\([a-z_]*\)_retain(.*/static_assert(std::is_copy_constructible_v<snw::\1>);/p' "$1"/sinew/*.h
    } | g++ -xc++ -std=c++17 -I"$1" -fsyntax-only -
}
has_owners include

# A new object fails the check.
cp -R include "$folder"
echo 'SNW_API void snw_novelty_destroy(struct snw_novelty *novelty);' >>"$folder/include/sinew/world.h"
if has_owners "$folder/include" 2>"$folder/log" || ! grep -q 'novelty.*not a member' "$folder/log"; then
    echo "An object without an owner went unnoticed" >&2
    exit 1
fi
