// When a take's feet are planted, as curves that a feet modifier reads. Jumps and steering make a planted foot drift,
// and from its motion alone it would then seem to be taking a step.
#include "cook/take.h"

#include "cook/footfalls.h"
#include "graph/compile/compiler.h"

#include <string.h>

static bool has_curve_named(const snw_clip *clip, const char *name) {
    for (int32_t i = 0; i < clip->info.curve_count; i++)
        if (strcmp(clip->info.curves[i].name, name) == 0)
            return true;
    return false;
}

static void add_contact_key(snw_clip_curve *curve, float time, bool is_planted, snw_arena *arena) {
    snw_curve_key *key = SNW_PUSH(arena, snw_curve_key, curve->keys, curve->key_count);
    if (key)
        *key = (snw_curve_key){.time = time, .value = is_planted ? 1.0f : -1.0f};
}

// A foot's key says whether it was planted since the one before.
static void trace_contacts(const snw_footfalls *falls, int32_t side, snw_clip_curve *curve, snw_arena *arena) {
    const snw_foot_key *keys = falls->keys[side];
    add_contact_key(curve, 0, falls->count > 1 && keys[1].is_planted, arena);
    for (int32_t k = 1; k + 1 < falls->count; k++) {
        if (keys[k].is_planted == keys[k + 1].is_planted)
            continue;
        add_contact_key(curve, falls->times[k], keys[k].is_planted, arena);
        add_contact_key(curve, falls->times[k], keys[k + 1].is_planted, arena);
    }
}

// Returns how many there are, or SNW_NONE if memory runs out.
static int32_t make_contact_curves(const snw_clip *clip, snw_clip_curve curves[2], snw_arena *arena) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    snw_humanoid body;
    snw_footfalls falls;
    if (!snw_find_roles(&body, skeleton, NULL, arena))
        return SNW_NONE;
    if (!snw_has_legs(&body))
        return 0;
    if (!snw_measure_humanoid(&body, NULL, arena) || !snw_find_footfalls(clip, &body, arena, &falls))
        return SNW_NONE;
    int32_t count = 0;
    for (int32_t side = 0; side < 2; side++) {
        const char *name = snw_contact_curve_name(skeleton->data.joints[snw_part(&body, side, SNW_FOOT)].name, arena);
        if (!name || has_curve_named(clip, name))
            continue;
        curves[count] = (snw_clip_curve){.name = name};
        trace_contacts(&falls, side, &curves[count++], arena);
    }
    return arena->failed ? SNW_NONE : count;
}

snw_clip *snw_add_contact_curves(const snw_clip *clip, snw_error *error) {
    snw_arena arena = snw_arena_make(&clip->allocator);
    snw_clip_curve curves[2];
    int32_t count = make_contact_curves(clip, curves, &arena);
    snw_clip *result = NULL;
    if (count == SNW_NONE)
        snw_set_memory_error(error);
    else if (count == 0)
        result = snw_clip_retain(clip);
    else
        result = snw_clip_edit(clip, SNW_DESC(snw_clip_edit_desc, .curves = curves, .curve_count = count), error);
    snw_arena_free(&arena);
    return result;
}
