// Visibility, sleep, and levels of detail.
#include "world/world.h"

#include "core/number.h"

#include <string.h>

enum { MOST_TIERS = 16 };

// An instance holds its tier against any that is less than this much more important.
#define TENURE 1.2f

// What an instance remembers of its last poses is of no use once it has gone a while without one.
static void forget_poses(snw_flock *flock, uint32_t home) {
    flock->members[home].has_matrices = false;
    if (flock->histories)
        snw_history_reset(flock->graph, snw_flock_history(flock, home));
}

snw_status snw_set_visible(snw_world *world, snw_instance instance, bool is_visible) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (found.member->is_hidden == is_visible) {
        found.member->is_hidden = !is_visible;
        forget_poses(found.flock, found.home);
        snw_layout_changed(world);
    }
    return SNW_OK;
}

static void set_home_asleep(snw_world *world, snw_flock *flock, uint32_t home, bool is_asleep) {
    int32_t place = (int32_t)flock->members[home].place;
    if (is_asleep == (place >= flock->awake))
        return;
    snw_flock_swap(flock, place, is_asleep ? --flock->awake : flock->awake++);
    flock->members[home].index = SNW_NONE;
    forget_poses(flock, home);
    snw_layout_changed(world);
}

snw_status snw_set_asleep(snw_world *world, snw_instance instance, bool is_asleep) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    set_home_asleep(world, found.flock, found.home, is_asleep);
    return SNW_OK;
}

snw_status snw_set_group(snw_world *world, snw_instance instance, uint16_t group) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    found.member->group = group;
    return SNW_OK;
}

void snw_world_set_group_asleep(snw_world *world, uint16_t group, bool is_asleep) {
    for (int32_t f = 0; f < world->flock_count; f++) {
        snw_flock *flock = world->flocks[f];
        for (uint32_t home = 0; home < (uint32_t)flock->used; home++)
            if (flock->members[home].group == group && flock->members[home].place < (uint32_t)flock->count)
                set_home_asleep(world, flock, home, is_asleep);
    }
}

static bool is_possible(const snw_world *world, snw_detail detail) {
    return detail.joint_level < SNW_DETAIL_LEVELS && (detail.interval <= 1 || world->desc.keep_matrices);
}

static void change_detail(snw_flock *flock, uint32_t home, snw_detail detail) {
    if (flock->histories && flock->members[home].detail.skip_modifiers && !detail.skip_modifiers)
        snw_history_reset(flock->graph, snw_flock_history(flock, home));
    flock->members[home].detail = detail;
}

snw_status snw_set_detail(snw_world *world, snw_instance instance, snw_detail detail) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (!is_possible(world, detail))
        return SNW_ERROR_ARGUMENT;
    change_detail(found.flock, found.home, detail);
    return SNW_OK;
}

snw_status snw_get_detail(const snw_world *world, snw_instance instance, snw_detail *out) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    *out = found.member->detail;
    return SNW_OK;
}

snw_status snw_set_priority(snw_world *world, snw_instance instance, float priority) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return SNW_ERROR_STALE;
    if (!snw_is_usable(priority) || priority < 0)
        return SNW_ERROR_ARGUMENT;
    found.member->priority = priority > 0 ? priority : 0;
    return SNW_OK;
}

// Tiers that have been given out in this call are marked, so that the old ones can still be read for the others.
enum { GIVEN = 0x40 };

static bool is_given(const snw_member *member) {
    return (member->tier & 0xC0) == GIVEN;
}

// Floats that are not negative sort like their bits.
static uint32_t claim_on(const snw_member *member, int32_t tier) {
    float claim = member->tier <= tier ? member->priority * TENURE : member->priority;
    uint32_t bits;
    memcpy(&bits, &claim, sizeof bits);
    return bits;
}

// Finds the claim of the last instance to fit, a byte at a time, with no sort and no scratch. `room` is left holding
// how many with exactly that claim fit.
static uint32_t find_cutoff(const snw_world *world, int32_t tier, int32_t *room) {
    uint32_t cutoff = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        int32_t counts[256] = {0}, digit = 255;
        for (int32_t f = 0; f < world->flock_count; f++) {
            const snw_flock *flock = world->flocks[f];
            for (int32_t i = 0; i < world->ranges[f].instance_count; i++) {
                const snw_member *member = &flock->members[flock->drawn[i]];
                uint32_t claim = claim_on(member, tier);
                counts[claim >> shift & 255] += !is_given(member) && (uint64_t)(claim ^ cutoff) >> (shift + 8) == 0;
            }
        }
        for (; digit > 0 && counts[digit] < *room; digit--)
            *room -= counts[digit];
        cutoff |= (uint32_t)digit << shift;
    }
    return cutoff;
}

static void give_tier(snw_world *world, const snw_tier *tiers, int32_t tier, bool is_last) {
    int32_t room = is_last ? INT32_MAX : tiers[tier].count;
    uint32_t cutoff = is_last ? 0 : find_cutoff(world, tier, &room);
    for (int32_t f = 0; f < world->flock_count; f++) {
        snw_flock *flock = world->flocks[f];
        for (int32_t i = 0; i < world->ranges[f].instance_count; i++) {
            snw_member *member = &flock->members[flock->drawn[i]];
            uint32_t claim = claim_on(member, tier);
            if (!is_given(member) && (claim > cutoff || (claim == cutoff && room-- > 0))) {
                member->tier = (uint8_t)(tier | GIVEN);
                change_detail(flock, flock->drawn[i], tiers[tier].detail);
            }
            if (is_last)
                member->tier &= (uint8_t)~GIVEN;
        }
    }
}

snw_status snw_world_apply_budget(snw_world *world, const snw_tier *tiers, int32_t tier_count) {
    if (!tiers || tier_count < 1 || tier_count > MOST_TIERS)
        return SNW_ERROR_ARGUMENT;
    for (int32_t t = 0; t < tier_count; t++)
        if (tiers[t].count < 0 || !is_possible(world, tiers[t].detail))
            return SNW_ERROR_ARGUMENT;
    snw_world_layout(world);
    for (int32_t t = 0; t < tier_count; t++)
        if (tiers[t].count > 0 || t == tier_count - 1)
            give_tier(world, tiers, t, t == tier_count - 1);
    return SNW_OK;
}
