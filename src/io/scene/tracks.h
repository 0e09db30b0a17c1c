// The layout of a track's values, for the readers that fill them and the writers that empty them.
#ifndef SNW_IO_TRACKS_H
#define SNW_IO_TRACKS_H

#include "asset/track.h"
#include "core/assert.h"

// The kinds of track that move a joint come first in snw_track_kind: translation, rotation and scale.
enum { SNW_JOINT_TRACK_KINDS = SNW_TRACK_SCALE + 1 };

static inline size_t snw_value_size(snw_track_kind kind) {
    return snw_kind_width(kind) * sizeof(float);
}

// A cubic key has a tangent on each side of its value.
static inline size_t snw_values_per_key(snw_interpolation interpolation) {
    return interpolation == SNW_CUBIC ? 3 : 1;
}

// The byte at which a value of this kind lies in an snw_transform.
static inline size_t snw_offset_in_transform(snw_track_kind kind) {
    static const size_t offsets[] = {[SNW_TRACK_TRANSLATION] = offsetof(snw_transform, translation),
                                     [SNW_TRACK_ROTATION] = offsetof(snw_transform, rotation),
                                     [SNW_TRACK_SCALE] = offsetof(snw_transform, scale)};
    SNW_ASSERT((uint32_t)kind <= SNW_TRACK_SCALE);
    return offsets[kind];
}

// Whether a set of kinds, with one bit for each as in snw_keyframe_joint.given, has this one.
static inline bool snw_has_kind(uint32_t kinds, snw_track_kind kind) {
    return (kinds & (1u << kind)) != 0;
}

#endif
