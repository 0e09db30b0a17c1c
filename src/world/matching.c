// Asking an instance what its match node has chosen.
#include "graph/match/matcher.h"
#include "sinew/debug.h"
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

static void draw_match_path(snw_line_list *list, const snw_match_path *path, float size, uint32_t color) {
    snw_vec3 from = {0};
    for (int32_t i = 0; i < SNW_MATCH_PLACES; i++) {
        snw_vec3 place = path->places[i];
        snw_debug_line(list, from, place, color);
        snw_debug_cross(list, place, size / 3, color);
        snw_debug_line(list, place, snw_add_scaled(place, path->facings[i], size), color);
        from = place;
    }
}

snw_status snw_debug_match(snw_line_list *list, const snw_world *world, snw_instance instance, float size) {
    snw_match_status match;
    snw_status status = snw_get_match(world, instance, &match);
    if (status == SNW_OK && match.state != SNW_NONE) {
        draw_match_path(list, &match.wanted, size, SNW_COLOR_TARGET);
        draw_match_path(list, &match.chosen, size, SNW_COLOR_BONE);
    }
    return status;
}
