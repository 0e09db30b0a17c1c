# api.py tells breaks from additions, in a small header that is edited in each way.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir "$folder/sinew"
cat >"$folder/original" <<'END'
#include <stddef.h>
#include <stdint.h>
#define SNW_MOST 4
typedef enum snw_kind { SNW_A, SNW_B } snw_kind;
typedef struct snw_point { float x, y; } snw_point;
typedef struct snw_desc { uint32_t size; void *user; int32_t last; } snw_desc;
typedef struct snw_graph_info { int32_t count; } snw_graph_info;
void snw_call(int32_t count);
END
api() {
    sed "$1" "$folder/original" >"$folder/sinew/small.h"
    shift
    python3 "$(dirname "$0")/api.py" --include "$folder" --list "$folder/list" "$@" >"$folder/said"
}

# verdict STATUS EDIT MESSAGE
verdict() {
    api "$2" && status=0 || status=$?
    [ $status = "$1" ] && grep -qF "$3" "$folder/said" && return
    echo "After $2, expected status $1 and \"$3\", but got $status and:" >&2
    cat "$folder/said" >&2
    exit 1
}

api '' --write
verdict 0 's/^void snw_call.*/& void snw_more(void);/' 'compatible: added function snw_more'
verdict 0 's/SNW_B/SNW_B, SNW_C/' 'compatible: added constant SNW_C: 2'
verdict 0 's/last;/last; void *more;/' 'compatible: grown struct snw_desc: from 24 bytes to 32'
verdict 1 's/last;/last; float more;/' 'BREAK: added field snw_desc.more: it must lie past the 24 bytes'
verdict 0 's/count; }/count, more; }/' 'compatible: added field snw_graph_info.more'
verdict 1 's/x, y/x, y, z/' 'BREAK: added field snw_point.z'
verdict 1 's/x, y/y, x/' 'BREAK: changed field snw_point.x: was float at 0, is float at 4'
verdict 1 's/SNW_A,/SNW_A, SNW_C,/' 'BREAK: changed constant SNW_B'
verdict 1 's/MOST 4/MOST 3/' 'BREAK: changed macro SNW_MOST: was 4, is 3'
verdict 1 's/int32_t count/int64_t count/' 'BREAK: changed function snw_call'
verdict 1 '/snw_call/d' 'BREAK: removed function snw_call'
api 's/MOST 4/MOST 3/' --write && echo 'A break was written to the list' >&2 && exit 1
exit 0
