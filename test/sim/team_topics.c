// The teams' topics, which workers relay to P.desired. Each worker's fetches may stall.
#include "engine/admission/relayed.h"
#include "test/sim/sim.h"

static int index_of(const char *team) {
    int i = 0;
    while (i < SIM_TEAM_TOPICS - 1 && sim.team_topics[i].team &&
           !rf_eq(sim.team_topics[i].team, team))
        i++;
    sim_team_topic *topic = &sim.team_topics[i];
    if (!topic->team)
        *topic = (sim_team_topic){rf_strdup(sim.arena, team), .entries.arena = sim.arena};
    if (!rf_eq(topic->team, team))
        sim_fail("the simulator has topics for only %d teams", SIM_TEAM_TOPICS);
    return i;
}

static int64_t end_of(int topic) {
    return (int64_t)(sim.team_topics[topic].entries.size / sizeof(sim_entry *));
}

static const sim_entry *entry_at(int topic, int64_t offset) {
    return ((sim_entry **)(void *)sim.team_topics[topic].entries.data)[offset];
}

void sim_team_store(const char *team, sim_entry *entry) {
    int topic = index_of(team);
    entry->record.offset = end_of(topic);
    entry->record.time = sim.now;
    rf_buf_add(&sim.team_topics[topic].entries, (const void *)&entry, sizeof(sim_entry *));
    for (int i = 0; i < sim.process_count; i++) {
        sim_process *p = sim.processes[i];
        struct sim_stream *stream = &p->team_streams[topic];
        if (stream->stalled_until <= sim.now)
            stream->stalled_until = sim.now + sim_delay(sim.faults.slow_delivery);
        sim_wake_by(p, stream->stalled_until);
    }
}

bool sim_note_relayed(sim_entry *copy) {
    RF_SCRATCH(scratch);
    rf_relay_stamp stamp;
    if (!rf_relay_stamp_of(&copy->record, &stamp))
        return false;
    int topic = index_of(rf_decode(&scratch, &copy->record, NULL).request.team);
    copy->request = entry_at(topic, stamp.at.offset)->request;
    sim.team_topics[topic].relayed += stamp.at.offset == sim.team_topics[topic].relayed;
    sim.last_activity = sim.now;
    return true;
}

bool sim_others_are_relayed(const char *team) {
    for (int topic = 0; topic < SIM_TEAM_TOPICS; topic++)
        if (sim.team_topics[topic].relayed < end_of(topic) &&
            !rf_eq(sim.team_topics[topic].team, team))
            return false;
    return true;
}

void sim_read_team(rf_log *log, const char *team, int64_t offset) {
    int topic = index_of(team);
    ((sim_process *)log)->team_streams[topic].next = offset < end_of(topic) ? offset : 0;
}

rf_team_news sim_take_team(rf_log *log, const char *team, rf_arena *arena, rf_record *record,
                           rf_error *err) {
    (void)arena, (void)err;
    sim_process *p = (sim_process *)log;
    int topic = index_of(team);
    struct sim_stream *stream = &p->team_streams[topic];
    if (stream->stalled_until > sim.now) {
        sim_wake_by(p, stream->stalled_until);
        return RF_TEAM_FETCHING;
    }
    if (stream->next == end_of(topic))
        return RF_TEAM_AT_END;
    *record = entry_at(topic, stream->next++)->record;
    return RF_TEAM_RECORD;
}

void sim_check_team_topics(void) {
    for (int topic = 0; topic < SIM_TEAM_TOPICS; topic++)
        for (int64_t offset = 0; offset < end_of(topic); offset++)
            if (!entry_at(topic, offset)->request->answered)
                sim_fail("G3: a request of team %s was lost", sim.team_topics[topic].team);
}
