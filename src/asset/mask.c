// Making a mask from its entries. An entry gives its weight to a joint and all below it, until another entry takes
// over. With a feather, the weight gets there from the parent's in equal steps. For weight 1 and feather 3 at the
// spine:
//
//     hips  spine  chest  neck  head
//     0     1/3    2/3    1     1
#include "asset/mask.h"

#include "core/error.h"
#include "sinew/limits.h"

// What a joint has from the nearest entry at or above it.
typedef struct ramp {
    float target;
    int32_t joints_left; // to reach the target in, counting this one
    bool is_entry;
} ramp;

static bool place_entries(snw_mask *mask, const snw_mask_desc *desc, ramp *ramps, snw_error *error) {
    for (int32_t i = 0; i < desc->entry_count; i++) {
        const snw_mask_entry *entry = &desc->entries[i];
        const char *name = snw_name_or_empty(entry->name);
        int32_t joint = snw_skeleton_find_joint(desc->skeleton, name);
        int32_t channel = snw_skeleton_find_channel(desc->skeleton, name);
        if (!(entry->weight >= 0 && entry->weight <= 1))
            return snw_fail(error, SNW_ERROR_DATA, "the weight of \"%s\" must be from 0 to 1", name);
        if (entry->feather < 0)
            return snw_fail(error, SNW_ERROR_DATA, "the feather of \"%s\" must not be negative", name);
        if (joint != SNW_NONE)
            ramps[joint] = (ramp){.target = entry->weight, .joints_left = entry->feather, .is_entry = true};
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
        int32_t parent = snw_parent_of(skeleton, j);
        ramp *own = &ramps[j];
        if (!own->is_entry && parent != SNW_NONE) {
            own->target = ramps[parent].target;
            own->joints_left = SNW_MAX(ramps[parent].joints_left - 1, 0);
        }
        float weight = own->target;
        if (own->joints_left > 1) {
            float above = snw_mask_weight(mask, parent);
            weight = above + (own->target - above) / (float)own->joints_left;
        }
        mask->weights[skeleton->joint_ranks[j]] = weight;
    }
}

static bool fill_mask(snw_mask *mask, const snw_mask_desc *desc, snw_error *error) {
    ramp *ramps = snw_allocate(desc->allocator, (size_t)desc->skeleton->data.joint_count, sizeof(ramp));
    if (!ramps)
        return snw_fail_memory(error);
    bool is_valid = place_entries(mask, desc, ramps, error);
    if (is_valid)
        spread_weights(mask, ramps);
    snw_release(desc->allocator, ramps);
    return is_valid;
}

// One block holds the struct and its weights, which are all zero.
static snw_mask *allocate_mask(const snw_skeleton *skeleton, const snw_allocator *allocator) {
    size_t header_size = snw_round_up(sizeof(snw_mask), SNW_VECTOR_ALIGNMENT);
    size_t rank_count = (size_t)skeleton->group_count * SNW_LANES;
    size_t weight_count = rank_count + (size_t)skeleton->everything.channel_count;
    snw_mask *mask = snw_allocate(allocator, 1, header_size + weight_count * sizeof(float));
    if (!mask)
        return NULL;
    float *weights = (float *)mask + header_size / sizeof(float);
    *mask = (snw_mask){.allocator = snw_allocator_or_default(allocator),
                       .skeleton = snw_skeleton_retain(skeleton),
                       .weights = weights,
                       .channels = weights + rank_count};
    return mask;
}

snw_mask *snw_mask_create(const snw_mask_desc *desc, snw_error *error) {
    snw_mask_desc data;
    if (!SNW_READ_DESC(snw_mask_desc, &data, desc, error))
        return NULL;
    if (!snw_check_array(data.entries, data.entry_count, SNW_MAX_JOINTS + SNW_MAX_CHANNELS, "mask entries", error))
        return NULL;
    if (!data.skeleton) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "a mask needs a skeleton");
        return NULL;
    }
    snw_mask *mask = allocate_mask(data.skeleton, data.allocator);
    if (!mask) {
        snw_set_memory_error(error);
        return NULL;
    }
    if (!fill_mask(mask, &data, error)) {
        snw_mask_destroy(mask);
        return NULL;
    }
    return mask;
}

void snw_mask_destroy(snw_mask *mask) {
    if (!mask)
        return;
    snw_skeleton_destroy(mask->skeleton);
    snw_release(&mask->allocator, mask);
}

float snw_mask_weight(const snw_mask *mask, int32_t joint) {
    if (!snw_has_joint(mask->skeleton, joint))
        return 0;
    return mask->weights[mask->skeleton->joint_ranks[joint]];
}
