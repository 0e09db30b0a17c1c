#include "viewer/model/mask.h"

#include "viewer/model/sheet.h"
#include "viewer/model/text.h"

#include <stdlib.h>

static json_t *mask_in(const origins *written, int32_t file) {
    return (json_t *)edits_get(origins_address(written, file, NULL));
}

// A member of an entry that is an object, which merges with those of the files behind it. NULL if none has it.
static const json_t *entry_member(const origins *written, const char *joint, const char *key) {
    for (int32_t file = 0; file < written->count; file++) {
        const json_t *entry = json_object_get(mask_in(written, file), joint);
        if (entry && (!json_is_object(entry) || json_object_get(entry, key)))
            return json_object_get(entry, key);
    }
    return NULL;
}

static snw_mask_entry read_entry(const origins *written, const char *joint) {
    const json_t *weight = origins_value(written, joint);
    if (json_is_object(weight))
        weight = entry_member(written, joint, "weight");
    double feather = json_number_value(entry_member(written, joint, "feather"));
    return (snw_mask_entry){.name = joint,
                            .weight = json_is_number(weight) ? (float)json_number_value(weight) : 1,
                            .feather = (int32_t)fmin(fmax(feather, 0), SNW_MAX_JOINTS)};
}

snw_mask *mask_create(const origins *written, const snw_skeleton *skeleton) {
    snw_mask_entry *entries = NULL;
    int32_t count = 0;
    for (int32_t file = 0; file < written->count; file++) {
        json_t *object = mask_in(written, file);
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
            const char *joint = json_object_iter_key(at);
            snw_mask_entry *entry = origins_file_with(written, joint) == file ? LIST_PUSH(entries, count) : NULL;
            if (entry)
                *entry = read_entry(written, joint);
        }
    }
    snw_mask *mask =
        snw_mask_create(SNW_DESC(snw_mask_desc, .skeleton = skeleton, .entries = entries, .entry_count = count), NULL);
    free(entries);
    return mask;
}

bool mask_has_entry(const origins *written, const char *joint) {
    return origins_file_with(written, joint) != SNW_NONE;
}

// It takes over `value`, which is NULL to remove the entry.
static void set_entry(edits *e, const origins *written, int32_t file, const char *joint, json_t *value) {
    json_t *mask = json_deep_copy(mask_in(written, file));
    if (value)
        json_object_set_new(mask, joint, value);
    else
        json_object_del(mask, joint);
    if (mask)
        edits_set(e, origins_address(written, file, NULL), mask);
}

void mask_paint(edits *e, const origins *written, snw_mask_entry entry) {
    int32_t file = origins_file_with(written, entry.name);
    json_t *value = sheet_number(entry.weight);
    if (entry.feather > 0)
        value = json_pack("{sosf}", "weight", value, "feather", (double)entry.feather);
    set_entry(e, written, file == SNW_NONE ? 0 : file, entry.name, value);
}

void mask_erase(edits *e, const origins *written, const char *joint) {
    int32_t file = origins_file_with(written, joint);
    if (file == SNW_NONE)
        return;
    bool hides_another = false;
    for (int32_t behind = file + 1; behind < written->count; behind++)
        hides_another |= json_object_get(mask_in(written, behind), joint) != NULL;
    set_entry(e, written, file, joint, hides_another ? json_null() : NULL);
}

bool mask_add(edits *e, const char *graph_path, const char *name, snw_error *error) {
    edited_file *file = edits_open(e, graph_path, true, error);
    if (file)
        edits_set(e, (entry_address){.file = file, .keys = {"masks", name}}, json_object());
    return file != NULL;
}
