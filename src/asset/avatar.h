// The springs, expressions and look-at that hang on a skeleton: checking, storing and renumbering them.
#ifndef SNW_ASSET_AVATAR_H
#define SNW_ASSET_AVATAR_H

#include "core/stream.h"
#include "sinew/avatar.h"

// These two write, read or copy, and take the address of the pointer.
void snw_stream_spring_groups(snw_stream *stream, const snw_spring_group **groups, int32_t *count);
void snw_stream_avatar(snw_stream *stream, const snw_avatar_desc **avatar);

// The second also checks that each strand is a chain.
bool snw_check_spring_settings(const snw_spring_group *groups, int32_t count, int32_t joint_count, snw_error *error);
bool snw_check_spring_groups(const snw_skeleton *skeleton, const snw_spring_group *groups, int32_t count,
                             snw_error *error);

// Replaces the avatar that a new skeleton was given, if any, with a checked copy of its own.
bool snw_adopt_avatar(snw_skeleton *skeleton, snw_error *error);

// Copies in which each joint `j` is `joints[j]`. NULL if the arena fails.
const snw_spring_group *snw_renumber_spring_groups(snw_arena *arena, const snw_spring_group *groups, int32_t count,
                                                   const int32_t *joints);
const snw_avatar_desc *snw_renumber_avatar(snw_arena *arena, const snw_avatar_desc *avatar, const int32_t *joints);

// These set the flag of each joint that is used, but for some that are above another. The flags must start clear.
void snw_mark_spring_joints(const snw_skeleton *skeleton, const snw_spring_group *groups, int32_t count, bool *is_used);
void snw_mark_avatar_joints(const snw_skeleton *skeleton, bool *is_used);

#endif
