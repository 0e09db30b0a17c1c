#include "world/misuse.h"
#include "world/record/recorder.h"

#include "sinew/scene.h"

#include <string.h>

_Static_assert(sizeof(snw_link_data) == 16, "padding would differ between CPUs");

void snw_make_follows(snw_world *world) {
    snw_follows *follows = &world->follows;
    int32_t capacity = (int32_t)world->desc.max_follows;
    if (capacity == 0)
        return;
    int32_t most_partners = 2 * capacity;
    follows->table_size = 4;
    while (follows->table_size < 2 * (uint32_t)most_partners)
        follows->table_size *= 2;
    follows->items = SNW_NEW(&world->arena, snw_follow_item, capacity);
    follows->partners = SNW_NEW(&world->arena, snw_partner, follows->table_size);
    follows->has_partners = SNW_NEW(&world->arena, bool, SNW_MAX_GRAPHS);
}

static uint32_t tag_of_handle(snw_instance instance) {
    return (uint32_t)(instance.id >> SNW_INDEX_BITS) & ((1U << SNW_TAG_BITS) - 1);
}

// Where an instance is in the table, or the gap where it would go.
static snw_partner *find_partner_place(const snw_follows *follows, snw_instance instance) {
    const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
    uint32_t mask = follows->table_size - 1;
    uint32_t at = (uint32_t)(instance.id * golden_ratio >> 37) & mask;
    while (follows->partners[at].instance.id != 0 && follows->partners[at].instance.id != instance.id)
        at = (at + 1) & mask;
    return &follows->partners[at];
}

snw_partner *snw_find_partner(const snw_follows *follows, snw_instance instance) {
    snw_partner *partner = follows->count > 0 ? find_partner_place(follows, instance) : NULL;
    return partner && partner->instance.id != 0 ? partner : NULL;
}

static snw_partner *add_partner(const snw_follows *follows, snw_instance instance) {
    snw_partner *partner = find_partner_place(follows, instance);
    partner->instance = instance;
    follows->has_partners[tag_of_handle(instance)] = true;
    return partner;
}

static void add_follow(snw_follows *follows, snw_instance follower, snw_instance leader, snw_link_data data) {
    snw_follow_item *item = &follows->items[follows->count++];
    snw_partner *leading = add_partner(follows, leader);
    snw_partner *following = add_partner(follows, follower);
    item->follower = follower;
    item->leader = leader;
    item->link.data = data;
    item->link.range_count = 0;
    item->link.next_lead = leading->leads;
    item->link.next_follow = following->follows;
    leading->leads = &item->link;
    following->follows = &item->link;
}

static void clear_follows(snw_follows *follows) {
    if (follows->count == 0)
        return;
    memset(follows->partners, 0, follows->table_size * sizeof *follows->partners);
    memset(follows->has_partners, 0, SNW_MAX_GRAPHS * sizeof *follows->has_partners);
    follows->count = 0;
}

static bool has_layer(const snw_world *world, snw_instance instance, int32_t layer) {
    snw_found found;
    return snw_find(world, instance, &found) && snw_is_index(layer, found.pool->graph->info.layer_count);
}

static bool is_live_follow(const snw_world *world, const snw_follow_item *item) {
    return has_layer(world, item->follower, item->link.data.follower_layer) &&
           has_layer(world, item->leader, item->link.data.leader_layer);
}

static int32_t count_live_follows(const snw_world *world) {
    int32_t count = 0;
    for (int32_t i = 0; i < world->follows.count; i++)
        count += is_live_follow(world, &world->follows.items[i]);
    return count;
}

static void sweep_follows(snw_world *world) {
    snw_follows *follows = &world->follows;
    int32_t count = follows->count;
    if (count_live_follows(world) == count)
        return;
    clear_follows(follows);
    for (const snw_follow_item *item = follows->items; item < follows->items + count; item++)
        if (is_live_follow(world, item))
            add_follow(follows, item->follower, item->leader, item->link.data);
}

static snw_follow_item *item_of_link(snw_follow_link *link) {
    return (snw_follow_item *)link;
}

// NULL if the layer follows none.
static snw_follow_item *find_follow(const snw_world *world, snw_instance follower, int32_t layer) {
    const snw_partner *partner = snw_find_partner(&world->follows, follower);
    for (snw_follow_link *link = partner ? partner->follows : NULL; link; link = link->next_follow)
        if (link->data.follower_layer == layer && is_live_follow(world, item_of_link(link)))
            return item_of_link(link);
    return NULL;
}

typedef void partner_fn(snw_world *world, snw_partner *partner, void *user);

static snw_partner *reach_partner(const snw_follows *follows, snw_partner *partner, snw_partner *from) {
    partner->walk = follows->walks;
    partner->reached_from = from;
    partner->next_link = partner->follows;
    return partner;
}

// Visits a partner after all that it follows, however indirectly, but none that the walk in hand has reached already.
// A chain may be too long for recursion.
static void visit_leaders_first(snw_world *world, snw_partner *partner, partner_fn *visit, void *user) {
    const snw_follows *follows = &world->follows;
    if (partner->walk == follows->walks)
        return;
    reach_partner(follows, partner, NULL);
    while (partner) {
        snw_follow_link *link = partner->next_link;
        if (!link) {
            if (visit)
                visit(world, partner, user);
            partner = partner->reached_from;
            continue;
        }
        partner->next_link = link->next_follow;
        snw_partner *leader = find_partner_place(follows, item_of_link(link)->leader);
        if (leader->walk != follows->walks && is_live_follow(world, item_of_link(link)))
            partner = reach_partner(follows, leader, partner);
    }
}

static bool would_close_cycle(snw_world *world, snw_instance follower, snw_instance leader) {
    snw_partner *following = snw_find_partner(&world->follows, follower);
    snw_partner *leading = snw_find_partner(&world->follows, leader);
    if (!following || !leading || !following->leads)
        return follower.id == leader.id;
    world->follows.walks++;
    visit_leaders_first(world, leading, NULL, NULL);
    return following->walk == world->follows.walks;
}

static snw_status check_follow_layer(const snw_world *world, snw_instance instance, int32_t layer, const char *whose,
                                     snw_error *error) {
    snw_found found;
    if (!snw_find(world, instance, &found))
        return snw_set_error(error, SNW_ERROR_STALE, "the %s has been killed, or belongs to another world", whose);
    if (layer == SNW_NONE)
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "the %s's layer is SNW_NONE; is its name misspelt?", whose);
    int32_t count = found.pool->graph->info.layer_count;
    if (!snw_is_index(layer, count))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "there is no layer %d; the %s's graph has %d", layer, whose,
                             count);
    return SNW_OK;
}

static snw_status check_follow(snw_world *world, snw_instance follower, const snw_follow_desc *desc, snw_error *error) {
    snw_status status = check_follow_layer(world, desc->leader, desc->layer, "leader", error);
    if (status != SNW_OK)
        return status;
    if (!snw_is_duration(desc->fade))
        return snw_set_error(error, SNW_ERROR_ARGUMENT, "`fade` is %g, but must be from 0 to %d seconds",
                             (double)desc->fade, SNW_MAX_STEP_SECONDS);
    if (would_close_cycle(world, follower, desc->leader))
        return snw_set_error(error, SNW_ERROR_ARGUMENT,
                             "the leader is the follower, or follows it; followers cannot form a cycle");
    return SNW_OK;
}

static bool is_same_follow(const snw_follow_item *item, const snw_follow_desc *desc) {
    return item->leader.id == desc->leader.id && item->link.data.leader_layer == desc->layer &&
           (item->link.data.copies_states != 0) == desc->copies_states;
}

snw_status snw_follow(snw_world *world, snw_instance follower, int32_t layer, const snw_follow_desc *desc,
                      snw_error *error) {
    snw_status status = check_follow_layer(world, follower, layer, "follower", error);
    if (status != SNW_OK)
        return status;
    snw_follow_item *old = find_follow(world, follower, layer);
    if (!desc) {
        if (old)
            old->follower.id = 0;
        snw_log_call(world, follower, SNW_LOGGED_FOLLOW, layer, NULL, 0);
        return SNW_OK;
    }
    snw_follow_desc wanted;
    snw_error own;
    if (!SNW_READ_DESC(snw_follow_desc, &wanted, desc, &own))
        return snw_set_error(error, own.status, "%s", own.message);
    status = check_follow(world, follower, &wanted, error);
    if (status != SNW_OK || (old && is_same_follow(old, &wanted)))
        return status;

    if (old)
        old->follower.id = 0;
    if (world->follows.count == world->desc.max_follows)
        sweep_follows(world);
    if (world->follows.count == world->desc.max_follows)
        return snw_set_error(error, SNW_ERROR_FULL,
                             "the world has room for %d layers to follow; raise max_follows in its snw_world_desc",
                             (int)world->desc.max_follows);
    snw_link_data data = {.catch_up = snw_ticks(wanted.fade),
                          .leader_layer = (int16_t)wanted.layer,
                          .follower_layer = (int16_t)layer,
                          .seen_state = SNW_NONE,
                          .copies_states = wanted.copies_states};
    add_follow(&world->follows, follower, wanted.leader, data);
    if (world->recorder)
        snw_log_follow(world->recorder, &world->follows.items[world->follows.count - 1]);
    return SNW_OK;
}

void snw_end_follows_of(snw_world *world, snw_instance instance) {
    for (int32_t i = 0; i < world->follows.count; i++) {
        snw_follow_item *item = &world->follows.items[i];
        if (item->leader.id == instance.id || item->follower.id == instance.id)
            item->follower.id = 0;
    }
}

snw_instance snw_get_leader(const snw_world *world, snw_instance follower, int32_t layer) {
    const snw_follow_item *item = find_follow(world, follower, layer);
    return item ? item->leader : (snw_instance){0};
}

static void update_partner(snw_world *world, snw_partner *partner, void *user) {
    snw_update_time *time = user;
    snw_event_list *list = &world->follows.events;
    snw_found found;
    if (!snw_find(world, partner->instance, &found))
        return;
    if (!snw_is_awake(found.pool, found.index)) {
        snw_stand_still(&found.animator, partner->leads, time->ticks);
        return;
    }
    partner->first_event = list->count;
    list->capacity = list->count < world->event_room.total ? list->count + world->event_room.per_instance : 0;
    snw_tell_closings(&world->closings, found.record, list);
    const snw_body *body = snw_body_of(found.pool, found.index);
    time->stride = body ? snw_body_stride(body) : 0;
    snw_update_partner(&found.animator, time, partner->instance, list, partner->leads, partner->follows);
    partner->event_count = list->count - partner->first_event;
}

void snw_update_partners(snw_world *world, int64_t ticks) {
    snw_follows *follows = &world->follows;
    sweep_follows(world);
    snw_update_time time = {.ticks = ticks};
    follows->walks++;
    for (int32_t i = 0; i < follows->count; i++)
        visit_leaders_first(world, find_partner_place(follows, follows->items[i].follower), update_partner, &time);
    // No snapshot that a world has written holds a cycle, but in one that does, a follower must find no old ranges.
    for (int32_t i = 0; i < follows->count; i++)
        follows->items[i].link.range_count = 0;
}

typedef struct stored_follow {
    snw_instance follower;
    snw_instance leader;
    snw_link_data data;
} stored_follow;

void snw_write_follows(snw_stream *stream, const snw_world *world) {
    for (int32_t i = 0; i < world->follows.count; i++) {
        const snw_follow_item *item = &world->follows.items[i];
        stored_follow stored = {.follower = item->follower, .leader = item->leader, .data = item->link.data};
        if (is_live_follow(world, item))
            SNW_STREAM(stream, stored);
    }
}

// Handles and layers that do not exist are harmless, as the next update drops them.
bool snw_check_follows(snw_stream *stream, const snw_world *world, snw_error *error) {
    int64_t count = 0;
    for (; !stream->failed && stream->position < stream->size; count++) {
        stored_follow stored = {.data.catch_up = 0};
        SNW_STREAM(stream, stored);
        snw_stream_require(stream, stored.follower.id != 0 && stored.leader.id != 0);
        snw_stream_require(stream, stored.follower.id != stored.leader.id);
        snw_stream_require(stream,
                           stored.data.catch_up >= 0 && stored.data.catch_up <= snw_ticks(SNW_MAX_STEP_SECONDS));
    }
    if (stream->failed || count <= world->desc.max_follows)
        return true;
    return snw_fail(error, SNW_ERROR_FULL,
                    "the snapshot has %lld layers that follow, but the world's max_follows is %d", (long long)count,
                    (int)world->desc.max_follows);
}

void snw_restore_follows(snw_stream *stream, snw_world *world) {
    clear_follows(&world->follows);
    while (stream->position < stream->size) {
        stored_follow stored;
        SNW_STREAM(stream, stored);
        add_follow(&world->follows, stored.follower, stored.leader, stored.data);
    }
}

static int16_t move_layer_index(const snw_graph *old, const snw_graph *fresh, int32_t layer) {
    bool is_known = snw_is_index(layer, old->info.layer_count);
    return (int16_t)(is_known ? snw_graph_find_layer(fresh, old->layers[layer].name) : SNW_NONE);
}

static int16_t move_state_index(const snw_graph *old, const snw_graph *fresh, int32_t state) {
    if (!snw_is_index(state, old->info.state_count))
        return SNW_NONE;
    const snw_state_info *info = &old->states[state].info;
    return (int16_t)snw_graph_find_state(fresh, old->layers[info->layer].name, info->name);
}

void snw_move_follows(snw_world *world, uint32_t tag, const snw_graph *old, const snw_graph *fresh) {
    for (int32_t i = 0; i < world->follows.count; i++) {
        snw_follow_item *item = &world->follows.items[i];
        snw_link_data *data = &item->link.data;
        if (tag_of_handle(item->follower) == tag)
            data->follower_layer = move_layer_index(old, fresh, data->follower_layer);
        if (tag_of_handle(item->leader) == tag) {
            data->leader_layer = move_layer_index(old, fresh, data->leader_layer);
            data->seen_state = move_state_index(old, fresh, data->seen_state);
        }
    }
}
