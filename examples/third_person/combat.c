#include "third_person/combat.h"

combat combat_create(const hero *h) {
    const snw_graph *graph = snw_get_graph(h->world, h->instance);
    return (combat){.attack = snw_graph_find_param(graph, "attack"),
                    .parry = snw_graph_find_param(graph, "parry"),
                    .change = snw_graph_find_param(graph, "change"),
                    .guarding = snw_graph_find_param(graph, "guarding"),
                    .two_handed = snw_graph_find_param(graph, "two_handed"),
                    .hand = snw_graph_find_socket(graph, "weapon"),
                    .back = snw_graph_find_socket(graph, "back"),
                    .hit = snw_id_of("hit"),
                    .exchange = snw_id_of("exchange")};
}

void combat_steer(const combat *c, const hero *h, const hero_orders *orders) {
    if (orders->attacks)
        snw_trigger(h->world, h->instance, c->attack);
    if (orders->parries)
        snw_trigger(h->world, h->instance, c->parry);
    if (orders->changes_weapon)
        snw_trigger(h->world, h->instance, c->change);
    snw_set_bool(h->world, h->instance, c->guarding, orders->guards);
}

// The hand is at the back just now, so both weapons are in the same place.
static void exchange_weapons(combat *c, const hero *h) {
    c->held = c->held == SWORD ? MAUL : SWORD;
    snw_use_set(h->world, h->instance, snw_id_of(c->held == MAUL ? "maul" : "default"), 0.2f);
    snw_set_bool(h->world, h->instance, c->two_handed, c->held == MAUL);
}

void combat_listen(combat *c, const hero *h) {
    int32_t count;
    const snw_event *events = snw_world_events(h->world, &count, NULL);
    for (int32_t i = 0; i < count; i++) {
        const snw_event_detail *detail = snw_world_event_data(h->world, i);
        if (events[i].instance.id != h->instance.id)
            continue;
        // A cancelled blow plays on as it fades. Its window may still be open, or be yet to open.
        if (events[i].kind == SNW_EVENT_LEFT && events[i].layer == c->striker)
            c->damage = 0;
        if (detail->is_leaving)
            continue;
        if (detail->id.hash == c->hit.hash) {
            c->damage = events[i].kind == SNW_EVENT_BEGIN ? detail->number : 0;
            c->blow += events[i].kind == SNW_EVENT_BEGIN;
            c->striker = events[i].layer;
        }
        if (detail->id.hash == c->exchange.hash)
            exchange_weapons(c, h);
    }
}

snw_matrix combat_place(const combat *c, const hero *h, weapon which) {
    snw_matrix socket;
    snw_get_socket(h->world, h->instance, which == c->held ? c->hand : c->back, &socket);
    socket = snw_matrix_mul(&h->placement, &socket);
    return game_placement(snw_matrix_position(&socket), snw_matrix_to_transform(&socket).rotation, 1);
}
