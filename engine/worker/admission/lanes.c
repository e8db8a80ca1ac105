// Sorts records into the teams' lanes, drops repeated copies, and tracks each team's position.
#include "engine/worker/admission/lanes.h"

#include "engine/admission/relayed.h"

#include <stdlib.h>

// A relayed record that was taken.
typedef struct step {
    struct step *next;
    int64_t source; // on P.desired
    rf_anchor at;
} step;

typedef struct {
    rf_team_position marked; // as of the last marker; it owns the team's name
    rf_anchor last;
    rf_assembly *assembly;
    int64_t turn; // when one of its parked requests was last picked, as a count of such turns
    // The steps that a successor would take again, and among them the first that no marker covers.
    step *first, *unmarked, *newest;
} lane;

struct rf_lanes {
    rf_map by_team; // the administrators' lane, which composites use too, is named ""
    int64_t turns;
};

static lane *lane_of(rf_lanes *lanes, const char *team) {
    lane *l = rf_map_get(&lanes->by_team, team);
    if (l)
        return l;
    l = rf_heap_alloc(sizeof *l);
    l->marked = (rf_team_position){rf_heap_strdup(team), RF_NONE, RF_NO_RECORD, RF_NO_RECORD};
    l->last = RF_NO_RECORD;
    l->assembly = *team ? rf_assembly_new_for_team() : rf_assembly_new();
    rf_map_put(&lanes->by_team, l->marked.team, l);
    return l;
}

rf_lanes *rf_lanes_new(const rf_state *state, int64_t start) {
    rf_lanes *lanes = rf_heap_alloc(sizeof *lanes);
    size_t cursor = 0;
    for (const rf_team_position *at; (at = rf_map_next(&state->team_positions, &cursor));) {
        lane *l = lane_of(lanes, at->team);
        l->last = l->marked.before = at->source < start ? at->last : at->before;
    }
    return lanes;
}

static void drop_first(lane *l) {
    step *first = l->first;
    l->first = first->next;
    free(first);
}

void rf_lanes_free(rf_lanes *lanes) {
    size_t cursor = 0;
    for (lane *l; (l = rf_map_next(&lanes->by_team, &cursor));) {
        while (l->first)
            drop_first(l);
        rf_assembly_free(l->assembly);
        free((char *)l->marked.team);
        free(l);
    }
    rf_map_free(&lanes->by_team);
    free(lanes);
}

static void add_step(lane *l, int64_t source, rf_anchor at) {
    step *one = rf_heap_alloc(sizeof *one);
    *one = (step){NULL, source, at};
    *(l->first ? &l->newest->next : &l->first) = one;
    l->newest = one;
    l->unmarked = l->unmarked ? l->unmarked : one;
    l->last = at;
}

bool rf_lanes_add(rf_lanes *lanes, const rf_record *record, const rf_part *part, int64_t now,
                  rf_batch *ended) {
    const rf_request *request = &part->request;
    lane *l = lane_of(lanes, request->parent || !request->team ? "" : request->team);
    rf_relay_stamp stamp;
    if (*l->marked.team && rf_relay_stamp_of(record, &stamp)) {
        if (!rf_same_record(stamp.after, l->last))
            return false;
        add_step(l, record->offset, stamp.at);
    }
    return rf_assembly_add(l->assembly, part, now, ended);
}

int64_t rf_lanes_oldest(const rf_lanes *lanes) {
    int64_t oldest = RF_NONE;
    size_t cursor = 0;
    for (const lane *l; (l = rf_map_next(&lanes->by_team, &cursor));) {
        int64_t offset = rf_assembly_oldest(l->assembly);
        if (offset != RF_NONE && (oldest == RF_NONE || offset < oldest))
            oldest = offset;
    }
    return oldest;
}

bool rf_lanes_overdue(rf_lanes *lanes, int64_t now, int64_t *wake, rf_request *abandon) {
    size_t cursor = 0;
    for (lane *l; (l = rf_map_next(&lanes->by_team, &cursor));) {
        if (rf_assembly_overdue(l->assembly, now, wake, abandon)) {
            abandon->team = l->marked.team;
            return true;
        }
    }
    return false;
}

static lane *next_with_parked(const rf_lanes *lanes) {
    lane *next = NULL;
    size_t cursor = 0;
    for (lane *l; (l = rf_map_next(&lanes->by_team, &cursor));)
        if (rf_assembly_parked(l->assembly) && (!next || l->turn < next->turn))
            next = l;
    return next;
}

const rf_batch *rf_lanes_next_parked(rf_lanes *lanes) {
    lane *next = next_with_parked(lanes);
    if (!next)
        return NULL;
    next->turn = ++lanes->turns;
    return rf_assembly_parked(next->assembly);
}

bool rf_lanes_have_parked(const rf_lanes *lanes) {
    return next_with_parked(lanes) != NULL;
}

rf_anchor rf_lane_last(rf_lanes *lanes, const char *team) {
    return lane_of(lanes, team)->last;
}

void rf_lane_excuse(rf_lanes *lanes, const char *team, int64_t now) {
    rf_assembly_excuse(lane_of(lanes, team)->assembly, now);
}

// Returns whether the marker must list the lane. It must while any of the lane's records are to be
// read again, since another worker's marker may have moved `before` in the meantime.
static bool mark(lane *l, int64_t done, int64_t reread_from) {
    bool listed = l->first && l->first->source <= done;
    for (; l->unmarked && l->unmarked->source <= done; l->unmarked = l->unmarked->next) {
        l->marked.source = l->unmarked->source;
        l->marked.last = l->unmarked->at;
    }
    for (; l->first && l->first->source < reread_from; drop_first(l))
        l->marked.before = l->first->at;
    return listed;
}

void rf_lanes_mark(rf_lanes *lanes, rf_arena *arena, rf_event *marker) {
    rf_team_position *positions = RF_NEW(arena, rf_team_position, lanes->by_team.count);
    size_t cursor = 0;
    marker->admitted.teams = positions;
    for (lane *l; (l = rf_map_next(&lanes->by_team, &cursor));)
        if (mark(l, marker->source, marker->source + 1 - marker->admitted.reread))
            positions[marker->admitted.team_count++] = l->marked;
}
