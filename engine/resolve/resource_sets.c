// Keeps each set's links in doubly linked lists, one per role.
#include "engine/resolve/resource_sets.h"

#include <stdlib.h>
#include <string.h>

rf_graph_set *rf_graph_set_need(rf_map *sets, const char *name) {
    rf_graph_set *set = rf_map_get(sets, name);
    if (set)
        return set;
    size_t size = strlen(name) + 1;
    set = rf_heap_alloc(sizeof *set + size);
    memcpy(set->name, name, size);
    rf_map_put(sets, set->name, set);
    return set;
}

void rf_graph_set_release(rf_map *sets, rf_graph_set *set) {
    if (set->to_wake || set->links[RF_MEMBER] || set->links[RF_WATCHER] || set->links[RF_PICKER])
        return;
    rf_map_remove(sets, set->name);
    free(set);
}

void rf_graph_sets_free(rf_map *sets) {
    size_t cursor = 0;
    for (rf_graph_set *set; (set = rf_map_next(sets, &cursor));)
        free(set);
    rf_map_free(sets);
}

void rf_plan_link(rf_link_plan *plan, rf_graph_set *set, rf_role role) {
    rf_buf_add(plan, &(rf_link){.set = set, .role = role}, sizeof(rf_link));
}

static void attach(rf_link *link) {
    rf_link **head = &link->set->links[link->role];
    link->next = *head;
    link->back = head;
    if (link->next)
        link->next->back = &link->next;
    *head = link;
    link->set->counts[link->role]++;
}

static void detach(rf_map *sets, const rf_link *link) {
    *link->back = link->next;
    if (link->next)
        link->next->back = link->back;
    link->set->counts[link->role]--;
    rf_graph_set_release(sets, link->set);
}

void rf_links_replace(rf_map *sets, rf_links *links, uint32_t resource, const rf_link_plan *plan) {
    rf_links old = *links;
    *links = (rf_links){NULL, (uint32_t)(plan->size / sizeof(rf_link))};
    if (links->count)
        links->items = memcpy(rf_heap_alloc(plan->size), plan->data, plan->size);
    for (uint32_t i = 0; i < links->count; i++) {
        links->items[i].resource = resource;
        attach(&links->items[i]);
    }
    for (uint32_t i = 0; i < old.count; i++)
        detach(sets, &old.items[i]);
    free(old.items);
}

bool rf_links_have(const rf_links *links, const rf_graph_set *set, rf_role role) {
    for (uint32_t i = 0; i < links->count; i++)
        if (links->items[i].set == set && links->items[i].role == role)
            return true;
    return false;
}
