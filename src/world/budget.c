// Sharing tiers of detail out by priority. Each tier in turn goes to the strongest claims among the drawn instances
// that have no new tier yet.
#include "world/misuse.h"

#include "core/number.h"

#include <string.h>

enum { MOST_TIERS = 16 };

// An instance holds its tier against any that is less than this much more important.
#define HYSTERESIS 1.2f

snw_status snw_set_priority(snw_world *world, snw_instance instance, float priority) {
    snw_found found;
    if (!snw_find_for(world, __func__, instance, &found))
        return SNW_ERROR_STALE;
    if (!snw_is_usable(priority) || priority < 0)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT,
                          "`priority` is %g, but must be from 0 to SNW_MAX_MAGNITUDE", (double)priority);
    found.record->priority = fabsf(priority); // the bits of -0 would sort last of all
    return SNW_OK;
}

// Floats that are not negative sort like their bits.
static uint32_t claim_on(const snw_instance_record *record, int32_t tier) {
    float claim = record->tier <= tier ? record->priority * HYSTERESIS : record->priority;
    uint32_t bits;
    memcpy(&bits, &claim, sizeof bits);
    return bits;
}

// Those that fit in a tier: every claim above `claim`, and so many that equal it.
typedef struct tier_cutoff {
    uint32_t claim;
    int32_t ties;
} tier_cutoff;

// Counts the claims by their byte at `shift`, among those whose higher bytes are those of `prefix`.
static void count_claims(const snw_world *world, int32_t tier, uint32_t prefix, int shift, int32_t counts[256]) {
    for (int32_t p = 0; p < world->pool_count; p++) {
        const snw_instance_pool *pool = world->pools[p];
        for (int32_t i = 0; i < world->ranges[p].instance_count; i++) {
            const snw_instance_record *record = &pool->records[pool->drawn[i]];
            uint32_t claim = claim_on(record, tier);
            bool has_prefix = (uint64_t)(claim ^ prefix) >> (shift + 8) == 0;
            counts[claim >> shift & 255] += has_prefix && !record->has_new_tier;
        }
    }
}

// A radix selection: it finds the claim a byte at a time, with no sort and no scratch.
static tier_cutoff find_cutoff(const snw_world *world, int32_t tier, int32_t room) {
    tier_cutoff cutoff = {.claim = 0, .ties = room};
    for (int shift = 24; shift >= 0; shift -= 8) {
        int32_t counts[256] = {0};
        count_claims(world, tier, cutoff.claim, shift, counts);
        int32_t byte = 255;
        for (; byte > 0 && counts[byte] < cutoff.ties; byte--)
            cutoff.ties -= counts[byte];
        cutoff.claim |= (uint32_t)byte << shift;
    }
    return cutoff;
}

static bool makes_the_cut(uint32_t claim, tier_cutoff *cutoff) {
    if (claim != cutoff->claim)
        return claim > cutoff->claim;
    if (cutoff->ties == 0)
        return false;
    cutoff->ties--;
    return true;
}

// The last tier takes all that are left, and clears the marks.
static void give_tier(snw_world *world, int32_t tier, snw_tier terms, bool is_last) {
    tier_cutoff cutoff = {.claim = 0, .ties = INT32_MAX};
    if (!is_last)
        cutoff = find_cutoff(world, tier, terms.count);
    for (int32_t p = 0; p < world->pool_count; p++) {
        snw_instance_pool *pool = world->pools[p];
        for (int32_t i = 0; i < world->ranges[p].instance_count; i++) {
            snw_instance_record *record = &pool->records[pool->drawn[i]];
            if (!record->has_new_tier && makes_the_cut(claim_on(record, tier), &cutoff)) {
                record->tier = (uint8_t)tier;
                record->has_new_tier = true;
                snw_change_detail(pool, pool->drawn[i], terms.detail);
            }
            if (is_last)
                record->has_new_tier = false;
        }
    }
}

snw_status snw_world_apply_budget(snw_world *world, const snw_tier *tiers, int32_t tier_count) {
    if (!tiers || tier_count < 1 || tier_count > MOST_TIERS)
        return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "it takes 1 to %d tiers", MOST_TIERS);
    for (int32_t t = 0; t < tier_count; t++) {
        if (tiers[t].count < 0)
            return snw_refuse(world, __func__, SNW_ERROR_ARGUMENT, "the count of tier %d is negative", t);
        snw_status status = snw_check_detail(world, __func__, tiers[t].detail);
        if (status != SNW_OK)
            return status;
    }
    snw_world_layout(world);
    for (int32_t t = 0; t < tier_count; t++) {
        bool is_last = t == tier_count - 1;
        if (tiers[t].count > 0 || is_last)
            give_tier(world, t, tiers[t], is_last);
    }
    return SNW_OK;
}
