// A clip's footfalls as a caller gets them: as a list of contacts, or as markers.
#include "cook/footfalls.h"

#include "core/error.h"
#include "sinew/clip_edit.h"
#include "sinew/retarget.h"

static snw_status analyse_clip(const snw_clip *clip, snw_arena *arena, snw_footfalls *falls, snw_error *error) {
    *falls = (snw_footfalls){0};
    snw_humanoid body;
    if (!snw_find_roles(&body, clip->info.skeleton, NULL, arena))
        return snw_set_memory_error(error);
    if (!snw_has_legs(&body))
        return snw_set_error(error, SNW_ERROR_DATA,
                             "clip \"%s\": its rig has no two legs of a thigh, a shin and a foot each",
                             clip->info.name);
    if (!snw_measure_humanoid(&body, NULL, arena) || !snw_find_footfalls(clip, &body, arena, falls))
        return snw_set_memory_error(error);
    return SNW_OK;
}

// Writes those that fit, in order of their start, and returns how many there are.
static int32_t list_contacts(const snw_footfalls *falls, snw_contact *contacts, int32_t capacity) {
    int32_t count = 0;
    int32_t latest[2] = {0}; // by side
    for (int32_t k = 1; k < falls->count; k++) {
        for (int32_t side = 0; side < 2; side++) {
            const snw_foot_key *keys = falls->keys[side];
            if (!keys[k].is_planted)
                continue;
            bool lands = !keys[k - 1].is_planted;
            if (lands)
                latest[side] = count++;
            if (latest[side] >= capacity)
                continue;
            snw_contact *contact = &contacts[latest[side]];
            if (lands)
                *contact = (snw_contact){.foot = side, .start = falls->times[k - 1]};
            contact->end = falls->times[k];
        }
    }
    return count;
}

snw_status snw_clip_find_contacts(const snw_clip *clip, snw_contact *contacts, int32_t capacity, snw_gait *gait,
                                  snw_error *error) {
    if (!clip || !gait || (capacity > 0 && !contacts))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "finding contacts needs a clip, and room for the results");
    snw_arena arena = snw_arena_make(&clip->allocator);
    snw_footfalls falls;
    snw_status status = analyse_clip(clip, &arena, &falls, error);
    if (status == SNW_OK)
        *gait = (snw_gait){.contact_count = list_contacts(&falls, contacts, capacity),
                           .ground_velocity = falls.ground_velocity};
    snw_arena_free(&arena);
    return status;
}

// A foot that is down from the start fell there only if the clip loops and ends with it up.
static bool is_footfall(const snw_footfalls *falls, const snw_contact *contact) {
    if (!falls->loops)
        return contact->start > SNW_LONGEST_FLICKER;
    return contact->start > 0 || !falls->keys[contact->foot][falls->count - 1].is_planted;
}

static snw_clip *with_footfalls(const snw_clip *clip, const snw_footfalls *falls, snw_arena *arena, snw_error *error) {
    int32_t count = list_contacts(falls, NULL, 0);
    snw_contact *contacts = SNW_NEW(arena, snw_contact, count);
    snw_marker *markers = SNW_NEW(arena, snw_marker, count);
    if (arena->failed) {
        snw_set_memory_error(error);
        return NULL;
    }
    list_contacts(falls, contacts, count);
    int32_t marker_count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!is_footfall(falls, &contacts[i]))
            continue;
        const char *name = contacts[i].foot == SNW_LEFT ? "left" : "right";
        markers[marker_count++] = (snw_marker){.name = name, .time = contacts[i].start};
    }
    return snw_clip_edit(clip, SNW_DESC(snw_clip_edit_desc, .markers = markers, .marker_count = marker_count), error);
}

snw_clip *snw_clip_mark_footfalls(const snw_clip *clip, snw_error *error) {
    if (!clip) {
        snw_set_error(error, SNW_ERROR_ARGUMENT, "marking footfalls needs a clip");
        return NULL;
    }
    snw_arena arena = snw_arena_make(&clip->allocator);
    snw_footfalls falls;
    snw_clip *result = NULL;
    if (analyse_clip(clip, &arena, &falls, error) == SNW_OK)
        result = with_footfalls(clip, &falls, &arena, error);
    snw_arena_free(&arena);
    return result;
}
