// Asking an instance what its match node has chosen.
#include "graph/match/matcher.h"
#include "world/bodies.h"
#include "world/misuse.h"

snw_status snw_get_match(const snw_world *world, snw_instance instance, snw_match_status *out) {
    *out = (snw_match_status){.state = SNW_NONE};
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_body *body = snw_body_of(found.pool, found.index);
    snw_describe_matching(&found.animator, body ? snw_body_stride(body) : 1, out);
    return SNW_OK;
}
