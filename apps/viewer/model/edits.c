// The values in entries and in the history are shared, and never change. Each file's own `value` is a copy.
#include "viewer/model/edits.h"

#include "common/paths.h"
#include "viewer/fail.h"
#include "viewer/model/json_text.h"
#include "viewer/model/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct edited_entry {
    entry_address address; // it owns the keys
    json_t *saved;         // what the file had when the two last agreed
    json_t *value;
} edited_entry;

typedef struct entry_change {
    int32_t entry;
    json_t *before, *after;
    bool begins_step;
} entry_change;

static bool are_equal(const json_t *a, const json_t *b) {
    return a == b || json_equal(a, b);
}

static void assign(json_t **to, const json_t *value) {
    json_t *old = *to;
    *to = json_incref((json_t *)value);
    json_decref(old);
}

static json_t *follow_keys(json_t *root, const entry_address *address) {
    for (int i = 0; i < ENTRY_KEYS && address->keys[i]; i++)
        root = json_object_get(root, address->keys[i]);
    return root;
}

const json_t *edits_get(entry_address address) {
    return follow_keys(address.file->value, &address);
}

static bool is_unsaved(const edited_entry *entry) {
    return !are_equal(entry->saved, entry->value);
}

// A section is added if the file lacks it, but a clip that has gone does not come back as this one key.
static void lay_over_file(const edited_entry *entry) {
    const char *const *keys = entry->address.keys;
    edited_file *file = entry->address.file;
    if (!keys[0]) {
        assign(&file->value, entry->value);
        return;
    }
    bool is_in_section = keys[1] && !keys[2];
    if (entry->value && is_in_section && !json_object_get(file->value, keys[0]))
        json_object_set_new(file->value, keys[0], json_object());
    json_t *parent = file->value;
    int last = 0;
    for (; last + 1 < ENTRY_KEYS && keys[last + 1]; last++)
        parent = json_object_get(parent, keys[last]);
    if (entry->value)
        json_object_set_new(parent, keys[last], json_deep_copy(entry->value));
    else
        json_object_del(parent, keys[last]);
}

// While a file is not valid JSON, as in the middle of an outside edit, its last good value stands.
static void rebuild_value(const edits *e, edited_file *file) {
    if (file->disk || !file->is_json) {
        json_decref(file->value);
        file->value = json_deep_copy(file->disk);
    }
    for (const edited_entry *entry = e->entries; entry != e->entries + e->entry_count; entry++)
        if (entry->address.file == file && (is_unsaved(entry) || !file->disk))
            lay_over_file(entry);
    free(file->text);
    file->text = NULL;
}

// Returns whether its text has changed.
static bool read_disk(edited_file *file) {
    char *text = text_read_file(file->path);
    bool has_changed = strcmp(text ? text : "", file->disk_text ? file->disk_text : "") != 0;
    free(file->disk_text);
    json_decref(file->disk);
    file->disk_text = text;
    file->disk = NULL;
    if (file->disk_text)
        file->disk = file->is_json ? json_text_parse(file->disk_text) : json_string(file->disk_text);
    return has_changed;
}

static bool check_readable(const edited_file *file, snw_error *error) {
    if (file->disk || (!file->is_json && !cli_exists(file->path)))
        return true;
    return viewer_fail(error, file->path,
                       file->is_json ? "the viewer can change it only while it is valid JSON in UTF-8"
                                     : "the viewer can change it only if it is text in UTF-8");
}

static void free_file(edited_file *file) {
    free(file->path);
    free(file->disk_text);
    free(file->text);
    json_decref(file->disk);
    json_decref(file->value);
    free(file);
}

edited_file *edits_find(const edits *e, const char *path) {
    for (int32_t i = 0; i < e->file_count; i++)
        if (strcmp(e->files[i]->path, path) == 0 || cli_is_same_file(e->files[i]->path, path))
            return e->files[i];
    return NULL;
}

edited_file *edits_open(edits *e, const char *path, bool is_json, snw_error *error) {
    edited_file *file = edits_find(e, path);
    if (file)
        return file;
    viewer_fail(error, path, "out of memory");
    file = calloc(1, sizeof *file);
    if (!file)
        return NULL;
    *file = (edited_file){.path = strdup(path), .is_json = is_json};
    if (file->path)
        read_disk(file);
    edited_file **last = NULL;
    if (file->path && check_readable(file, error))
        last = (edited_file **)LIST_PUSH(e->files, e->file_count);
    if (!last) {
        free_file(file);
        return NULL;
    }
    error->status = SNW_OK;
    *last = file;
    rebuild_value(e, file);
    return file;
}

static bool is_same_address(const entry_address *a, const entry_address *b) {
    for (int i = 0; i < ENTRY_KEYS; i++)
        if (!a->keys[i] != !b->keys[i] || (a->keys[i] && strcmp(a->keys[i], b->keys[i]) != 0))
            return false;
    return a->file == b->file;
}

static void free_entry(edited_entry *entry) {
    for (int i = 0; i < ENTRY_KEYS; i++)
        free((void *)entry->address.keys[i]);
    json_decref(entry->saved);
    json_decref(entry->value);
}

// SNW_NONE if memory runs out.
static int32_t find_or_add_entry(edits *e, const entry_address *address) {
    for (int32_t i = 0; i < e->entry_count; i++)
        if (is_same_address(&e->entries[i].address, address))
            return i;
    edited_entry entry = {.address.file = address->file, .saved = json_deep_copy(edits_get(*address))};
    entry.value = json_incref(entry.saved);
    bool is_whole = are_equal(entry.saved, edits_get(*address));
    for (int i = 0; i < ENTRY_KEYS && address->keys[i]; i++) {
        entry.address.keys[i] = strdup(address->keys[i]);
        is_whole &= entry.address.keys[i] != NULL;
    }
    edited_entry *last = is_whole ? LIST_PUSH(e->entries, e->entry_count) : NULL;
    if (!last) {
        free_entry(&entry);
        return SNW_NONE;
    }
    *last = entry;
    return e->entry_count - 1;
}

static void remove_change(edits *e, int32_t index) {
    entry_change *change = &e->history[index];
    if (change->begins_step && index + 1 < e->count)
        change[1].begins_step = true;
    json_decref(change->before);
    json_decref(change->after);
    e->count--;
    memmove(change, change + 1, (size_t)(e->count - index) * sizeof *change);
    if (e->position > index)
        e->position--;
}

static void give_value(edits *e, int32_t entry, const json_t *value) {
    assign(&e->entries[entry].value, value);
    rebuild_value(e, e->entries[entry].address.file);
    e->revision++;
}

// A drag sets one entry many times, and is one change. NULL if memory runs out.
static entry_change *begin_change(edits *e, int32_t entry) {
    while (e->count > e->position)
        remove_change(e, e->count - 1);
    if (e->is_in_step && e->count > 0 && e->history[e->count - 1].entry == entry)
        return &e->history[e->count - 1];
    entry_change *change = LIST_PUSH(e->history, e->count);
    if (!change)
        return NULL;
    *change = (entry_change){.entry = entry, .begins_step = !e->is_in_step || e->count == 1};
    change->before = json_incref(e->entries[entry].value);
    e->position = e->count;
    e->is_in_step = true;
    return change;
}

void edits_set(edits *e, entry_address address, json_t *value) {
    int32_t entry = are_equal(edits_get(address), value) ? SNW_NONE : find_or_add_entry(e, &address);
    entry_change *change = entry != SNW_NONE ? begin_change(e, entry) : NULL;
    if (change) {
        assign(&change->after, value);
        give_value(e, entry, value);
    }
    json_decref(value);
}

void edits_end_step(edits *e) {
    const entry_change *last = e->is_in_step && e->count > 0 ? &e->history[e->count - 1] : NULL;
    if (last && are_equal(last->before, last->after)) // a drag that came back
        remove_change(e, e->count - 1);
    e->is_in_step = false;
}

void edits_undo(edits *e) {
    edits_end_step(e);
    while (e->position > 0) {
        const entry_change *change = &e->history[--e->position];
        give_value(e, change->entry, change->before);
        if (change->begins_step)
            return;
    }
}

void edits_redo(edits *e) {
    edits_end_step(e);
    for (int32_t first = e->position; e->position < e->count; e->position++) {
        const entry_change *change = &e->history[e->position];
        if (change->begins_step && e->position > first)
            return;
        give_value(e, change->entry, change->after);
    }
}

static bool has_unsaved_entry(const edits *e, const edited_file *file) {
    for (const edited_entry *entry = e->entries; entry != e->entries + e->entry_count; entry++)
        if (entry->address.file == file && is_unsaved(entry))
            return true;
    return false;
}

const edited_file *edits_unsaved(const edits *e) {
    for (int32_t i = 0; i < e->file_count; i++)
        if (has_unsaved_entry(e, e->files[i]))
            return e->files[i];
    return NULL;
}

static const json_t *value_on_disk(const edited_entry *entry) {
    return follow_keys(entry->address.file->disk, &entry->address);
}

static void follow_disk(edits *e, int32_t index) {
    edited_entry *entry = &e->entries[index];
    const json_t *stored = value_on_disk(entry);
    if (!are_equal(stored, entry->value)) {
        if (is_unsaved(entry))
            return;
        for (int32_t i = e->count - 1; i >= 0; i--)
            if (e->history[i].entry == index)
                remove_change(e, i);
    }
    assign(&entry->saved, stored);
    assign(&entry->value, stored);
}

bool edits_refresh(edits *e) {
    bool has_changed = false;
    for (int32_t f = 0; f < e->file_count; f++) {
        edited_file *file = e->files[f];
        has_changed |= read_disk(file);
        for (int32_t i = 0; i < e->entry_count; i++)
            if (e->entries[i].address.file == file && (file->disk || !file->is_json))
                follow_disk(e, i);
        rebuild_value(e, file);
    }
    return has_changed;
}

static void add_address(text_buffer *text, const entry_address *address) {
    text_add(text, address->file->path);
    for (int i = 0; i < ENTRY_KEYS && address->keys[i]; i++) {
        text_add(text, i == 0 ? ": " : ".");
        text_add(text, address->keys[i]);
    }
}

static bool is_stranded(const edited_entry *entry) {
    const entry_address *address = &entry->address;
    const entry_address part = {.keys = {address->keys[0], address->keys[1]}};
    return address->keys[2] && !json_is_object(follow_keys(address->file->disk, &part));
}

static bool is_in_conflict(const edited_entry *entry) {
    return !is_stranded(entry) && !are_equal(value_on_disk(entry), entry->saved);
}

// Names the unsaved entries that pass a test, and returns how many do.
static int32_t name_entries(const edits *e, bool (*test)(const edited_entry *), char *out, size_t size) {
    text_buffer places = {0};
    int32_t count = 0;
    for (const edited_entry *entry = e->entries; entry != e->entries + e->entry_count; entry++) {
        if (!is_unsaved(entry) || !entry->address.file->disk || !test(entry))
            continue;
        text_add(&places, count++ > 0 ? " and " : "");
        add_address(&places, &entry->address);
    }
    char *names = text_take(&places);
    snprintf(out, size, "%s", names ? names : "An entry");
    free(names);
    return count;
}

bool edits_conflict(const edits *e, char *message, size_t size) {
    int32_t count = name_entries(e, is_in_conflict, message, size);
    size_t length = strlen(message);
    snprintf(message + length, size - length, " %s been changed outside the viewer.", count > 1 ? "have" : "has");
    return count > 0;
}

bool edits_stranded(const edits *e, char *message, size_t size) {
    return name_entries(e, is_stranded, message, size) > 0;
}

static const char *text_of(edited_file *file) {
    if (!file->is_json)
        return file->value ? json_string_value(file->value) : "";
    if (!file->text && file->disk && file->value)
        file->text = json_text_patch(file->disk_text, file->disk, file->value);
    return file->text;
}

const char *edits_text(edits *e, const char *path) {
    edited_file *file = edits_unsaved(e) ? edits_find(e, path) : NULL;
    return file && has_unsaved_entry(e, file) ? text_of(file) : NULL;
}

static bool save_file(edits *e, edited_file *file, snw_error *error) {
    if (!check_readable(file, error))
        return false;
    const char *text = text_of(file);
    if (!text)
        return viewer_fail(error, file->path, "out of memory");
    if (snw_file_write(file->path, text, strlen(text), error) != SNW_OK)
        return false;
    for (edited_entry *entry = e->entries; entry != e->entries + e->entry_count; entry++)
        if (entry->address.file == file)
            assign(&entry->saved, entry->value);
    return true;
}

bool edits_save(edits *e, snw_error *error) {
    edits_end_step(e);
    edits_refresh(e);
    bool is_saved = true;
    for (int32_t i = 0; i < e->file_count && is_saved; i++)
        if (has_unsaved_entry(e, e->files[i]))
            is_saved = save_file(e, e->files[i], error);
    edits_refresh(e);
    return is_saved;
}

void edits_close(edits *e) {
    while (e->count > 0)
        remove_change(e, e->count - 1);
    for (int32_t i = 0; i < e->entry_count; i++)
        free_entry(&e->entries[i]);
    for (int32_t i = 0; i < e->file_count; i++)
        free_file(e->files[i]);
    free(e->history);
    free(e->entries);
    free((void *)e->files);
    *e = (edits){0};
}
