// Finds the teams, and relays a burst for each team whose last burst has been taken.
#include "engine/worker/admission/relay.h"

#include "engine/admission/relayed.h"
#include "engine/worker/admission/team_topic.h"
#include "engine/worker/common/append.h"

#include <stdlib.h>
#include <string.h>

// Requests are limited too, because each may cost admission a round trip to the log.
enum { BURST_RECORDS = 500, BURST_REQUESTS = 32, BURST_BYTES = 1 << 20 };

typedef struct rf_relayed_team {
    struct rf_relayed_team *next;
    rf_relay *relay;
    const rf_resource *resource; // the Team. A deleted one's requests are relayed, to be rejected
    rf_team_topic topic;
    bool started;
    rf_anchor relayed; // the last record that was copied
    rf_ticket ticket;
    size_t in_flight;
    int64_t burst_end; // on P.desired: the last copy
} team;

static void on_copied(rf_worker *w, rf_ticket *ticket, int64_t offset, const rf_error *err) {
    (void)w;
    team *t = RF_OWNER(ticket, team, ticket);
    t->in_flight--;
    t->relay->in_flight--;
    t->relay->failed |= err != NULL;
    t->burst_end = offset;
}

static bool is_relayed(const rf_relay *relay, const rf_resource *resource) {
    const team *t = relay->teams;
    while (t && t->resource != resource)
        t = t->next;
    return t != NULL;
}

// The state never forgets a Team, so their number shows whether there is a new one.
static void find_teams(const rf_worker *w, rf_relay *relay) {
    size_t cursor = 0;
    for (const rf_resource *resource; relay->count < w->state->teams.count &&
                                      (resource = rf_map_next(&w->state->teams, &cursor));) {
        if (is_relayed(relay, resource))
            continue;
        team *t = rf_heap_alloc(sizeof *t);
        *t = (team){relay->teams,
                    relay,
                    resource,
                    .topic.team = resource->key + strlen(RF_TEAM_ID "/"),
                    .ticket.appended = on_copied,
                    .burst_end = RF_NONE};
        relay->teams = t;
        relay->count++;
    }
}

static bool awaits_admission(const team *t, const rf_inbox *inbox) {
    return t->in_flight || inbox->taken < t->burst_end;
}

static bool is_at_rest(const team *t, const rf_inbox *inbox) {
    return !awaits_admission(t, inbox) && (t->topic.news == RF_TEAM_AT_END || t->topic.failing);
}

static void relay_burst(rf_worker *w, team *t) {
    size_t requests = 0, bytes = 0;
    for (size_t records = 0;
         records < BURST_RECORDS && requests < BURST_REQUESTS && bytes < BURST_BYTES; records++) {
        RF_SCRATCH(scratch);
        rf_record record;
        if (!rf_team_topic_next(w, &t->topic, rf_exists(t->resource), &scratch, &record)) {
            if (t->topic.news != RF_TEAM_RECORD)
                return;
            continue;
        }
        rf_record copy = rf_relayed_record(&scratch, &record, t->topic.team, t->relayed);
        t->relayed = (rf_anchor){record.offset, record.time};
        requests += !rf_decode(&scratch, &copy, NULL).request.following;
        bytes += copy.value.size;
        for (size_t i = 0; i < copy.header_count; i++)
            bytes += sizeof(rf_header) + copy.headers[i].value.size;
        t->in_flight++;
        t->relay->in_flight++;
        rf_append_record(w, &copy, &t->ticket);
    }
}

static void tick_team(rf_worker *w, team *t, rf_inbox *inbox, int64_t *wake) {
    if (!awaits_admission(t, inbox)) {
        // The two differ if admission took another worker's copies, and dropped this one's.
        rf_anchor taken = rf_lane_last(inbox->lanes, t->topic.team);
        if (!t->started || !rf_same_record(taken, t->relayed))
            rf_team_topic_start(w, &t->topic, taken);
        t->started = true;
        t->relayed = taken;
        relay_burst(w, t);
    }
    if (!is_at_rest(t, inbox))
        rf_lane_excuse(inbox->lanes, t->topic.team, w->now);
    if (!awaits_admission(t, inbox) && (rf_exists(t->resource) || !t->topic.failing))
        rf_wake_at(rf_team_topic_due(w, &t->topic), wake);
}

void rf_relay_tick(rf_worker *w, rf_relay *relay, rf_inbox *inbox, int64_t *wake) {
    if (!w->log->ops->read_team)
        return;
    find_teams(w, relay);
    for (team *t = relay->teams; t; t = t->next)
        tick_team(w, t, inbox, wake);
}

bool rf_relay_is_idle(const rf_worker *w, const rf_relay *relay, const rf_inbox *inbox) {
    for (const team *t = relay->teams; t; t = t->next)
        if (!is_at_rest(t, inbox))
            return false;
    return !w->log->ops->read_team || relay->count == w->state->teams.count;
}

void rf_relay_stop(rf_worker *w, rf_relay *relay) {
    for (team *t = relay->teams; t; t = t->next) {
        if (t->started)
            rf_team_topic_stop(w, &t->topic);
        t->started = false;
    }
}

void rf_relay_free(rf_relay *relay) {
    while (relay->teams) {
        team *t = relay->teams;
        relay->teams = t->next;
        free(t);
    }
}
