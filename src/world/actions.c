// The calls for one instance's slots and sets. Each checks its arguments. All but a mix leave a request for the next
// update.
#include "graph/update/choice.h"
#include "graph/update/mix.h"
#include "world/misuse.h"
#include "world/record/recorder.h"

// Whether an instance has such a slot. It has been refused if not.
static bool has_slot(const snw_world *world, const char *call, const snw_found *found, snw_slot slot) {
    int32_t count = found->pool->graph->info.slot_count;
    if (snw_is_index(slot.index, count))
        return true;
    snw_refuse_index(world, call, "slot", slot.index, count);
    return false;
}

static snw_status check_shot_clip(const snw_world *world, const char *call, const snw_instance_pool *pool,
                                  const snw_graph_slot *slot, snw_clip_key key) {
    if (key.hash == 0)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "the clip is zero; is its name misspelt?");
    const snw_shot_clip *found = snw_search_repertoire(&pool->repertoire, key.hash);
    if (!found)
        return snw_refuse(world, call, SNW_ERROR_STALE,
                          "the clip is neither the graph's nor in any library that the world has now");
    const snw_timed_clip *clip = found->member.clip;
    if (!snw_skeleton_equal(clip->owner->skeleton, pool->graph->skeleton))
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "clip \"%s\" is of another skeleton; " SNW_HOW_TO_RETARGET,
                          clip->detail.clip);
    if (clip->reference && !slot->is_difference)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT,
                          "clip \"%s\" is additive, but slot \"%s\" is not in an additive layer", clip->detail.clip,
                          slot->name);
    if (!clip->reference && slot->is_difference)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT,
                          "slot \"%s\" adds to a pose, so give clip \"%s\" \"additive\": \"first_frame\" or \"rest\"",
                          slot->name, clip->detail.clip);
    return SNW_OK;
}

static snw_status check_shot_settings(const snw_world *world, const char *call, const snw_shot_desc *desc) {
    if (!snw_is_duration(desc->fade_in))
        return snw_refuse_seconds(world, call, "fade_in", desc->fade_in);
    if (!snw_is_duration(desc->fade_out))
        return snw_refuse_seconds(world, call, "fade_out", desc->fade_out);
    if (!(desc->start >= 0 && desc->start <= SNW_MAX_SECONDS))
        return snw_refuse_seconds(world, call, "start", desc->start);
    if (desc->speed.param || !(fabsf(desc->speed.literal.x) <= SNW_MAX_SPEED))
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`speed` must be a literal, within %d either way",
                          SNW_MAX_SPEED);
    if (!(desc->loop_start >= 0 && desc->loop_start <= desc->loop_end))
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`loop_start` is %g, but must be from 0 to `loop_end`, %g",
                          (double)desc->loop_start, (double)desc->loop_end);
    if ((unsigned)desc->curve > SNW_CURVE_SMOOTH)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`curve` is not a value of snw_curve");
    return SNW_OK;
}

static snw_shot_request make_shot_request(const snw_shot_desc *desc) {
    snw_shot_request request = {.kind = SNW_REQUEST_SHOT,
                                .key = desc->clip.hash,
                                .start = desc->start,
                                .fade = desc->fade_in,
                                .settings = {.speed = desc->speed.is_literal ? desc->speed.literal.x : 1,
                                             .loop_start = SNW_MIN(desc->loop_start, SNW_MAX_SECONDS),
                                             .loop_end = SNW_MIN(desc->loop_end, SNW_MAX_SECONDS),
                                             .fade_out = desc->fade_out}};
    if (desc->curve == SNW_CURVE_SMOOTH)
        request.flags |= SNW_ENTRY_SMOOTH;
    if (desc->is_inertial)
        request.flags |= SNW_ENTRY_INERTIAL;
    return request;
}

snw_status snw_play_shot(snw_world *world, snw_instance instance, snw_slot slot, const snw_shot_desc *desc) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (!has_slot(world, __func__, &found, slot))
        return SNW_ERROR_ARGUMENT;
    snw_shot_desc shot;
    snw_error error;
    if (!SNW_READ_DESC(snw_shot_desc, &shot, desc, &error))
        return snw_refuse(world, __func__, error.status, "%s", error.message);
    snw_status status = check_shot_clip(world, __func__, found.pool, &found.pool->graph->slots[slot.index], shot.clip);
    if (status == SNW_OK)
        status = check_shot_settings(world, __func__, &shot);
    if (status != SNW_OK)
        return status;
    snw_shot_request request = make_shot_request(&shot);
    snw_request_shot(&found.animator, slot.index, &request);
    const snw_logged_shot logged = {.clip = shot.clip.hash,
                                    .fade_in = shot.fade_in,
                                    .fade_out = shot.fade_out,
                                    .start = shot.start,
                                    .speed = request.settings.speed,
                                    .loop_start = shot.loop_start,
                                    .loop_end = shot.loop_end,
                                    .curve = (uint32_t)shot.curve,
                                    .is_inertial = shot.is_inertial};
    snw_log_call(world, instance, SNW_LOGGED_SHOT, slot.index, &logged, sizeof logged);
    return SNW_OK;
}

snw_status snw_stop_shot(snw_world *world, snw_instance instance, snw_slot slot, float fade) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (!has_slot(world, __func__, &found, slot))
        return SNW_ERROR_ARGUMENT;
    if (!snw_is_duration(fade))
        return snw_refuse_seconds(world, __func__, "fade", fade);
    snw_request_shot(&found.animator, slot.index, &(snw_shot_request){.kind = SNW_REQUEST_STOP, .fade = fade});
    snw_log_call(world, instance, SNW_LOGGED_STOP, slot.index, &fade, sizeof fade);
    return SNW_OK;
}

static snw_status check_mixed_clip(const snw_world *world, const char *call, int32_t index, snw_mixed_clip clip) {
    if (!(clip.time >= 0 && clip.time <= SNW_MAX_SECONDS))
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`clips[%d].time` is %g, but must be from 0 to %d seconds",
                          index, (double)clip.time, SNW_MAX_SECONDS);
    if (!(clip.weight >= 0 && clip.weight <= SNW_MAX_MAGNITUDE))
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`clips[%d].weight` is %g, but must be from 0 to %g", index,
                          (double)clip.weight, (double)SNW_MAX_MAGNITUDE);
    return SNW_OK;
}

static snw_status check_mix(const snw_world *world, const char *call, const snw_instance_pool *pool,
                            const snw_graph_slot *slot, const snw_mix_desc *desc) {
    if (desc->clip_count < 0 || (desc->clip_count > 0 && !desc->clips))
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`clip_count` is negative, or `clips` is NULL");
    if (!snw_is_duration(desc->fade))
        return snw_refuse_seconds(world, call, "fade", desc->fade);
    if ((unsigned)desc->curve > SNW_CURVE_SMOOTH)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`curve` is not a value of snw_curve");
    int32_t weighted = 0;
    for (int32_t i = 0; i < desc->clip_count; i++) {
        snw_status status = check_mixed_clip(world, call, i, desc->clips[i]);
        if (status == SNW_OK)
            status = check_shot_clip(world, call, pool, slot, desc->clips[i].clip);
        if (status != SNW_OK)
            return status;
        weighted += desc->clips[i].weight > 0;
    }
    if (weighted > SNW_MAX_MIXED_CLIPS)
        return snw_refuse(world, call, SNW_ERROR_LIMIT, "%d clips have weight, but the limit is %d", weighted,
                          SNW_MAX_MIXED_CLIPS);
    return SNW_OK;
}

// The shots that it ends have events to tell, and no update to tell them in.
static void enter_mix(snw_world *world, const snw_found *found, snw_instance instance, int32_t slot,
                      const snw_mix_desc *desc) {
    enum { MOST_ENDINGS = SNW_MAX_FADES * (SNW_MAX_WINDOWS + 1) };
    snw_event events[MOST_ENDINGS];
    const snw_event_detail *details[MOST_ENDINGS];
    snw_event_list endings = {.events = events, .details = details, .capacity = MOST_ENDINGS};
    snw_step step = snw_make_step(&found->animator, &endings);
    step.instance = instance;
    snw_enter_mix(&step, slot, desc);
    for (int32_t i = endings.count - 1; i >= 0; i--) // the last to be added is told first
        snw_add_closing(&world->closings, found->record, events[i], details[i]);
}

snw_status snw_play_mix(snw_world *world, snw_instance instance, snw_slot slot, const snw_mix_desc *desc) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (!has_slot(world, __func__, &found, slot))
        return SNW_ERROR_ARGUMENT;
    snw_mix_desc mix;
    snw_error error;
    if (!SNW_READ_DESC(snw_mix_desc, &mix, desc, &error))
        return snw_refuse(world, __func__, error.status, "%s", error.message);
    const snw_graph_slot *own = &found.pool->graph->slots[slot.index];
    snw_status status = check_mix(world, __func__, found.pool, own, &mix);
    if (status != SNW_OK)
        return status;
    if (world->recorder) // even if it is refused below, since it has resolved the instance by then
        snw_log_mix(world->recorder, instance, slot, &mix);
    // A layer that has a mix is not started again, so the parameters that have been set must decide its start now.
    const snw_instance_header *header = snw_header(&found.animator);
    if (header->is_new && header->staleness && snw_find_slot_stack(&found.animator, own))
        snw_resolve_instance(&found.animator);
    if (!snw_find_slot_stack(&found.animator, own))
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT,
                          "slot \"%s\" is not in a current state; play its state, and update, first", own->name);
    enter_mix(world, &found, instance, slot.index, &mix);
    found.record->waited = SNW_LONG_OVERDUE; // so that it is posed next time, whatever its interval
    return SNW_OK;
}

snw_status snw_get_shot(const snw_world *world, snw_instance instance, snw_slot slot, snw_shot_status *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (!has_slot(world, __func__, &found, slot))
        return SNW_ERROR_ARGUMENT;
    snw_describe_slot(&found.animator, slot.index, out);
    return SNW_OK;
}

snw_status snw_use_set(snw_world *world, snw_instance instance, snw_name_id set, float fade) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    const snw_listed_set *listed = snw_find_listed_set(&found.pool->repertoire, snw_key_of_set_id(set));
    if (!listed)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT,
                          "the graph has no set with that id; is its name misspelt, or has its library left?");
    if (!snw_is_duration(fade))
        return snw_refuse_seconds(world, __func__, "fade", fade);
    snw_request_set(&found.animator, listed->key, fade);
    snw_log_call(world, instance, SNW_LOGGED_USE_SET, 0, &(snw_logged_name){set.hash, {fade}}, sizeof(snw_logged_name));
    return SNW_OK;
}

snw_status snw_get_set(const snw_world *world, snw_instance instance, snw_name_id *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    *out = snw_id_of(found.animator.set->name);
    return SNW_OK;
}

snw_status snw_get_curve(const snw_world *world, snw_instance instance, snw_name_id curve, float *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    *out = snw_blend_curve(&found.animator, curve);
    return SNW_OK;
}

snw_status snw_set_seed(snw_world *world, snw_instance instance, uint64_t seed) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    snw_set_choice_seed(&found.animator, seed);
    snw_log_call(world, instance, SNW_LOGGED_SEED, 0, &seed, sizeof seed);
    return SNW_OK;
}
