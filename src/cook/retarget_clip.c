// Baking a clip through a retargeter.
#include "cook/rebake.h"
#include "cook/retarget_feet.h"
#include "core/error.h"

typedef struct retarget_bake {
    const snw_retargeter *retargeter;
    const snw_clip *clip;
    snw_pose *from, *to;
    snw_foot_goals goals;
    int32_t next_key;
} retarget_bake;

static void bake_retargeted(void *user, float seconds, snw_pose *out) {
    retarget_bake *b = user;
    snw_clip_sample(b->clip, seconds, b->from);
    snw_retargeter_apply(b->retargeter, b->from, out);
    if (b->retargeter->keeps_contacts)
        snw_reach_foot_goal(b->retargeter, &b->goals, b->next_key++, out);
}

// Returns the times to bake at, and finds the feet's goals for them if contacts are kept. NULL if memory runs out.
static const float *prepare_bake(retarget_bake *b, snw_arena *arena, int32_t *count) {
    const snw_retargeter *r = b->retargeter;
    if (r->keeps_contacts) {
        snw_footfalls falls;
        if (!snw_find_footfalls(b->clip, &r->source, arena, &falls))
            return NULL;
        if (!snw_find_foot_goals(r, b->clip, &falls, b->from, b->to, arena, &b->goals))
            return NULL;
        *count = falls.count;
        return falls.times;
    }
    // By role, a straight line between two of the source's keys is a curve in the target's joints.
    if (r->by_role)
        return snw_contact_times(b->clip, arena, count);
    return snw_gather_key_times(b->clip, arena, count);
}

static snw_clip *run_bake(retarget_bake *b, snw_arena *arena, snw_error *error) {
    snw_clip_desc desc = snw_derived_clip_desc(b->clip, b->retargeter->target.skeleton);
    snw_root_key *keys = SNW_COPY(arena, snw_root_key, desc.root_keys, desc.root_key_count);
    int32_t count = 0;
    const float *times = NULL;
    if (b->from && b->to && keys)
        times = prepare_bake(b, arena, &count);
    if (!times) {
        snw_set_memory_error(error);
        return NULL;
    }
    for (int32_t k = 0; k < desc.root_key_count; k++)
        keys[k].motion = snw_retargeter_motion(b->retargeter, keys[k].motion);
    desc.root_keys = keys;
    desc.allocator = &arena->allocator;
    return snw_clip_bake(&desc, times, count, bake_retargeted, b, error);
}

snw_clip *snw_retargeter_bake(const snw_retargeter *retargeter, const snw_clip *clip, snw_error *error) {
    if (!clip || !snw_skeleton_equal(clip->info.skeleton, retargeter->source.skeleton)) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "the clip is not for the retargeter's source");
        return NULL;
    }
    snw_arena arena = snw_arena_make(&retargeter->arena.allocator);
    retarget_bake b = {.retargeter = retargeter,
                       .clip = clip,
                       .from = snw_pose_create(retargeter->source.skeleton, error),
                       .to = snw_pose_create(retargeter->target.skeleton, error)};
    snw_clip *result = run_bake(&b, &arena, error);
    snw_pose_destroy(b.from);
    snw_pose_destroy(b.to);
    snw_arena_free(&arena);
    return result;
}

snw_clip *snw_clip_retarget(const snw_clip *clip, const snw_skeleton *onto, const snw_retarget_desc *desc,
                            snw_error *error) {
    snw_retarget_desc data;
    const snw_skeleton *source = clip ? clip->info.skeleton : NULL;
    if (!SNW_READ_DESC(snw_retarget_desc, &data, desc, error) || !snw_check_retarget(source, onto, &data, error))
        return NULL;
    bool asks_for_change = data.map || data.contacts == SNW_CONTACTS_KEEP;
    if (!asks_for_change && snw_skeleton_equal(source, onto))
        return snw_clip_retain(clip);
    data.size = sizeof data;
    if (!data.source_clip)
        data.source_clip = clip;
    snw_retargeter *retargeter = snw_retargeter_create(source, onto, &data, error);
    if (!retargeter)
        return NULL;
    snw_clip *result = snw_retargeter_bake(retargeter, clip, error);
    snw_retargeter_destroy(retargeter);
    return result;
}
