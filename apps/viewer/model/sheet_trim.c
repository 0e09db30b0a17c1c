// Trimming. A graph's marks count from the trimmed start, so moving that start rewrites them.
//
// The trim and the marks must agree in every graph that uses them. So they all go in one file, the first that has any
// of them or its own motion, and the files that it extends stay as they are.
#include "viewer/model/sheet.h"

enum { MARK_KINDS = MARK_KEY + 1 };

static int32_t choose_file(const origins *written) {
    for (int32_t file = 0; file < written->count; file++) {
        if (edits_get(origins_address(written, file, "trim")))
            return file;
        for (int kind = 0; kind < MARK_KINDS; kind++)
            if (edits_get(origins_address(written, file, mark_key((mark_kind)kind))))
                return file;
    }
    return 0;
}

// False if nothing is left of it. A curve's keys may lie outside a clip.
static bool cut_mark(clip_mark *mark, float shift, float length) {
    const float rounding = 5e-5f;
    float from = mark->time - shift;
    float to = from + mark->duration;
    mark->time = from;
    if (mark->kind == MARK_KEY || (from >= 0 && to < length - rounding))
        return true;
    if (to < -rounding || from > length + rounding)
        return false;
    bool is_window = mark->duration > 0;
    float last = (float)(floor(length * 1e4 + 1e-2) / 1e4);
    mark->time = snw_clamp(from, 0, last);
    mark->duration = snw_clamp(to, 0, last) - mark->time;
    return !is_window || mark->duration >= SHEET_LEAST_DURATION;
}

// `cut` is the same mark with its new times.
static void put_mark(json_t *holder, const clip_mark *old, const clip_mark *cut) {
    json_t *json = json_deep_copy(old->json);
    json_t *time = cut->time != old->time ? sheet_number(cut->time) : NULL;
    if (old->kind == MARK_MARKER) {
        json_object_set(holder, old->name, time ? time : json);
    } else if (old->kind == MARK_KEY) {
        if (time)
            json_array_set(json, 0, time);
        if (old->index == 0)
            json_object_set_new(holder, old->name, json_array());
        json_array_append(json_object_get(holder, old->name), json);
    } else {
        if (time)
            json_object_set(json, "time", time);
        if (cut->duration != old->duration)
            json_object_set_new(json, "duration", sheet_number(cut->duration));
        json_array_append(holder, json);
    }
    json_decref(time);
    json_decref(json);
}

static void drop_marker(const clip_sheet *s, int32_t file, const char *name, json_t *markers) {
    json_object_del(markers, name);
    for (file++; file < s->written.count; file++)
        if (json_object_get(edits_get(origins_address(&s->written, file, "markers")), name))
            json_object_set_new(markers, name, json_null());
}

// The file's new value for one kind of mark, or NULL if none of them changes.
static json_t *cut_marks(const clip_sheet *s, int32_t file, mark_kind kind, float shift, float length, int32_t *lost) {
    const json_t *old = edits_get(origins_address(&s->written, file, mark_key(kind)));
    json_t *holder = kind == MARK_EVENT || kind == MARK_WARP ? json_array() : json_object();
    json_object_update(holder, (json_t *)old); // for its nulls, and its order
    bool has_changed = false;
    for (const clip_mark *mark = s->marks; mark != s->marks + s->mark_count; mark++) {
        if (mark->kind != kind || mark->file == SNW_NONE) // the loader trims those that come with the motion
            continue;
        clip_mark cut = *mark;
        bool is_kept = cut_mark(&cut, shift, length);
        has_changed |= !is_kept || cut.time != mark->time || cut.duration != mark->duration;
        *lost += !is_kept;
        if (is_kept)
            put_mark(holder, mark, &cut);
        else if (kind == MARK_MARKER)
            drop_marker(s, file, mark->name, holder);
    }
    if (has_changed)
        return holder;
    json_decref(holder);
    return NULL;
}

int32_t sheet_trim(clip_sheet *s, float start, float end, float whole) {
    const float rounding = 1e-3f;
    end = snw_clamp(end, SHEET_LEAST_DURATION, whole);
    start = (float)(round(snw_clamp(start, 0, end - SHEET_LEAST_DURATION) * 1e4) / 1e4);
    bool keeps_end = end > whole - rounding;
    json_t *last = sheet_number(keeps_end ? ceil(whole * 1e4 - 1e-3) / 1e4 : end);
    float length = fminf((float)json_number_value(last), whole) - start;
    int32_t file = sheet_file_for_timing(s, choose_file(&s->written));
    int32_t lost = 0;
    json_t *holders[MARK_KINDS];
    for (int kind = 0; kind < MARK_KINDS; kind++)
        holders[kind] = cut_marks(s, file, (mark_kind)kind, start - s->trim_start, length, &lost);
    for (int kind = 0; kind < MARK_KINDS; kind++)
        if (holders[kind])
            edits_set(s->changes, origins_address(&s->written, file, mark_key((mark_kind)kind)), holders[kind]);

    json_t *trim = json_pack("[oO]", sheet_number(start), last);
    bool is_needless = start == 0 && keeps_end && file + 1 == s->written.count;
    edits_set(s->changes, origins_address(&s->written, file, "trim"), is_needless ? NULL : json_incref(trim));
    json_decref(trim);
    json_decref(last);
    sheet_read(s);
    return lost;
}
