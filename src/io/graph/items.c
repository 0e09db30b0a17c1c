// JSON values with their paths, checked for type.
#include "io/graph/reader.h"

#include "sinew/limits.h"

#include <string.h>

enum { LONGEST_WORD_LIST = 400 };

// A float holds every whole number up to this one.
#define LARGEST_INTEGER 1e6f

static snw_item make_item(snw_graph_reader *r, snw_item parent, json_t *json, const char *path) {
    // Reading goes on without the path if memory runs out. The arena remembers that, and the load fails at its end.
    const char *copy = snw_arena_string(r->file->arena, path);
    return (snw_item){.json = json, .path = snw_name_or_empty(copy), .file = parent.file};
}

snw_item snw_item_member(snw_graph_reader *r, snw_item object, const char *key) {
    json_t *json = json_object_get(object.json, key);
    if (!json)
        return (snw_item){.path = "", .file = object.file};
    if (object.parts)
        return object.parts->items[snw_name_table_find(&object.parts->keys, key)];
    char path[SNW_LONGEST_PLACE];
    snw_format(path, sizeof path, "%s%s%s", object.path, *object.path ? "." : "", key);
    return make_item(r, object, json, path);
}

snw_item snw_item_element(snw_graph_reader *r, snw_item array, size_t index) {
    json_t *json = json_array_get(array.json, index);
    if (!json)
        return (snw_item){.path = "", .file = array.file};
    if (array.parts)
        return array.parts->items[index];
    char path[SNW_LONGEST_PLACE];
    snw_format(path, sizeof path, "%s[%u]", array.path, (unsigned)index);
    return make_item(r, array, json, path);
}

bool snw_keep_tree(snw_graph_reader *r, json_t *tree) {
    json_t **last = tree ? SNW_PUSH(r->file->arena, json_t *, r->trees, r->tree_count) : NULL;
    if (!last) {
        json_decref(tree);
        r->file->arena->failed = true;
        return false;
    }
    *last = tree;
    return true;
}

snw_item snw_item_assemble(snw_graph_reader *r, snw_item like, const snw_item *base) {
    enum { TREE_BYTES = 224 }; // about what Jansson takes
    snw_item item = {.path = like.path, .file = like.file};
    snw_item_parts *parts = SNW_NEW(r->file->arena, snw_item_parts, 1);
    if (!parts || !snw_import_charge(r->file, TREE_BYTES))
        return item;
    json_t *json = json_is_array(like.json) ? json_array() : json_object();
    if (!snw_keep_tree(r, json))
        return item;
    if (base)
        parts->base = *base;
    item.json = json;
    item.parts = parts;
    return item;
}

// The tree gets the part last, so it never has a member that `parts` lacks.
void snw_item_put(snw_graph_reader *r, snw_item assembled, const char *key, snw_item part) {
    enum { MEMBER_BYTES = 80 };
    snw_arena *arena = r->file->arena;
    snw_item_parts *parts = assembled.parts;
    if (arena->failed || !snw_import_charge(r->file, MEMBER_BYTES + (key ? strlen(key) : 0)))
        return;
    snw_item *last = SNW_PUSH(arena, snw_item, parts->items, parts->count);
    if (!last)
        return;
    *last = part;
    if (!key)
        arena->failed = json_array_append(assembled.json, part.json) != 0;
    else if (snw_name_table_add(&parts->keys, arena, key, parts->count - 1))
        arena->failed = json_object_set_nocheck(assembled.json, key, part.json) != 0;
}

void snw_item_fault(snw_graph_reader *r, snw_item item, const char *format, ...) {
    char message[sizeof(snw_error)];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    snw_graph_add_fault(r->builder, SNW_ERROR_DATA, snw_item_where(r, item), message);
}

void snw_item_warn(snw_item item, const char *format, ...) {
    char message[sizeof(snw_error)];
    va_list arguments;
    va_start(arguments, format);
    snw_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    snw_import_warn(item.file, "%s: %s", item.path, message);
}

// Returns `matches`. A missing item does not match, but that is no fault.
static bool has_type(snw_graph_reader *r, snw_item item, bool matches, const char *wanted) {
    static const char *const types[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "a string", [JSON_INTEGER] = "a number",
        [JSON_REAL] = "a number",    [JSON_TRUE] = "true",      [JSON_FALSE] = "false",     [JSON_NULL] = "null"};
    if (item.json && !matches)
        snw_item_fault(r, item, "expected %s, but found %s", wanted, types[json_typeof(item.json)]);
    return matches;
}

// The place of `word` among `words`, or else SNW_NONE and a suggestion.
static int32_t find_word(const char *words, const char *word, snw_suggestion *suggestion) {
    char list[LONGEST_WORD_LIST]; // is cut into strings as it is searched
    snw_format(list, sizeof list, "%s", words);
    *suggestion = (snw_suggestion){.wanted = word};
    int32_t index = 0;
    for (char *next = list; *next; index++) {
        const char *candidate = next;
        next += strcspn(next, " ");
        if (*next)
            *next++ = 0;
        if (strcmp(candidate, word) == 0)
            return index;
    }

    int32_t word_count = index;
    const char *candidate = list;
    for (int32_t i = 0; i < word_count; i++) {
        snw_suggestion_offer(suggestion, candidate);
        candidate += strlen(candidate) + 1;
    }
    snw_suggestion_text(suggestion);
    suggestion->best = NULL; // it pointed into the list
    return SNW_NONE;
}

// A merged object as it is written in the last file that gives it a key.
static snw_item holder_of(snw_item object, const char *key) {
    if (!object.parts)
        return object;
    const snw_import *file = object.parts->items[snw_name_table_find(&object.parts->keys, key)].file;
    while (object.file != file && object.parts && object.parts->base.json)
        object = object.parts->base;
    return object;
}

bool snw_item_object(snw_graph_reader *r, snw_item item, const char *keys) {
    if (!has_type(r, item, json_is_object(item.json), "an object"))
        return false;
    if (!keys)
        return true;
    for (void *at = json_object_iter(item.json); at; at = json_object_iter_next(item.json, at)) {
        const char *key = json_object_iter_key(at);
        snw_suggestion suggestion;
        if (find_word(keys, key, &suggestion) != SNW_NONE)
            continue;
        if (suggestion.is_close)
            snw_item_fault(r, holder_of(item, key), "unknown key \"%s\"%s", key, suggestion.text);
        else
            snw_item_fault(r, holder_of(item, key), "unknown key \"%.200s\"%s; expected one of: %s", key,
                           suggestion.text, keys);
    }
    return true;
}

size_t snw_item_array(snw_graph_reader *r, snw_item item) {
    if (!has_type(r, item, json_is_array(item.json), "an array"))
        return 0;
    return json_array_size(item.json);
}

const char *snw_item_string(snw_graph_reader *r, snw_item item) {
    if (!has_type(r, item, json_is_string(item.json), "a string"))
        return NULL;
    return json_string_value(item.json);
}

float snw_item_number(snw_graph_reader *r, snw_item item, float fallback) {
    if (!has_type(r, item, json_is_number(item.json), "a number"))
        return fallback;
    if (fabs(json_number_value(item.json)) <= SNW_MAX_MAGNITUDE)
        return (float)json_number_value(item.json);
    snw_item_fault(r, item, "%g is too large", json_number_value(item.json));
    return fallback;
}

int32_t snw_item_integer(snw_graph_reader *r, snw_item item) {
    float number = snw_item_number(r, item, 0);
    bool is_in_range = number >= 0 && number <= LARGEST_INTEGER;
    if (is_in_range && number == (float)(int32_t)number)
        return (int32_t)number;
    snw_item_fault(r, item, "expected a whole number that is not negative, but found %g", (double)number);
    return 0;
}

bool snw_item_bool(snw_graph_reader *r, snw_item item, bool fallback) {
    if (!has_type(r, item, json_is_boolean(item.json), "true or false"))
        return fallback;
    return json_is_true(item.json);
}

snw_choice snw_item_choice(snw_graph_reader *r, snw_item item) {
    if (!item.json)
        return SNW_DEFAULT;
    return snw_item_bool(r, item, true) ? SNW_YES : SNW_NO;
}

bool snw_item_numbers(snw_graph_reader *r, snw_item item, size_t count, float *out) {
    if (!item.json)
        return false;
    if (json_array_size(item.json) != count) {
        snw_item_fault(r, item, "expected an array of %u numbers", (unsigned)count);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        out[i] = snw_item_number(r, snw_item_element(r, item, i), 0);
    return true;
}

snw_vec3 snw_item_vector(snw_graph_reader *r, snw_item item) {
    float v[3] = {0, 0, 0};
    snw_item_numbers(r, item, 3, v);
    return (snw_vec3){v[0], v[1], v[2]};
}

int32_t snw_item_word(snw_graph_reader *r, snw_item item, const char *words) {
    const char *word = snw_item_string(r, item);
    if (!word)
        return 0;
    snw_suggestion suggestion;
    int32_t index = find_word(words, word, &suggestion);
    if (index != SNW_NONE)
        return index;
    snw_item_fault(r, item, "\"%s\" is not one of: %s%s", word, words, suggestion.text);
    return 0;
}

snw_value snw_item_value(snw_graph_reader *r, snw_item item, size_t count) {
    if (json_is_string(item.json))
        return (snw_value){.param = json_string_value(item.json)};
    if (count == 3)
        return (snw_value){.literal = snw_item_vector(r, item), .is_literal = item.json != NULL};
    if (!has_type(r, item, json_is_number(item.json), "a number or a parameter's name"))
        return (snw_value){0};
    return (snw_value){.literal.x = snw_item_number(r, item, 0), .is_literal = true};
}

snw_item snw_item_required(snw_graph_reader *r, snw_item object, const char *key) {
    snw_item member = snw_item_member(r, object, key);
    if (!member.json)
        snw_item_fault(r, object, "it needs \"%s\"", key);
    return member;
}

void snw_add_keys(snw_key_list *list, const char *keys) {
    size_t length = strlen(list->text);
    snw_format(list->text + length, sizeof list->text - length, "%s%s", length > 0 ? " " : "", keys);
}
