// The nearest point of a search tree. kernels/search_tree.h draws one.

typedef struct tree_search {
    const snw_search_tree *tree;
    const float *query;
    snw_nearest best;
} tree_search;

SNW_INLINE v8 add_axis_costs(v8 costs, const uint8_t *codes, const float *steps, const float *query, int32_t first,
                             int32_t end) {
    for (int32_t axis = first; axis < end; axis++) {
        v8 place = v8_mul(v8_load_bytes(codes + (size_t)axis * SNW_LANES), v8_set(steps[axis]));
        v8 gap = v8_sub(place, v8_set(query[axis]));
        costs = v8_add(costs, v8_mul(gap, gap));
    }
    return costs;
}

SNW_INLINE void search_block(tree_search *search, int32_t block) {
    const snw_search_tree *tree = search->tree;
    const uint8_t *codes = tree->blocks + (size_t)block * (size_t)tree->axis_count * SNW_LANES;
    v8 to_beat = v8_set(search->best.cost);
    v8 costs = add_axis_costs(v8_set(0), codes, tree->steps, search->query, 0, SNW_BOXED_AXES);
    if (!m8_any(v8_less(costs, to_beat)))
        return;
    costs = add_axis_costs(costs, codes, tree->steps, search->query, SNW_BOXED_AXES, tree->axis_count);
    if (!m8_any(v8_less(costs, to_beat)))
        return;
    float each[SNW_LANES];
    v8_store(each, costs);
    for (int32_t lane = 0; lane < SNW_LANES; lane++)
        if (each[lane] < search->best.cost)
            search->best = (snw_nearest){.cost = each[lane], .point = block * SNW_LANES + lane};
}

// The least that a point in each box can cost.
SNW_INLINE v8 box_costs(const snw_box_group *group, const float *steps, const float *query) {
    v8 costs = v8_set(0);
    SNW_UNROLL
    for (int32_t axis = 0; axis < SNW_BOXED_AXES; axis++) {
        v8 step = v8_set(steps[axis]);
        v8 wanted = v8_set(query[axis]);
        v8 low = v8_mul(v8_load_bytes(group->low[axis]), step);
        v8 high = v8_mul(v8_load_bytes(group->high[axis]), step);
        v8 gap = v8_sub(v8_min(v8_max(wanted, low), high), wanted);
        costs = v8_add(costs, v8_mul(gap, gap));
    }
    return costs;
}

// Nearer boxes go first, since what is found in them rules the others out.
static void search_group(tree_search *search, int32_t level, int32_t group) {
    const snw_search_tree *tree = search->tree;
    v8 costs = box_costs(&tree->groups[level][group], tree->steps, search->query);
    if (!m8_any(v8_less(costs, v8_set(search->best.cost))))
        return;
    float each[SNW_LANES];
    v8_store(each, costs);
    int32_t first = group * SNW_LANES;
    int32_t box_count = SNW_MIN(tree->box_counts[level] - first, SNW_LANES);
    int32_t order[SNW_LANES];
    int32_t count = 0;
    for (int32_t lane = 0; lane < box_count; lane++) {
        order[count] = lane;
        count += each[lane] < search->best.cost;
    }
    for (int32_t i = 1; i < count && level > 0; i++) {
        int32_t lane = order[i];
        int32_t at = i;
        for (; at > 0 && each[order[at - 1]] > each[lane]; at--)
            order[at] = order[at - 1];
        order[at] = lane;
    }
    for (int32_t i = 0; i < count; i++) {
        if (level == 0)
            search_block(search, first + order[i]);
        else if (each[order[i]] < search->best.cost)
            search_group(search, level - 1, first + order[i]);
    }
}

static snw_nearest search_nearest(const snw_search_tree *tree, const float *query, float cost_to_beat) {
    tree_search search = {.tree = tree, .query = query, .best = {.cost = cost_to_beat, .point = SNW_NONE}};
    search_group(&search, tree->level_count - 1, 0);
    return search.best;
}
