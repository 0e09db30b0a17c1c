#include "graph/match/index.h"

#include "core/geometry.h"
#include "kernels/group.h"

#include <string.h>

// Room for every frame, and for each tag's last block to be filled up.
enum { MOST_MATCH_POINTS = SNW_MAX_MATCHED_FRAMES + SNW_LANES * (SNW_MAX_MATCH_TAGS + 1) };

snw_match_feature snw_group_of_feature(const snw_match_index *index, int32_t feature) {
    if (feature < SNW_FIRST_FACING_FEATURE)
        return SNW_MATCH_PATH;
    if (feature < SNW_FIRST_JOINT_FEATURE)
        return SNW_MATCH_FACINGS;
    return feature < snw_first_velocity_feature(index) ? SNW_MATCH_POSITIONS : SNW_MATCH_VELOCITIES;
}

static bool has_sound_counts(const snw_match_index *index) {
    if (index->joint_count < 1 || index->joint_count > SNW_MAX_MATCHED_JOINTS)
        return false;
    if (index->tag_count < 1 || index->tag_count > SNW_MAX_MATCH_TAGS)
        return false;
    return index->point_count > 0 && index->point_count <= MOST_MATCH_POINTS && index->point_count % SNW_LANES == 0;
}

static bool has_sound_tags(const snw_match_index *index) {
    for (int32_t tag = 0; tag < index->tag_count; tag++) {
        int32_t end = index->tag_ends[tag];
        if (end <= snw_first_point_of_tag(index, tag) || end > index->point_count || end % SNW_LANES != 0)
            return false;
    }
    return true;
}

static void stream_floats(snw_stream *stream, const float **floats, int32_t count) {
    snw_stream_array(stream, (void *)floats, count, sizeof(float));
    snw_stream_require(stream, *floats && snw_are_usable(*floats, (size_t)count));
}

static void stream_index(snw_stream *stream, snw_match_index *index) {
    SNW_STREAM(stream, index->joint_count);
    SNW_STREAM(stream, index->tag_count);
    SNW_STREAM(stream, index->point_count);
    SNW_STREAM(stream, index->leg_length);
    SNW_STREAM(stream, index->front);
    SNW_STREAM(stream, index->scales);
    snw_stream_require(stream, has_sound_counts(index) && SNW_ALL_USABLE(index->scales));
    snw_stream_require(stream, snw_is_usable(index->leg_length) && index->leg_length >= 1 / SNW_MAX_MAGNITUDE);
    snw_stream_require(stream, snw_largest_component(index->front) == 1 && snw_length_squared(index->front) == 1);
    if (stream->failed)
        return;
    int32_t count = snw_feature_count(index);
    stream_floats(stream, &index->means, count);
    stream_floats(stream, &index->axes, count * count);
    stream_floats(stream, &index->lows, count);
    stream_floats(stream, &index->steps, count);
    snw_stream_array(stream, (void *)&index->tag_ends, index->tag_count, sizeof(int32_t));
    snw_stream_array(stream, (void *)&index->frames, index->point_count, sizeof(int32_t));
    snw_stream_array(stream, (void *)&index->blocks, index->point_count, (size_t)count);
    snw_stream_require(stream, index->frames && index->blocks && index->tag_ends && has_sound_tags(index));
}

void snw_stream_match_index(snw_stream *stream, snw_match_index **index) {
    int32_t count = *index ? 1 : 0;
    snw_match_index *own = snw_stream_list(stream, (void *)index, &count, sizeof *own);
    snw_stream_require(stream, count <= 1);
    if (count == 1)
        stream_index(stream, own);
    else
        *index = NULL;
}

void snw_features_to_query(const snw_match_index *index, const float *features, float *query) {
    int32_t count = snw_feature_count(index);
    float centred[SNW_MOST_FEATURES];
    for (int32_t f = 0; f < count; f++)
        centred[f] = features[f] - index->means[f];
    // The count is even, and two sums do not wait for one another.
    for (int32_t axis = 0; axis < count; axis++) {
        const float *direction = index->axes + (size_t)axis * (size_t)count;
        float sums[2] = {0, 0};
        for (int32_t f = 0; f < count; f += 2) {
            sums[0] += direction[f] * centred[f];
            sums[1] += direction[f + 1] * centred[f + 1];
        }
        query[axis] = sums[0] + sums[1] - index->lows[axis];
    }
}

void snw_read_features(const snw_match_index *index, int32_t point, float *features) {
    int32_t count = snw_feature_count(index);
    const uint8_t *codes = index->blocks + snw_point_offset(index, point);
    float sums[SNW_MOST_FEATURES];
    memcpy(sums, index->means, (size_t)count * sizeof *sums);
    for (int32_t axis = 0; axis < count; axis++) {
        const float *direction = index->axes + (size_t)axis * (size_t)count;
        float place = index->lows[axis] + index->steps[axis] * (float)codes[(size_t)axis * SNW_LANES];
        for (int32_t f = 0; f < count; f++)
            sums[f] += direction[f] * place;
    }
    memcpy(features, sums, (size_t)count * sizeof *sums);
}

float snw_mean_feature(const snw_match_index *index, int32_t tag, int32_t feature) {
    int32_t first = snw_first_point_of_tag(index, tag);
    int32_t count = snw_feature_count(index);
    float mean = index->means[feature];
    for (int32_t axis = 0; axis < count; axis++) {
        int64_t sum = 0;
        for (int32_t point = first; point < index->tag_ends[tag]; point++)
            sum += index->blocks[snw_point_offset(index, point) + (size_t)axis * SNW_LANES];
        float code = (float)sum / (float)(index->tag_ends[tag] - first);
        mean += index->axes[axis * count + feature] * (index->lows[axis] + index->steps[axis] * code);
    }
    return mean;
}

// Makes a box hold `count` others, or so many points, which are boxes of no size.
static void enclose(snw_box_group *groups, int32_t box, const uint8_t *lows, const uint8_t *highs, int32_t count) {
    for (int32_t axis = 0; axis < SNW_BOXED_AXES; axis++) {
        uint8_t low = UINT8_MAX;
        uint8_t high = 0;
        for (int32_t i = axis * SNW_LANES; i < axis * SNW_LANES + count; i++) {
            low = SNW_MIN(low, lows[i]);
            high = SNW_MAX(high, highs[i]);
        }
        groups[box / SNW_LANES].low[axis][box % SNW_LANES] = low;
        groups[box / SNW_LANES].high[axis][box % SNW_LANES] = high;
    }
}

static void fill_box(const snw_search_tree *tree, int32_t level, snw_box_group *groups, int32_t box) {
    if (level == 0) {
        const uint8_t *block = tree->blocks + (size_t)box * (size_t)tree->axis_count * SNW_LANES;
        enclose(groups, box, block, block, SNW_LANES);
        return;
    }
    const snw_box_group *below = &tree->groups[level - 1][box];
    int32_t count = SNW_MIN(tree->box_counts[level - 1] - box * SNW_LANES, SNW_LANES);
    enclose(groups, box, (const uint8_t *)below->low, (const uint8_t *)below->high, count);
}

snw_search_tree snw_make_search_tree(const snw_match_index *index, int32_t tag, snw_arena *arena) {
    int32_t first = snw_first_point_of_tag(index, tag);
    snw_search_tree tree = {.blocks = index->blocks + snw_point_offset(index, first),
                            .steps = index->steps,
                            .axis_count = snw_feature_count(index)};
    int32_t box_count = (index->tag_ends[tag] - first) / SNW_LANES;
    do {
        int32_t level = tree.level_count++;
        int32_t group_count = (box_count + SNW_LANES - 1) / SNW_LANES;
        snw_box_group *groups = SNW_NEW(arena, snw_box_group, group_count);
        if (!groups)
            break;
        for (int32_t box = 0; box < box_count; box++)
            fill_box(&tree, level, groups, box);
        tree.groups[level] = groups;
        tree.box_counts[level] = box_count;
        box_count = group_count;
    } while (box_count > 1);
    return tree;
}
