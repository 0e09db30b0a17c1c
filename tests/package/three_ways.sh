# Animates a character from outside the checkout, in every way that sinew is shipped, and expects the same bits of all.
# usage: three_ways.sh BUILD_FOLDER SINEW_C_OBJECT [MODEL]. The object lies beside its sinew.h.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
build=$(realpath "$1") object=$(realpath "$2") model=${3:+$(realpath "$3")}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp -R "$here/animate.c" "$here/found" "$here/fetched" .

fail() {
    echo "three_ways: $*" >&2
    exit 1
}

quietly() {
    "$@" >log 2>&1 || { cat log >&2; fail "$* failed"; }
}

# same WAY PROGRAM FILE
same() {
    result=$("$2" "$3")
    echo "$1: $result"
    [ "$result" = "${expected:=$result}" ] || fail "$1 differs"
}

loads() {
    readelf -d "$1" | grep -q "NEEDED.*$2"
}

# The tarball, in a place that its build never knew.
quietly cpack --config "$build/CPackConfig.cmake" -B packages
prefix=$folder/moved
mkdir "$prefix"
tar -xzf packages/*.tar.gz -C "$prefix" --strip-components=1
[ -n "$model" ] || { model=mannequin.glb; "$prefix/bin/sinew" convert mannequin -o $model 2>log; }
quietly "$prefix/bin/sinew" cook "$model" -o hero.snw

export PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig"
cc animate.c -o shared $(pkg-config --cflags --libs sinew-io) -Wl,-rpath,"$prefix/lib"
loads shared 'libsinew-io\.so\.[0-9]' || fail "pkg-config did not give the shared library"
same "pkg-config" ./shared "$model"
cc animate.c -o static $(pkg-config --static --cflags --libs sinew-io | sed 's/-l\(sinew[-a-z]*\)/-l:lib\1.a/g')
! loads static libsinew || fail "a static link loads libsinew"
same "pkg-config, static" ./static "$model"
cc -static -DPACKS_ONLY animate.c -o alone $(pkg-config --static --cflags --libs sinew)
same "pkg-config, the runtime alone" ./alone hero.snw
unset PKG_CONFIG_LIBDIR

for static in OFF ON; do
    quietly cmake -S found -B found/$static -DCMAKE_PREFIX_PATH="$prefix" -DSINEW_STATIC=$static -DPARTS=io
    quietly cmake --build found/$static
    loads found/$static/animate libsinew && is_static=OFF || is_static=ON
    [ $is_static = $static ] || fail "SINEW_STATIC=$static was ignored"
    same "find_package, SINEW_STATIC=$static" found/$static/animate "$model"
done

# Where no library can be found, the runtime still links, and asking for io says what is missing.
bare="-DCMAKE_PREFIX_PATH=$prefix -DSINEW_STATIC=ON -DCMAKE_FIND_ROOT_PATH=$folder"
bare="$bare -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"
quietly cmake -S found -B found/bare $bare
quietly cmake --build found/bare
same "find_package, the runtime alone" found/bare/animate_packs hero.snw
! cmake -S found -B found/bare -DPARTS=io >log 2>&1 && grep -q jansson log || fail "io was found without its libraries"

# This fetches the last commit. The game's own flags must not change what sinew computes.
quietly cmake -S fetched -B fetched/build -DURL="file://$(git -C "$here" rev-parse --show-toplevel)" \
    -DCOMMIT="$(git -C "$here" rev-parse HEAD)" -DCMAKE_C_FLAGS=-ffast-math
quietly cmake --build fetched/build --parallel "${JOBS:-2}"
same "FetchContent" fetched/build/animate "$model"
quietly cmake --install fetched/build --prefix leaked
[ ! -e leaked ] && [ ! -e fetched/build/compile_commands.json ] || fail "FetchContent left files in the game's project"

cc -DTWO_FILES -I"${object%/*}" animate.c "$object" -lm -o two_files
same "sinew.c" ./two_files hero.snw

# The .deb holds the same files, and depends on the package of each library that they load.
dpkg-deb -x packages/*.deb deb
diff -r "$prefix" deb/usr >&2 || fail "the .deb and the tarball differ"
for file in bin/sinew-viewer share/sinew/graph.schema.json share/man/man1/sinew.1 share/zsh/vendor-completions/_sinew \
    share/bash-completion/completions/sinew share/fish/vendor_completions.d/sinew.fish; do
    [ -s "$prefix/$file" ] || fail "$file is not installed"
done
depends=$(dpkg-deb -f packages/*.deb Depends)
readelf -d deb/usr/bin/* deb/usr/lib/*.so >dynamic
for library in $(sed -n '/libsinew/d; s/.*NEEDED.*\[\(.*\)\]/\1/p' dynamic | sort -u); do
    owner=$(dpkg-query -S "*/$(cc -print-multiarch)/$library" | sed 's/:.*//; q')
    case ", $depends," in *", $owner"[\ ,]*) ;; *) fail "the .deb does not depend on $owner, for $library" ;; esac
done
echo "Depends: $depends"
