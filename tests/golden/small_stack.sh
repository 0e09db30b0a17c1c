# usage: small_stack.sh COMPILER SOURCE_FOLDER LIBRARY
# A frame fits in 64 KB of stack, which is all that Emscripten or a game's fiber may give it. It needs most where the
# kernels and solvers are not optimised, as in a debug build.
set -eu
compiler=$1 root=$2 library=$3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

compile() {
    "$compiler" -std=c11 -ffp-contract=off -I"$root/include" -I"$root/src" -I"$root/tests" "$@"
}

# The two sets take the place of the library's own objects. Unoptimised, the test would itself fill the stack.
compile -O0 -c "$root/src/kernels/set_sse2.c" -o "$folder/kernels.o"
compile -O0 -c "$root/src/ik/lanes/set_sse2.c" -o "$folder/solvers.o"
for program in golden avatar_frame; do
    compile -O1 "$root/tests/golden/$program.c" "$folder/kernels.o" "$folder/solvers.o" "$library" -lm -pthread \
        -o "$folder/$program"
done
ulimit -s 64
env -i "$folder/golden" "$root/tests/fixtures" sse2 1
env -i "$folder/avatar_frame" "$root/tests/fixtures/avatar-v4.snw"
