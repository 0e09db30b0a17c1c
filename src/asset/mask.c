#include "asset/mask.h"

#include "core/error.h"
#include "sinew/limits.h"

// What a joint inherits from the nearest entry above it.
typedef struct ramp {
    float target;
    int32_t joints_left;
    bool is_entry;
} ramp;

static bool place_entries(snw_mask *mask, const snw_mask_desc *desc, ramp *ramps, snw_error *error) {
    for (int32_t i = 0; i < desc->entry_count; i++) {
        const snw_mask_entry *entry = &desc->entries[i];
        const char *name = entry->name ? entry->name : "";
        int32_t joint = snw_skeleton_find_joint(desc->skeleton, name);
        int32_t channel = snw_skeleton_find_channel(desc->skeleton, name);
        if (!(entry->weight >= 0 && entry->weight <= 1))
            return snw_fail(error, SNW_ERROR_DATA, "the weight of \"%s\" must be from 0 to 1", name);
        if (entry->feather < 0)
            return snw_fail(error, SNW_ERROR_DATA, "the feather of \"%s\" must not be negative", name);
        if (joint != SNW_NONE)
            ramps[joint] = (ramp){entry->weight, entry->feather, true};
        else if (channel != SNW_NONE)
            mask->channels[channel] = entry->weight;
        else
            return snw_fail(error, SNW_ERROR_DATA, "no joint \"%s\"%s", name,
                            snw_suggest_joint(desc->skeleton, &(snw_suggestion){.wanted = name}));
    }
    return true;
}

static void spread_weights(snw_mask *mask, ramp *ramps) {
    const snw_skeleton *skeleton = mask->skeleton;
    for (int32_t j = 0; j < skeleton->data.joint_count; j++) {
        int32_t parent = skeleton->data.joints[j].parent;
        float above = snw_mask_weight(mask, parent);
        if (!ramps[j].is_entry && parent != SNW_NONE)
            ramps[j] = (ramp){ramps[parent].target, SNW_MAX(ramps[parent].joints_left - 1, 0), false};
        mask->weights[skeleton->joint_ranks[j]] = ramps[j].joints_left > 1
                                                      ? above + (ramps[j].target - above) / (float)ramps[j].joints_left
                                                      : ramps[j].target;
    }
}

snw_mask *snw_mask_create(const snw_mask_desc *desc, snw_error *error) {
    snw_mask_desc data;
    if (!SNW_READ_DESC(snw_mask_desc, &data, desc, error) ||
        !snw_check_array(data.entries, data.entry_count, SNW_MAX_JOINTS + SNW_MAX_CHANNELS, "mask entries", error))
        return NULL;
    if (!data.skeleton)
        return (void)snw_fail(error, SNW_ERROR_ARGUMENT, "a mask needs a skeleton"), NULL;
    size_t ranks = (size_t)data.skeleton->group_count * SNW_LANES, header = snw_round_up(sizeof(snw_mask), 32);
    size_t floats = ranks + (size_t)data.skeleton->everything.channel_count;
    snw_mask *mask = snw_allocate(data.allocator, 1, header + floats * sizeof(float));
    if (!mask)
        return (void)snw_fail_memory(error), NULL;
    float *weights = (float *)mask + header / sizeof(float);
    *mask = (snw_mask){snw_allocator_or_default(data.allocator), snw_skeleton_retain(data.skeleton), weights,
                       weights + ranks};
    ramp *ramps = snw_allocate(data.allocator, ranks, sizeof(ramp));
    bool done = ramps ? place_entries(mask, &data, ramps, error) : snw_fail_memory(error);
    if (done)
        spread_weights(mask, ramps);
    snw_release(data.allocator, ramps);
    if (done)
        return mask;
    snw_mask_destroy(mask);
    return NULL;
}

void snw_mask_destroy(snw_mask *mask) {
    if (!mask)
        return;
    snw_skeleton_destroy(mask->skeleton);
    snw_release(&mask->allocator, mask);
}

float snw_mask_weight(const snw_mask *mask, int32_t joint) {
    return joint >= 0 && joint < mask->skeleton->data.joint_count ? mask->weights[mask->skeleton->joint_ranks[joint]]
                                                                  : 0;
}
