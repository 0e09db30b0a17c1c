#include "graph/update/kept_offsets.h"

#include <string.h>

static uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

// Stacks, entries and trees are all whole words.
static uint64_t hash_words(uint64_t hash, const void *from, const void *to) {
    for (const uint8_t *at = from; at < (const uint8_t *)to; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        hash = hash_word(hash, word);
    }
    return hash;
}

// It covers all that nodes/machine.c reads to measure: the source's entries with their trees, and the entry's own start
// tree. Of the bottom entry only the pose counts, so a hash stays the same when those outside the source are retired.
uint64_t snw_hash_offset(const snw_graph *graph, const snw_fade_stack *stack, int32_t index, snw_offset_source source,
                         uint64_t variant) {
    snw_playing target = snw_playing_at(graph, stack, index);
    uint32_t fade_bits;
    memcpy(&fade_bits, &target.entry->fade, sizeof fade_bits);
    uint64_t on_phase = snw_entry_is(target.entry, SNW_ENTRY_ON_PHASE);
    uint64_t hash = hash_word(hash_word(SNW_HASH_SEED, variant),
                              (uint64_t)fade_bits << 32 | (uint64_t)target.state->index << 1 | on_phase);
    snw_playing bottom = snw_playing_at(graph, stack, source.bottom);
    hash = hash_word(hash, (uint64_t)bottom.state->index);
    hash = hash_words(hash, bottom.tree, snw_tree_end(graph, bottom.state, bottom.tree));
    for (int32_t i = source.bottom + 1; i < index; i++) {
        if (i == source.skipped)
            continue;
        hash = hash_words(hash, &stack->entries[i], &stack->entries[i + 1]);
        hash = hash_words(hash, snw_playing_at(graph, stack, i).tree, snw_playing_at(graph, stack, i + 1).tree);
    }
    const uint8_t *start_tree = snw_tree_end(graph, target.state, target.tree);
    return hash_words(hash, start_tree, snw_tree_end(graph, target.state, start_tree));
}

int32_t snw_find_kept_offset(const snw_offset_shelf *shelf, uint64_t hash, const snw_joint_set *joints) {
    for (int32_t i = shelf->first; i < shelf->first + shelf->count; i++) {
        const snw_offset_label *label = &shelf->labels[i];
        bool has_enough = label->group_count >= joints->group_count && (label->has_channels || !joints->channel_count);
        if (label->hash == hash && has_enough)
            return i;
    }
    return SNW_NONE;
}

// It takes the place of the same offset with fewer joints, or else of the one that has gone longest without use. One
// that the last evaluation used stays, or a crowd that is too large would only ever push out what it needs next.
int32_t snw_keep_offset(const snw_offset_shelf *shelf, uint64_t hash, const snw_joint_set *joints) {
    int32_t chosen = SNW_NONE;
    uint32_t longest = 1;
    for (int32_t i = shelf->first; i < shelf->first + shelf->count; i++) {
        const snw_offset_label *label = &shelf->labels[i];
        uint32_t idle = label->group_count == 0 ? UINT32_MAX - 1 : shelf->now - label->used_at;
        if (label->hash == hash)
            idle = UINT32_MAX;
        if (idle > longest) {
            chosen = i;
            longest = idle;
        }
    }
    if (chosen != SNW_NONE)
        shelf->labels[chosen] = (snw_offset_label){.hash = hash,
                                                   .used_at = shelf->now,
                                                   .group_count = joints->group_count,
                                                   .has_channels = joints->channel_count > 0};
    return chosen;
}
