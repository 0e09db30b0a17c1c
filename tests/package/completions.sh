# The man page is well formed, and each shell completes commands, options and choices. It needs mandoc, zsh and fish.
. "$(dirname "$0")/../apps/cli/expect.sh"
for kind in man bash zsh fish; do
    "$sinew" describe $kind -o $kind.text
done
expect 2 'takes one of man' describe csh

if mandoc -Tlint -Wwarning man.text | grep -v 'missing date'; then
    exit 1
fi
mandoc -Tascii man.text | sed 's/.\x08//g' >manual
for command in $("$sinew" --help | sed -n 's/^  \([a-z]*\) .*/\1/p'); do
    for option in $("$sinew" "$command" --help | grep -oE '^  (-., )?--[a-z-]+' | sed 's/.* //'); do
        grep -qe "$option" manual || { echo "The man page lacks $command $option"; exit 1; }
    done
done

with_bash() {
    bash -c '. ./bash.text; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
             _sinew sinew "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" 2>/dev/null; echo "${COMPREPLY[@]}"' bash "$1"
}

with_fish() {
    HOME=$folder fish --no-config -c 'source fish.text; complete -C $argv[1]' "$1" | cut -f1
}

# zsh completes only in a terminal. The line is typed with a tab, and then run by a `sinew` that prints its last word.
cp zsh.text _sinew
with_zsh() {
    timeout 60 zsh -f -c 'zmodload zsh/zpty; zpty shell zsh -f -i
        zpty -w shell "fpath=(\$PWD \$fpath); autoload compinit; compinit -u -D; sinew() { print got:\$@[-1]; exit }"
        zpty -w shell "$1"$'"'\t'"'; zpty -r shell' zsh "$1" | sed -n 's/.*got:\([a-z0-9-]\{1,\}\).*/\1/p'
}

for shell in bash zsh fish; do
    for case in ret=retarget 'cook --pru=--prune' 'run --kernels av=avx2' 'describe fi=fish'; do
        got=$(with_$shell "sinew ${case%=*}")
        [ "$got" = "${case#*=}" ] || { echo "$shell completes \"${case%=*}\" as \"$got\""; exit 1; }
    done
done
