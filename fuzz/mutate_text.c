// Changes of whole tokens. Jansson and Expat are not instrumented, and turn away nearly every change of bytes before it
// reaches sinew's code.
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

typedef struct range {
    size_t start, end;
} range;

static size_t draw(uint64_t *state, size_t bound) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (size_t)(*state >> 33) % bound;
}

static bool is_in(const char *set, uint8_t c) {
    return c && strchr(set, c);
}

// Each of these finds the first token of its kind at or after `at`. It is empty if there is none.
typedef range find_fn(const uint8_t *data, size_t size, size_t at);

static range find_number(const uint8_t *data, size_t size, size_t at) {
    while (at < size && !is_in("0123456789", data[at]))
        at++;
    range found = {at, at};
    while (found.start > 0 && is_in("0123456789.-", data[found.start - 1]))
        found.start--;
    while (found.end < size && is_in("0123456789.e+-", data[found.end]))
        found.end++;
    return found;
}

static range find_string(const uint8_t *data, size_t size, size_t at) {
    for (size_t i = 0, start = 0; i < size; i++) {
        if (is_in("\"'", data[i]) && start && i >= at)
            return (range){start, i};
        start = is_in("\"'", data[i]) && !start ? i + 1 : is_in("\"'\n", data[i]) ? 0 : start;
    }
    return (range){0, 0};
}

static range find_brackets(const uint8_t *data, size_t size, size_t at) {
    while (at < size && !is_in("{[<", data[at]))
        at++;
    for (size_t i = at, depth = 0; i < size; i++) {
        bool is_tag = data[at] == '<';
        depth += is_in(is_tag ? "<" : "{[", data[i]);
        if (is_in(is_tag ? ">" : "}]", data[i]) && --depth == 0)
            return (range){at, i + 1};
    }
    return (range){0, 0};
}

// From one comma to the next of the same list.
static range find_item(const uint8_t *data, size_t size, size_t at) {
    while (at < size && data[at] != ',')
        at++;
    size_t end = at + (at < size);
    for (size_t depth = 0; end < size && (depth || !is_in(",}]", data[end])); end++)
        depth = depth + is_in("{[", data[end]) - is_in("}]", data[end]);
    return (range){at, end};
}

static size_t replace(uint8_t *data, size_t size, size_t capacity, range old, const void *bytes, size_t count) {
    size_t grown = size - (old.end - old.start) + count;
    uint8_t *copy = grown <= capacity ? malloc(count + 1) : NULL;
    if (!copy)
        return size;
    memcpy(copy, bytes, count);
    memmove(data + old.start + count, data + old.end, size - old.end);
    memcpy(data + old.start, copy, count);
    free(copy);
    return grown;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    static const char *const numbers[] = {"0",     "1",     "2",     "3",     "4",    "-1",         "0.5",
                                          "0.999", "1e-7",  "1e-30", "1e-44", "33",   "257",        "32768",
                                          "65536", "86400", "1e12",  "-1e12", "3e38", "2147483647", "1e300"};
    static find_fn *const finders[] = {find_number, find_string, find_brackets, find_item};
    uint64_t state = seed;
    size_t choice = draw(&state, 10);
    if (!size || choice > 6)
        return LLVMFuzzerMutate(data, size, capacity);
    find_fn *find = choice < 4 ? finders[choice] : choice == 4 ? find_number : find_item;
    range old = find(data, size, draw(&state, size));
    range other = find(data, size, draw(&state, size));
    if (old.start == old.end)
        return LLVMFuzzerMutate(data, size, capacity);
    if (choice == 4) {
        const char *number = numbers[draw(&state, sizeof numbers / sizeof *numbers)];
        return replace(data, size, capacity, old, number, strlen(number));
    }
    if (choice == 5) // remove an item
        other.end = other.start;
    if (choice == 6) // add one
        old.end = old.start;
    return replace(data, size, capacity, old, data + other.start, other.end - other.start);
}
