// Adding, moving and removing marks. Each change takes a copy of the list or object that holds the mark, changes that,
// and gives it to the edits. That ends the life of every string in the sheet, so names are copied first.
#include "viewer/model/sheet.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 256 };

// A copy of what one file has of one kind of mark.
typedef struct holder {
    json_t *json;
    mark_kind kind;
    int32_t file;
} holder;

static bool is_listed(mark_kind kind) {
    return kind == MARK_EVENT || kind == MARK_WARP;
}

static json_t *key_json(clip_mark key) {
    return json_pack("[oo]", sheet_number(key.time), sheet_number(key.value));
}

static json_t *event_json(clip_mark event, const snw_payload *payload) {
    json_t *json = json_pack("{ssso}", "name", event.name, "time", sheet_number(event.time));
    if (event.duration > 0)
        json_object_set_new(json, "duration", sheet_number(event.duration));
    if (payload && payload->number != 0) {
        char shortest[32];
        snprintf(shortest, sizeof shortest, "%.7g", (double)payload->number);
        json_object_set_new(json, "number", json_loads(shortest, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL));
    }
    if (payload && payload->text)
        json_object_set_new(json, "text", json_string(payload->text));
    return json;
}

// Rounding must not take it past the clip's end.
static clip_mark fit_in_clip(const clip_sheet *s, clip_mark mark) {
    float end = (float)(floor(s->duration * 1e4 + 1e-3) / 1e4);
    if (mark.kind == MARK_WARP || mark.duration > 0)
        mark.duration = fminf(fmaxf(mark.duration, SHEET_LEAST_DURATION), end);
    mark.duration = (float)(round(fmaxf(mark.duration, 0) * 1e4) / 1e4);
    mark.time = snw_clamp(mark.time, 0, end - mark.duration);
    return mark;
}

// `base`, or that with the lowest number that the object lacks.
static void make_unique(const json_t *object, const char *base, char name[LONGEST_NAME]) {
    snprintf(name, LONGEST_NAME, "%s", base);
    for (int number = 2; json_object_get(object, name); number++)
        snprintf(name, LONGEST_NAME, "%.200s %d", base, number);
}

static void adopt_mark(const clip_sheet *s, clip_mark mark, json_t *json) {
    const snw_payload *payloads = snw_clip_data(s->clip)->payloads;
    char name[LONGEST_NAME];
    if (mark.kind == MARK_EVENT) {
        json_array_append_new(json, event_json(fit_in_clip(s, mark), payloads ? &payloads[mark.index] : NULL));
    } else if (mark.kind == MARK_MARKER) {
        make_unique(json, mark.name, name);
        json_object_set_new(json, name, sheet_number(fit_in_clip(s, mark).time));
    } else {
        if (mark.index == 0)
            json_object_set_new(json, mark.name, json_array());
        json_array_append_new(json_object_get(json, mark.name), key_json(mark));
    }
}

static bool is_of_curve(const clip_mark *mark, const char *name) {
    return mark->kind == MARK_KEY && strcmp(mark->name, name) == 0;
}

// For a file that has none of a kind, and must go on showing those of the files that it extends. Objects merge by key,
// and events by a "...", but a list of warps replaces the one behind it.
static json_t *create_holder(const clip_sheet *s, mark_kind kind) {
    const json_t *inherited = origins_value(&s->written, mark_key(kind));
    if (!is_listed(kind))
        return json_object();
    if (!json_is_array(inherited))
        return json_array();
    return kind == MARK_EVENT ? json_pack("[s]", "...") : json_deep_copy(inherited);
}

// For a mark that is in no file, it is the first file's that has any of its kind or its own motion, and gains those
// that are in none.
static holder take_holder(const clip_sheet *s, const clip_mark *mark) {
    holder h = {.kind = mark->kind, .file = mark->file};
    if (h.file == SNW_NONE)
        h.file = sheet_file_for_timing(s, origins_file_with(&s->written, mark_key(h.kind)));
    if (h.file == SNW_NONE)
        h.file = 0;
    const json_t *old = edits_get(origins_address(&s->written, h.file, mark_key(h.kind)));
    if (json_is_array(old) || json_is_object(old))
        h.json = json_deep_copy(old);
    else
        h.json = create_holder(s, h.kind);
    for (const clip_mark *own = s->marks; own != s->marks + s->mark_count; own++)
        if (own->file == SNW_NONE && own->kind == h.kind && (h.kind != MARK_KEY || is_of_curve(own, mark->name)))
            adopt_mark(s, *own, h.json);
    return h;
}

// An empty list of events or markers is kept, since it hides the motion's own.
static void give_holder(clip_sheet *s, holder h) {
    bool is_empty = json_array_size(h.json) + json_object_size(h.json) == 0;
    bool is_needless = is_empty && (h.kind == MARK_KEY || (h.kind == MARK_WARP && h.file + 1 == s->written.count));
    if (!h.json)
        return;
    edits_set(s->changes, origins_address(&s->written, h.file, mark_key(h.kind)),
              is_needless ? NULL : json_incref(h.json));
    json_decref(h.json);
    sheet_read(s);
}

// A motion may have two markers of one name, which JSON cannot, so the second is numbered as it is adopted.
static const char *member_name(const clip_sheet *s, const clip_mark *mark, json_t *object) {
    if (mark->kind != MARK_MARKER || mark->file != SNW_NONE)
        return mark->name;
    void *at = json_object_iter(object);
    for (const clip_mark *other = s->marks; other != mark; other++)
        if (other->kind == MARK_MARKER)
            at = json_object_iter_next(object, at);
    return at ? json_object_iter_key(at) : mark->name;
}

// SNW_NONE for `index` stands for any.
static int32_t find_mark(const clip_sheet *s, mark_kind kind, const char *name, int32_t index) {
    for (int32_t i = s->mark_count - 1; i >= 0; i--) {
        const clip_mark *mark = &s->marks[i];
        if (mark->kind == kind && strcmp(mark->name, name) == 0 && (index == SNW_NONE || mark->index == index))
            return i;
    }
    return SNW_NONE;
}

// Returns its place among the curve's keys.
static int32_t insert_key(json_t *curves, clip_mark key) {
    if (!json_is_array(json_object_get(curves, key.name)))
        json_object_set_new(curves, key.name, json_array());
    json_t *keys = json_object_get(curves, key.name);
    json_t *added = key_json(key);
    double time = json_number_value(json_array_get(added, 0));
    size_t at = 0;
    while (at < json_array_size(keys) && json_number_value(json_array_get(json_array_get(keys, at), 0)) <= time)
        at++;
    json_array_insert_new(keys, at, added);
    return (int32_t)at;
}

int32_t sheet_add(clip_sheet *s, clip_mark wanted) {
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "%s", wanted.kind == MARK_WARP ? "warp" : wanted.name);
    for (int number = 2; wanted.kind == MARK_MARKER && find_mark(s, MARK_MARKER, name, SNW_NONE) != SNW_NONE; number++)
        snprintf(name, sizeof name, "%.200s %d", wanted.name, number);
    wanted = fit_in_clip(s, wanted);
    wanted.name = name;
    int32_t in_curve = wanted.kind == MARK_KEY ? find_mark(s, MARK_KEY, name, SNW_NONE) : SNW_NONE;
    wanted.file = in_curve != SNW_NONE ? s->marks[in_curve].file : SNW_NONE;
    holder h = take_holder(s, &wanted);
    int32_t index = (int32_t)json_array_size(h.json);
    if (wanted.kind == MARK_EVENT)
        json_array_append_new(h.json, event_json(wanted, NULL));
    else if (wanted.kind == MARK_WARP)
        json_array_append_new(
            h.json, json_pack("{soso}", "time", sheet_number(wanted.time), "duration", sheet_number(wanted.duration)));
    else if (wanted.kind == MARK_MARKER)
        json_object_set_new(h.json, name, sheet_number(wanted.time));
    else
        index = insert_key(h.json, wanted);
    give_holder(s, h);
    return find_mark(s, wanted.kind, name, index);
}

// A number that has not moved keeps all its digits.
static void set_if_moved(json_t *object, const char *key, float old, float value) {
    if (value != old)
        json_object_set_new(object, key, sheet_number(value));
}

static void move_key(json_t *keys, const clip_mark *key, clip_mark wanted) {
    json_t *pair = json_array_get(keys, (size_t)key->index);
    json_t *earliest = key->index > 0 ? json_array_get(json_array_get(keys, (size_t)key->index - 1), 0) : NULL;
    json_t *latest = json_array_get(json_array_get(keys, (size_t)key->index + 1), 0);
    json_t *time = sheet_number(wanted.time);
    if (earliest && json_number_value(time) < json_number_value(earliest))
        json_real_set(time, json_number_value(earliest));
    if (latest && json_number_value(time) > json_number_value(latest))
        json_real_set(time, json_number_value(latest));
    if (wanted.time != key->time)
        json_array_set(pair, 0, time);
    json_decref(time);
    if (wanted.value != key->value)
        json_array_set_new(pair, 1, sheet_number(wanted.value));
}

void sheet_move(clip_sheet *s, int32_t index, clip_mark wanted) {
    const clip_mark *mark = &s->marks[index];
    bool keeps_time = wanted.time == mark->time && wanted.duration == mark->duration;
    if (keeps_time && wanted.value == mark->value)
        return;
    wanted.kind = mark->kind;
    if (!keeps_time)
        wanted = fit_in_clip(s, wanted);
    holder h = take_holder(s, mark);
    if (mark->kind == MARK_MARKER) {
        set_if_moved(h.json, member_name(s, mark, h.json), mark->time, wanted.time);
    } else if (mark->kind == MARK_KEY) {
        move_key(json_object_get(h.json, mark->name), mark, wanted);
    } else {
        json_t *item = json_array_get(h.json, (size_t)mark->index);
        set_if_moved(item, "time", mark->time, wanted.time);
        set_if_moved(item, "duration", mark->duration, wanted.duration);
        if (wanted.duration == 0 && mark->duration != 0)
            json_object_del(item, "duration");
    }
    give_holder(s, h);
}

// One that a file further back has too is hidden by a null, or that one would show through.
static void remove_member(const clip_sheet *s, holder h, const char *name) {
    for (int32_t file = h.file + 1; file < s->written.count; file++) {
        if (json_object_get(edits_get(origins_address(&s->written, file, mark_key(h.kind))), name)) {
            json_object_set_new(h.json, name, json_null());
            return;
        }
    }
    json_object_del(h.json, name);
}

void sheet_remove(clip_sheet *s, int32_t index) {
    const clip_mark *mark = &s->marks[index];
    holder h = take_holder(s, mark);
    json_t *list = is_listed(mark->kind) ? h.json : json_object_get(h.json, mark->name);
    json_array_remove(list, (size_t)mark->index);
    if (!is_listed(mark->kind) && json_array_size(list) == 0)
        remove_member(s, h, member_name(s, mark, h.json));
    give_holder(s, h);
}

void sheet_set_member(clip_sheet *s, int32_t index, const char *key, json_t *value) {
    holder h = take_holder(s, &s->marks[index]);
    json_t *item = json_array_get(h.json, (size_t)s->marks[index].index);
    if (value)
        json_object_set_new(item, key, value);
    else
        json_object_del(item, key);
    give_holder(s, h);
}

bool sheet_rename(clip_sheet *s, int32_t index, const char *name) {
    const clip_mark *mark = &s->marks[index];
    if (strcmp(name, mark->name) == 0)
        return true;
    if (!*name || (mark->kind != MARK_EVENT && find_mark(s, mark->kind, name, SNW_NONE) != SNW_NONE))
        return false;
    if (mark->kind == MARK_EVENT) {
        sheet_set_member(s, index, "name", json_string(name));
        return true;
    }
    holder old = take_holder(s, mark);
    holder h = {.json = json_object(), .kind = old.kind, .file = old.file};
    const char *old_name = member_name(s, mark, old.json);
    for (void *at = json_object_iter(old.json); at; at = json_object_iter_next(old.json, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, name) != 0)
            json_object_set(h.json, strcmp(key, old_name) == 0 ? name : key, json_object_iter_value(at));
    }
    remove_member(s, h, old_name);
    json_decref(old.json);
    give_holder(s, h);
    return true;
}

void sheet_set_loop_blend(clip_sheet *s, float seconds) {
    int32_t file = origins_file_with(&s->written, "loop_blend");
    if (file == SNW_NONE)
        file = 0;
    bool is_needless = seconds <= 0 && file + 1 == s->written.count;
    edits_set(s->changes, origins_address(&s->written, file, "loop_blend"),
              is_needless ? NULL : sheet_number(fmaxf(seconds, 0)));
    sheet_read(s);
}
