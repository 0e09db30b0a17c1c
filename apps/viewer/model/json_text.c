// A patch goes down both trees together, and touches the text only where they differ. Every change lies inside the
// object or array in hand, so the offset at which that begins stays good, and its items are found afresh from there.
#include "viewer/model/json_text.h"

#include "viewer/model/text.h"

#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\r\n";

static size_t root_offset(const char *text) {
    size_t at = text_bom_length(text);
    return at + strspn(text + at, blanks);
}

json_t *json_text_parse(const char *text) {
    return json_loads(text + root_offset(text), JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, NULL);
}

static size_t skip_string(const char *text, size_t at) {
    for (at++; text[at] != '"'; at++)
        if (text[at] == '\\')
            at++;
    return at + 1;
}

static size_t skip_value(const char *text, size_t at) {
    if (!strchr("{[\"", text[at]))
        return at + strcspn(text + at, ",]} \t\r\n");
    int32_t depth = 0;
    do {
        char c = text[at];
        if (c == '{' || c == '[')
            depth++;
        else if (c == '}' || c == ']')
            depth--;
        at = c == '"' ? skip_string(text, at) : at + 1;
    } while (depth > 0);
    return at;
}

// A member or an element. Past the last one, `start` is at the closing bracket.
typedef struct written_item {
    size_t gap; // where the blanks before it begin
    size_t start;
    size_t value; // after any key
    size_t end;
    bool exists;
} written_item;

static written_item item_from(const char *text, size_t container, size_t gap) {
    written_item item = {.gap = gap, .start = gap + strspn(text + gap, blanks)};
    item.exists = text[item.start] != ']' && text[item.start] != '}';
    if (!item.exists)
        return item;
    item.value = item.start;
    if (text[container] == '{') {
        item.value = skip_string(text, item.start);
        item.value += strspn(text + item.value, ": \t\r\n");
    }
    item.end = skip_value(text, item.value);
    return item;
}

static written_item next_item(const char *text, size_t container, written_item item) {
    size_t after = item.end + strspn(text + item.end, blanks);
    return item_from(text, container, text[after] == ',' ? after + 1 : item.end);
}

static written_item item_at(const char *text, size_t container, size_t index) {
    written_item item = item_from(text, container, container + 1);
    for (size_t i = 0; i < index && item.exists; i++)
        item = next_item(text, container, item);
    return item;
}

static void print_scalar(text_buffer *out, const json_t *value) {
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    out->has_failed |= !text;
    text_add(out, text ? text : "");
    free(text);
}

static void print_key(text_buffer *out, const char *key) {
    json_t *string = json_string(key);
    print_scalar(out, string);
    json_decref(string);
}

// On one line, as the manual's examples are.
static void print_value(text_buffer *out, const json_t *value) {
    json_t *object = (json_t *)value;
    if (json_is_number(value)) {
        text_format(out, "%.15g", json_number_value(value));
    } else if (json_is_array(value)) {
        text_add(out, "[");
        for (size_t i = 0; i < json_array_size(value); i++) {
            text_add(out, i > 0 ? ", " : "");
            print_value(out, json_array_get(value, i));
        }
        text_add(out, "]");
    } else if (json_is_object(value)) {
        text_add(out, "{");
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
            text_add(out, at != json_object_iter(object) ? ", " : "");
            print_key(out, json_object_iter_key(at));
            text_add(out, ": ");
            print_value(out, json_object_iter_value(at));
        }
        text_add(out, "}");
    } else {
        print_scalar(out, value);
    }
}

// It uses `piece` up.
static void splice(text_buffer *text, size_t start, size_t end, text_buffer *piece) {
    char *bytes = text_take(piece);
    text->has_failed |= !bytes;
    if (bytes)
        text_replace(text, start, end, bytes, strlen(bytes));
    free(bytes);
}

// A new item gets a line of its own if its neighbour has one.
static void print_separator(text_buffer *out, const char *text, written_item neighbour) {
    text_add(out, ",");
    if (memchr(text + neighbour.gap, '\n', neighbour.start - neighbour.gap))
        text_replace(out, out->length, out->length, text + neighbour.gap, neighbour.start - neighbour.gap);
    else
        text_add(out, " ");
}

// `key` is NULL in an array.
static void insert_item(text_buffer *text, size_t container, size_t index, const char *key, const json_t *value) {
    written_item neighbour = item_at(text->bytes, container, index > 0 ? index - 1 : 0);
    text_buffer piece = {0};
    if (index > 0)
        print_separator(&piece, text->bytes, neighbour);
    if (key) {
        print_key(&piece, key);
        text_add(&piece, ": ");
    }
    print_value(&piece, value);
    if (index == 0 && neighbour.exists)
        print_separator(&piece, text->bytes, neighbour);
    size_t at = index > 0 ? neighbour.end : neighbour.start;
    splice(text, at, at, &piece);
}

static void remove_item(text_buffer *text, size_t container, size_t index) {
    written_item item = item_at(text->bytes, container, index);
    written_item next = next_item(text->bytes, container, item);
    if (index > 0)
        text_replace(text, item_at(text->bytes, container, index - 1).end, item.end, "", 0);
    else
        text_replace(text, next.exists ? item.start : item.gap, next.start, "", 0);
}

static void patch_value(text_buffer *text, size_t at, const json_t *before, const json_t *after);

static void patch_item(text_buffer *text, size_t container, size_t index, const json_t *before, const json_t *after) {
    if (!text->has_failed && !json_equal(before, after))
        patch_value(text, item_at(text->bytes, container, index).value, before, after);
}

static bool array_has_from(const json_t *array, size_t first, const json_t *value) {
    for (size_t i = first; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), value))
            return true;
    return false;
}

// An element is changed in place, unless its rival is one that the other array has further on.
static void patch_array(text_buffer *text, size_t at, const json_t *before, const json_t *after) {
    size_t old = 0;
    size_t done = 0;
    while (!text->has_failed && (old < json_array_size(before) || done < json_array_size(after))) {
        const json_t *was = json_array_get(before, old);
        const json_t *is = json_array_get(after, done);
        bool differ = !json_equal(was, is);
        if (!is || (differ && array_has_from(before, old, is))) {
            remove_item(text, at, done);
            old++;
        } else if (!was || (differ && array_has_from(after, done, was))) {
            insert_item(text, at, done++, NULL, is);
        } else {
            patch_item(text, at, done++, was, is);
            old++;
        }
    }
}

// Jansson keeps the order of members. NULL past the last.
static const char *key_at(const json_t *object, size_t index) {
    void *at = json_object_iter((json_t *)object);
    for (size_t i = 0; at && i < index; i++)
        at = json_object_iter_next((json_t *)object, at);
    return at ? json_object_iter_key(at) : NULL;
}

static void rename_member(text_buffer *text, size_t container, size_t index, const char *key) {
    written_item item = item_at(text->bytes, container, index);
    text_buffer piece = {0};
    print_key(&piece, key);
    splice(text, item.start, skip_string(text->bytes, item.start), &piece);
}

// A new key that stands where a lost one did takes its place. Other new ones go last.
static void patch_object(text_buffer *text, size_t at, json_t *before, const json_t *after) {
    json_t *left = json_copy((json_t *)after);
    text->has_failed |= !left;
    size_t done = 0;
    for (void *old = json_object_iter(before); old && !text->has_failed; old = json_object_iter_next(before, old)) {
        const char *key = json_object_iter_key(old);
        if (!json_object_get(after, key)) {
            key = key_at(after, done);
            if (!key || json_object_get(before, key) || !json_object_get(left, key)) {
                remove_item(text, at, done);
                continue;
            }
            rename_member(text, at, done, key);
        }
        patch_item(text, at, done++, json_object_iter_value(old), json_object_get(after, key));
        json_object_del(left, key);
    }
    for (void *added = json_object_iter(left); added && !text->has_failed; added = json_object_iter_next(left, added))
        insert_item(text, at, done++, json_object_iter_key(added), json_object_iter_value(added));
    json_decref(left);
}

static void patch_value(text_buffer *text, size_t at, const json_t *before, const json_t *after) {
    if (json_is_object(before) && json_is_object(after)) {
        patch_object(text, at, (json_t *)before, after);
    } else if (json_is_array(before) && json_is_array(after)) {
        patch_array(text, at, before, after);
    } else {
        text_buffer piece = {0};
        print_value(&piece, after);
        splice(text, at, skip_value(text->bytes, at), &piece);
    }
}

char *json_text_patch(const char *text, const json_t *before, const json_t *after) {
    text_buffer patched = {0};
    text_add(&patched, text);
    if (!patched.has_failed)
        patch_value(&patched, root_offset(text), before, after);
    return text_take(&patched);
}

// The length of a member's key if the path begins with that, and otherwise 0.
static size_t match_key(const char *text, written_item member, const char *path) {
    json_t *key =
        json_loadb(text + member.start, skip_string(text, member.start) - member.start, JSON_DECODE_ANY, NULL);
    size_t length = json_string_length(key);
    bool matches = key && strncmp(path, json_string_value(key), length) == 0 && strchr(".[: ", path[length]);
    json_decref(key);
    return matches ? length : 0;
}

// Takes one step off the path. A key may have dots of its own, so the longest that fits is the one meant.
static written_item follow_step(const char *text, size_t container, const char **path) {
    written_item found = {.exists = false};
    if (text[container] == '[' && **path == '[') {
        char *end;
        found = item_at(text, container, strtoul(*path + 1, &end, 10));
        *path = *end ? end + 1 : end;
    } else if (text[container] == '{') {
        const char *key = **path == '.' ? *path + 1 : *path;
        size_t longest = 0;
        for (written_item item = item_at(text, container, 0); item.exists; item = next_item(text, container, item)) {
            size_t length = match_key(text, item, key);
            if (length > longest) {
                longest = length;
                found = item;
            }
        }
        *path = key + longest;
    }
    return found;
}

size_t json_text_locate(const char *text, const char *path) {
    size_t found = 0;
    for (written_item item = follow_step(text, root_offset(text), &path); item.exists;
         item = follow_step(text, found, &path))
        found = item.value;
    return found;
}
