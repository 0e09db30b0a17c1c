// Reading motion back out of a clip.
#include "asset/clip.h"

#include "asset/track.h"
#include "core/assert.h"

#include <string.h>

// As SNW_PART_ flags: what a joint set needs, beside rotations, to hold a track or a group of a segment.
static unsigned parts_of_track(const snw_track *track) {
    if (track->kind == SNW_TRACK_TRANSLATION)
        return SNW_PART_TRANSLATION;
    if (track->kind == SNW_TRACK_SCALE)
        return SNW_PART_SCALE;
    return 0;
}

static unsigned parts_of_group(const snw_segment *segment, int32_t group) {
    unsigned kinds = snw_segment_kinds(segment)[group];
    unsigned parts = 0;
    if (snw_kind_of_block(kinds, SNW_BLOCK_TRANSLATIONS) != SNW_BLOCK_REST)
        parts |= SNW_PART_TRANSLATION;
    if (snw_kind_of_block(kinds, SNW_BLOCK_SCALES) != SNW_BLOCK_REST)
        parts |= SNW_PART_SCALE;
    return parts;
}

void snw_clip_add_parts(const snw_clip *clip, uint8_t *parts) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    for (int32_t s = 0; s < snw_segment_count(&clip->grid); s++)
        for (int32_t g = 0; g < skeleton->group_count; g++)
            parts[g] |= (uint8_t)parts_of_group(snw_clip_segment(clip, s), g);
    for (int32_t i = 0; i < clip->keyed_count; i++) {
        const snw_track *track = &clip->keyed[i];
        if (track->kind != SNW_TRACK_CHANNEL)
            parts[snw_group_of(skeleton, track->target)] |= (uint8_t)parts_of_track(track);
    }
}

static bool has_parts(const snw_joint_set *joint_set, int32_t group, unsigned parts) {
    return (joint_set->parts[group] & parts) == parts;
}

static bool covers_segment(const snw_joint_set *joint_set, const snw_segment *segment) {
    for (int32_t g = 0; g < joint_set->group_count; g++)
        if (!has_parts(joint_set, g, parts_of_group(segment, g)))
            return false;
    return true;
}

static void apply_joint_track(const snw_track *track, float seconds, const snw_joint_set *joint_set, snw_pose *out) {
    int32_t rank = out->skeleton->joint_ranks[track->target];
    if (rank / SNW_LANES >= joint_set->group_count)
        return;
    // A part that the set lacks is read from the rest pose, so this track would be lost.
    SNW_ASSERT(has_parts(joint_set, rank / SNW_LANES, parts_of_track(track)));
    snw_group *group = &out->groups[rank / SNW_LANES];
    float(*components)[SNW_LANES] = group->rotation;
    if (track->kind == SNW_TRACK_TRANSLATION)
        components = group->translation;
    else if (track->kind == SNW_TRACK_SCALE)
        components = group->scale;
    float value[4];
    snw_track_sample(track, seconds, value);
    for (size_t c = 0; c < snw_track_width(track); c++)
        components[c][rank % SNW_LANES] = value[c];
}

void snw_apply_keyed(const snw_track *tracks, int32_t count, float seconds, const snw_joint_set *joint_set,
                     snw_pose *out) {
    for (int32_t i = 0; i < count; i++) {
        const snw_track *track = &tracks[i];
        if (track->kind != SNW_TRACK_CHANNEL)
            apply_joint_track(track, seconds, joint_set, out);
        else if (track->target < joint_set->channel_count)
            snw_track_sample(track, seconds, &out->channels[track->target]);
    }
}

void snw_clip_decode(const snw_clip *clip, const snw_expanded_segment *expanded, double seconds,
                     const snw_kernels *kernels, const snw_joint_set *joint_set, snw_pose *out) {
    const snw_skeleton *skeleton = clip->info.skeleton;
    float u;
    uint32_t frame = (uint32_t)snw_find_frame(&clip->grid, seconds, &u);
    SNW_ASSERT(frame < (uint32_t)clip->grid.frame_count - 1);
    SNW_ASSERT(joint_set->group_count <= skeleton->group_count);
    int32_t segment = (int32_t)(frame / SNW_SEGMENT_FRAMES);
    int32_t within = (int32_t)(frame % SNW_SEGMENT_FRAMES);
    // The sampler steps over a block only by reading it. If the set lacked one, all that follows would be garbage.
    SNW_ASSERT(covers_segment(joint_set, snw_clip_segment(clip, segment)));
    if (expanded)
        kernels->sample_expanded(&expanded[segment], within, u, joint_set, out->groups);
    else
        kernels->sample(snw_clip_segment(clip, segment), skeleton->group_count, within, u, joint_set, out->groups);
    if (joint_set->channel_count > 0) {
        memcpy(out->channels, skeleton->rest.channels, (size_t)joint_set->channel_count * sizeof(float));
        for (int32_t i = 0; i < clip->bank_count; i++)
            snw_bank_decode(&clip->banks[i], (float)seconds, kernels, joint_set->channel_count, out->channels);
    }
    if (clip->keyed_count > 0)
        snw_apply_keyed(clip->keyed, clip->keyed_count, (float)seconds, joint_set, out);
}

// The last key at or before a time that is strictly between the first key's and the last's.
static int32_t find_root_key(const snw_root_key *keys, int32_t last, float seconds) {
    // Keys are nearly always evenly spaced. The first probe is then right, and the second, beside it, proves that.
    enum { GUESSES = 2 };
    int32_t guess = (int32_t)((seconds - keys[0].time) / (keys[last].time - keys[0].time) * (float)last);
    int32_t low = 0;
    int32_t high = last;
    for (int tries = 0; high - low > 1; tries++) {
        int32_t probe = low + (high - low) / 2;
        if (tries < GUESSES)
            probe = SNW_MAX(low + 1, SNW_MIN(guess, high - 1));
        if (keys[probe].time <= seconds)
            low = probe;
        else
            high = probe;
    }
    return low;
}

snw_motion snw_clip_root_motion(const snw_clip *clip, float seconds) {
    const snw_root_key *keys = clip->info.root_keys;
    int32_t last = clip->info.root_key_count - 1;
    if (last < 0)
        return (snw_motion){.yaw = 0};
    if (seconds >= keys[last].time)
        return keys[last].motion;
    if (!(seconds > keys[0].time))
        return keys[0].motion;
    const snw_root_key *from = &keys[find_root_key(keys, last, seconds)];
    const snw_root_key *to = from + 1;
    float u = (seconds - from->time) / (to->time - from->time);
    return (snw_motion){.translation = snw_vec3_lerp(from->motion.translation, to->motion.translation, u),
                        .yaw = from->motion.yaw + (to->motion.yaw - from->motion.yaw) * u};
}
