// Visibility, sleep, and levels of detail.
#include "world/misuse.h"
#include "world/record/recorder.h"

// What an instance remembers of its last poses is of no use once it has gone a while without one.
static void forget_poses(const snw_world *world, snw_instance_pool *pool, uint32_t index) {
    pool->records[index].has_matrices = false;
    snw_forget_history(pool, index);
    snw_log_call(world, snw_make_handle(pool, index), SNW_LOGGED_RESET_HISTORY, 0, NULL, 0);
}

snw_status snw_set_visible(snw_world *world, snw_instance instance, bool is_visible) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (found.record->is_hidden == is_visible) {
        found.record->is_hidden = !is_visible;
        forget_poses(world, found.pool, found.index);
        snw_layout_changed(world);
    }
    return SNW_OK;
}

// It changes places with the instance on the border between the two parts of the order, and the border moves past it.
static void set_index_asleep(snw_world *world, snw_instance_pool *pool, uint32_t index, bool is_asleep) {
    if (snw_is_awake(pool, index) != is_asleep)
        return;
    int32_t border = is_asleep ? pool->awake - 1 : pool->awake;
    snw_swap_places(pool, (int32_t)pool->records[index].place, border);
    pool->awake += is_asleep ? -1 : 1;
    pool->records[index].draw_index = SNW_NONE;
    forget_poses(world, pool, index);
    snw_layout_changed(world);
}

snw_status snw_set_asleep(snw_world *world, snw_instance instance, bool is_asleep) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    set_index_asleep(world, found.pool, found.index, is_asleep);
    return SNW_OK;
}

snw_status snw_set_group(snw_world *world, snw_instance instance, uint16_t group) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    found.record->group = group;
    return SNW_OK;
}

void snw_world_set_group_asleep(snw_world *world, uint16_t group, bool is_asleep) {
    for (int32_t i = 0; i < world->pool_count; i++) {
        snw_instance_pool *pool = world->pools[i];
        for (uint32_t index = 0; index < (uint32_t)pool->used; index++)
            if (snw_is_alive(pool, index) && pool->records[index].group == group)
                set_index_asleep(world, pool, index, is_asleep);
    }
}

snw_status snw_check_detail(const snw_world *world, const char *call, snw_detail detail) {
    if (detail.joint_level >= SNW_DETAIL_LEVELS)
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT, "`joint_level` is %d, but the last is %d",
                          detail.joint_level, SNW_DETAIL_LEVELS - 1);
    if (detail.interval > 1 && !snw_remembers_frames(&world->desc))
        return snw_refuse(world, call, SNW_ERROR_ARGUMENT,
                          "an `interval` past 1 needs a world with `keep_matrices` or `caller_keeps_matrices`");
    return SNW_OK;
}

void snw_change_detail(snw_instance_pool *pool, uint32_t index, snw_detail detail) {
    bool modifiers_resume = pool->records[index].detail.skip_modifiers && !detail.skip_modifiers;
    if (modifiers_resume)
        snw_forget_history(pool, index);
    pool->records[index].detail = detail;
}

snw_status snw_set_detail(snw_world *world, snw_instance instance, snw_detail detail) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    snw_status status = snw_check_detail(world, __func__, detail);
    if (status == SNW_OK)
        snw_change_detail(found.pool, found.index, detail);
    return status;
}

snw_status snw_get_detail(const snw_world *world, snw_instance instance, snw_detail *out) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    *out = found.record->detail;
    return SNW_OK;
}
