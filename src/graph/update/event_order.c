// Sorting one instance's events. It must be stable and cannot allocate, which rules out qsort. This is a merge sort
// that merges in place by rotating, in n log n comparisons. Each clip's events come in order already, so most merges
// end at their first comparison.
#include "graph/update/step.h"

// Times that differ only by rounding count as equal, so that the order does not depend on the step.
static bool is_clearly_later(const snw_event *event, const snw_event *than) {
    return event->time > than->time * (1 + 4e-7f) + 1e-7f;
}

// Each takes its detail with it.
static void reverse_events(const snw_event_list *list, snw_event *first, snw_event *end) {
    for (; end - first > 1; first++, end--) {
        snw_event held = *first;
        *first = end[-1];
        end[-1] = held;

        const snw_event_detail **first_detail = &list->details[first - list->events];
        const snw_event_detail **last_detail = &list->details[end - 1 - list->events];
        const snw_event_detail *held_detail = *first_detail;
        *first_detail = *last_detail;
        *last_detail = held_detail;
    }
}

// Of sorted events, the first that is later than `event`.
static snw_event *first_later_than(snw_event *first, snw_event *end, const snw_event *event) {
    while (first < end) {
        snw_event *middle = first + (end - first) / 2;
        if (is_clearly_later(middle, event))
            end = middle;
        else
            first = middle + 1;
    }
    return first;
}

// And the first that is not earlier.
static snw_event *first_not_before(snw_event *first, snw_event *end, const snw_event *event) {
    while (first < end) {
        snw_event *middle = first + (end - first) / 2;
        if (is_clearly_later(event, middle))
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

// The longer run is cut in half, and the other where that half's first event belongs. Swapping the two inner pieces
// leaves two smaller merges.
static void merge_runs(const snw_event_list *list, snw_event *first, snw_event *second, snw_event *end) {
    if (first == second || second == end || !is_clearly_later(second - 1, second))
        return;
    snw_event *first_cut = first + (second - first) / 2;
    snw_event *second_cut = second + (end - second) / 2;
    if (second - first >= end - second)
        second_cut = first_not_before(second, end, first_cut);
    else
        first_cut = first_later_than(first, second, second_cut);
    reverse_events(list, first_cut, second);
    reverse_events(list, second, second_cut);
    reverse_events(list, first_cut, second_cut);
    snw_event *middle = first_cut + (second_cut - second);
    merge_runs(list, first, first_cut, middle);
    merge_runs(list, middle, second_cut, end);
}

static void merge_sort(const snw_event_list *list, snw_event *events, int32_t count) {
    if (count < 2)
        return;
    int32_t half = count / 2;
    merge_sort(list, events, half);
    merge_sort(list, events + half, count - half);
    merge_runs(list, events, events + half, events + count);
}

void snw_sort_events(const snw_event_list *list, int32_t first) {
    snw_event *events = list->events + first;
    int32_t count = list->count - first;
    merge_sort(list, events, count);
    // Those that count as equal may still be a rounding error out of order.
    for (int32_t i = 1; i < count; i++)
        events[i].time = SNW_MAX(events[i].time, events[i - 1].time);
}
