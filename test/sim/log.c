// A log in memory that misbehaves as Kafka may: appends are slow, or report failure and land
// anyway, partitions lag, and the group's members hear of a change at different times. A stream is
// one partition of the journal, or P.desired, which is numbered last.
#include "test/sim/sim.h"

#include <string.h>

#define LONG_DELAY (3 * SIM_TIMEOUT)

typedef struct sim_barrier {
    struct sim_barrier *next;
    uint64_t number;
    int64_t ends[SIM_PARTITIONS];
} barrier;

typedef struct {
    sim_process *process;
    sim_entry *entry;
    void *cookie;
} flight;

static sim_process *process_of(rf_log *log) {
    return (sim_process *)log;
}

static int stream_of(rf_topic topic, int32_t partition) {
    return topic == RF_TOPIC_DESIRED ? sim.partitions : partition;
}

int64_t sim_log_end(int stream) {
    return (int64_t)(sim.streams[stream].size / sizeof(sim_entry *));
}

const sim_entry *sim_log_entry(int stream, int64_t offset) {
    return ((sim_entry **)(void *)sim.streams[stream].data)[offset];
}

int64_t sim_delay(int chance_of_long) {
    return sim_chance(chance_of_long) ? sim_between(0, LONG_DELAY >> sim_pick(8)) : 0;
}

static sim_entry *entry_of(const rf_record *record) {
    sim_entry *entry = rf_alloc(sim.arena, sizeof *entry + record->value.size);
    entry->record = *record;
    entry->record.key = (rf_bytes){0};
    entry->record.value.data = memcpy(entry->bytes, record->value.data, record->value.size);
    rf_header *headers = RF_NEW(sim.arena, rf_header, record->header_count);
    for (size_t i = 0; i < record->header_count; i++) {
        rf_bytes value = record->headers[i].value;
        headers[i] = (rf_header){rf_strdup(sim.arena, record->headers[i].name),
                                 {rf_strndup(sim.arena, value.data, value.size), value.size}};
    }
    entry->record.headers = headers;
    return entry;
}

static void store(void *argument);

// Topics have no order between them, but the checks need the user's requests to be admitted in the
// order sent. So a record waits until those in other topics have been relayed.
static void empty_outbox(void *unused) {
    (void)unused;
    for (sim_entry *entry; (entry = sim.outbox) && sim_others_are_relayed(entry->team);) {
        sim.outbox = entry->next;
        if (entry->team)
            sim_team_store(entry->team, entry);
        else
            store(entry);
    }
}

static void store(void *argument) {
    sim_entry *entry = argument;
    rf_record *record = &entry->record;
    int stream = stream_of(record->topic, record->partition);
    rf_error err;
    record->offset = sim_log_end(stream);
    rf_buf_add(&sim.streams[stream], (const void *)&entry, sizeof(sim_entry *));
    for (int i = 0; i < sim.process_count; i++) {
        sim_process *p = sim.processes[i];
        if (p->streams[stream].stalled_until <= sim.now)
            p->streams[stream].stalled_until = sim.now + sim_delay(sim.faults.slow_delivery);
        if (p->streams[stream].next >= 0)
            sim_wake_by(p, p->streams[stream].stalled_until);
    }
    if (record->topic == RF_TOPIC_DESIRED && sim_note_relayed(entry))
        sim_at(sim.now, empty_outbox, NULL);
    if (record->topic != RF_TOPIC_EVENTS)
        return;
    if (sim_decode(entry, &err))
        sim_watch_event(entry);
    else
        sim_fail("G2: %s", err.text);
}

void sim_log_create(void) {
    rf_event created = {.type = RF_CREATED,
                        .time = sim.now,
                        .created.log_id = SIM_LOG_ID,
                        .created.partitions = sim.partitions,
                        .created.format = RF_FORMAT_VERSION};
    rf_record record = {.topic = RF_TOPIC_EVENTS};
    rf_error err;
    sim.state = rf_state_new(sim.partitions);
    for (int stream = 0; stream <= sim.partitions; stream++)
        sim.streams[stream].arena = sim.arena;
    if (!rf_event_encode(sim.setup.codec, sim.arena, &created, &record.value, &err))
        sim_fail("%s", err.text);
    for (; !sim.failure && record.partition < sim.partitions; record.partition++)
        store(entry_of(&record));
}

void sim_log_request(const rf_request *request, sim_request *note) {
    rf_record record = rf_request_record(sim.arena, request);
    sim_entry *entry = entry_of(&record);
    entry->request = note;
    entry->team = sim_has_topic(request->team) ? request->team : NULL;
    *(sim.outbox ? &sim.outbox_last->next : &sim.outbox) = entry;
    sim.outbox_last = entry;
    sim.requests_sent++;
    empty_outbox(NULL);
}

static void land(void *argument) {
    const flight *f = argument;
    sim_process *p = f->process;
    struct sim_stream *stream =
        &p->streams[stream_of(f->entry->record.topic, f->entry->record.partition)];
    bool was_broken = stream->broken;
    stream->broken |= sim_chance(p->worker ? sim.faults.failed_append : 50);
    if (!stream->broken)
        store(f->entry);
    else if (!was_broken && sim_chance(50))
        sim_at(sim.now + sim_delay(50), store, f->entry);
    if (stream->broken)
        SIM_TRACE(p->name, "an append to partition %d fails", (int)(stream - p->streams));
    int64_t due = sim.now + sim_delay(sim.faults.slow_append);
    stream->last_answer = due > stream->last_answer ? due : stream->last_answer;
    sim_post(p, &p->from_log,
             (sim_message){.due = stream->last_answer,
                           .cookie = f->cookie,
                           .offset = stream->broken ? RF_NONE : f->entry->record.offset});
}

static void append(rf_log *log, const rf_record *record, void *cookie) {
    sim_process *p = process_of(log);
    if (record->topic > RF_TOPIC_EVENTS) { // derived, and read by no worker
        sim_post(p, &p->from_log, (sim_message){.due = sim.now, .cookie = cookie});
        return;
    }
    sim_entry *entry = entry_of(record);
    for (int i = 0; i < sim.partitions; i++)
        entry->horizon.next[i] = p->streams[i].next;
    struct sim_stream *stream = &p->streams[stream_of(record->topic, record->partition)];
    int64_t due = sim.now + sim_between(1, 2) + sim_delay(sim.faults.slow_append);
    stream->last_landing = due > stream->last_landing ? due : stream->last_landing;
    sim_at(stream->last_landing, land,
           rf_memdup(sim.arena, &(flight){p, entry, cookie}, sizeof(flight)));
}

static void recover(rf_log *log) {
    for (int stream = 0; stream <= sim.partitions; stream++)
        process_of(log)->streams[stream].broken = false;
}

static void read_from(rf_log *log, rf_topic topic, int32_t partition, int64_t offset) {
    process_of(log)->streams[stream_of(topic, partition)].next = offset;
}

static void ask_barrier(rf_log *log, uint64_t number) {
    barrier **last = &process_of(log)->barriers;
    while (*last)
        last = &(*last)->next;
    *last = RF_NEW(sim.arena, barrier, 1);
    (*last)->number = number;
    for (int stream = 0; stream < sim.partitions; stream++)
        (*last)->ends[stream] = sim_log_end(stream);
}

static bool ends(rf_log *log, rf_topic topic, int32_t partition, int64_t *first, int64_t *next,
                 rf_error *err) {
    (void)log, (void)err;
    *first = 0;
    *next = sim_log_end(stream_of(topic, partition));
    return true;
}

void sim_rebalance(void) {
    int members[SIM_WORKERS], count = 0;
    bool(*owned)[SIM_PARTITIONS] = rf_alloc(sim.arena, SIM_WORKERS * sizeof *owned);
    for (int i = 0; i < sim.process_count; i++) {
        const sim_process *p = sim.processes[i];
        if (p && p->worker && p->member && !p->evicted)
            members[count++] = i;
    }
    for (int stream = 0; count && stream < sim.partitions; stream++)
        owned[members[sim_pick(count)]][stream] = true;
    for (int i = 0; i < count; i++) {
        sim_process *p = sim.processes[members[i]];
        int64_t due = sim.now + sim_delay(sim.faults.slow_delivery ? 50 : 0);
        p->last_assignment = due > p->last_assignment ? due : p->last_assignment;
        sim_post(p, &p->from_log,
                 (sim_message){.due = p->last_assignment, .owned = owned[members[i]]});
    }
}

static void join(rf_log *log, bool member) {
    process_of(log)->member = member;
    sim_rebalance();
}

static void deliver_records(sim_process *p, const rf_log_sink *sink) {
    for (int i = 0; i <= sim.partitions; i++) {
        struct sim_stream *stream = &p->streams[i];
        if (stream->stalled_until > sim.now)
            sim_wake_by(p, stream->stalled_until);
        while (stream->stalled_until <= sim.now && stream->next >= 0 &&
               stream->next < sim_log_end(i))
            sink->record(sink->context, &sim_log_entry(i, stream->next++)->record);
    }
}

static bool has_passed(const sim_process *p, const barrier *b) {
    for (int stream = 0; stream < sim.partitions; stream++)
        if (p->streams[stream].next < b->ends[stream])
            return false;
    return true;
}

static bool poll_log(rf_log *log, const rf_log_sink *sink, int64_t now, int64_t *wake, // NOLINT
                     rf_error *err) {
    static const rf_error failed = {RF_UNAVAILABLE, "the append timed out"};
    (void)now, (void)wake, (void)err;
    sim_process *p = process_of(log);
    for (const sim_message *message; (message = sim_collect(p, &p->from_log));) {
        if (message->owned)
            sink->assigned(sink->context, message->owned);
        else
            sink->appended(sink->context, message->cookie, message->offset,
                           message->offset == RF_NONE ? &failed : NULL);
    }
    deliver_records(p, sink);
    for (; p->barriers && has_passed(p, p->barriers); p->barriers = p->barriers->next)
        sink->barrier_passed(sink->context, p->barriers->number);
    return true;
}

const rf_log_ops sim_log_ops = {.append = append,
                                .recover = recover,
                                .read = read_from,
                                .barrier = ask_barrier,
                                .ends = ends,
                                .join = join,
                                .poll = poll_log,
                                .read_team = sim_read_team,
                                .take_team = sim_take_team};
