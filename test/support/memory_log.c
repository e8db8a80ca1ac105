// Implements rf_log_ops on topics in memory.
#include "test/support/memory_log.h"

#include "refold/codec.h"
#include "test/support/check.h"

typedef struct memory_append {
    struct memory_append *next;
    rf_record record;
    void *cookie;
} pending;

static rf_bytes copy_bytes(rf_arena *arena, rf_bytes bytes) {
    return bytes.data ? (rf_bytes){rf_strndup(arena, bytes.data, bytes.size), bytes.size} : bytes;
}

static rf_record copy_record(rf_arena *arena, const rf_record *record) {
    rf_record copy = *record;
    rf_header *headers = RF_NEW(arena, rf_header, record->header_count);
    for (size_t i = 0; i < record->header_count; i++)
        headers[i] = (rf_header){rf_strdup(arena, record->headers[i].name),
                                 copy_bytes(arena, record->headers[i].value)};
    copy.key = (rf_bytes){0};
    copy.value = copy_bytes(arena, record->value);
    copy.headers = headers;
    return copy;
}

memory_topic *memory_topic_for(memory_cluster *cluster, rf_topic topic, int32_t partition) {
    return &cluster->topics[topic == RF_TOPIC_EVENTS
                                ? partition
                                : MEMORY_PARTITIONS + (topic != RF_TOPIC_DESIRED)];
}

void memory_store(memory_cluster *cluster, memory_topic *topic, const rf_record *record) {
    if (!topic->records)
        topic->records = RF_NEW(cluster->arena, rf_record, MEMORY_RECORDS);
    CHECK(topic->end < MEMORY_RECORDS);
    rf_record *stored = &topic->records[topic->end];
    *stored = copy_record(cluster->arena, record);
    stored->offset = topic->end++;
    stored->time = cluster->now;
}

memory_cluster *memory_cluster_new(rf_arena *arena) {
    memory_cluster *cluster = RF_NEW(arena, memory_cluster, 1);
    *cluster = (memory_cluster){arena, .now = RF_HOUR};
    rf_error err;
    rf_codec *codec = rf_codec_new(&err);
    rf_event created = {RF_CREATED, .created = {"memory", MEMORY_PARTITIONS, RF_FORMAT_VERSION}};
    rf_record record = {.topic = RF_TOPIC_EVENTS};
    CHECK(rf_event_encode(codec, arena, &created, &record.value, &err));
    for (; record.partition < MEMORY_PARTITIONS; record.partition++)
        memory_store(cluster, &cluster->topics[record.partition], &record);
    rf_codec_free(codec);
    return cluster;
}

static void append(rf_log *log, const rf_record *record, void *cookie) {
    memory_client *c = (memory_client *)log;
    size_t size = record->value.size;
    for (size_t i = 0; i < record->header_count; i++)
        size += record->headers[i].value.size;
    CHECK(size <= RF_LARGEST_RECORD);
    pending *one = RF_NEW(c->cluster->arena, pending, 1);
    *one = (pending){NULL, copy_record(c->cluster->arena, record), cookie};
    *(c->first ? &c->last->next : &c->first) = one;
    c->last = one;
}

static void recover(rf_log *log) {
    ((memory_client *)log)->broken = false;
}

static void read_from(rf_log *log, rf_topic topic, int32_t partition, int64_t offset) {
    ((memory_client *)log)->next[topic == RF_TOPIC_EVENTS ? partition : MEMORY_PARTITIONS] = offset;
}

static void ask_barrier(rf_log *log, uint64_t barrier) {
    ((memory_client *)log)->barrier = barrier;
}

static bool ends(rf_log *log, rf_topic topic, int32_t partition, int64_t *first, int64_t *next,
                 rf_error *err) {
    (void)err;
    *first = 0;
    *next = memory_topic_for(((memory_client *)log)->cluster, topic, partition)->end;
    return true;
}

static void join(rf_log *log, bool member) {
    ((memory_client *)log)->joined = member;
}

// The first append that fails is stored all the same, as after a lost acknowledgement.
static void answer_appends(memory_client *c, const rf_log_sink *sink) {
    static const rf_error failed = {RF_UNAVAILABLE, "the append timed out"};
    const pending *one = c->first;
    c->first = NULL;
    for (size_t n = 1; one; one = one->next, n++) {
        memory_topic *topic =
            memory_topic_for(c->cluster, one->record.topic, one->record.partition);
        if (!c->broken && one->record.topic != RF_TOPIC_STATUS)
            memory_store(c->cluster, topic, &one->record);
        c->broken |= n == c->failing_from;
        sink->appended(sink->context, one->cookie, c->broken ? RF_NONE : topic->end - 1,
                       c->broken ? &failed : NULL);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter)
static bool poll_log(rf_log *log, const rf_log_sink *sink, int64_t now, int64_t *wake,
                     rf_error *err) {
    (void)now, (void)wake, (void)err;
    memory_client *c = (memory_client *)log;
    answer_appends(c, sink);
    if (c->joined)
        sink->assigned(sink->context, (bool[MEMORY_PARTITIONS]){true, true});
    c->joined = false;
    bool at_end = true;
    for (int i = 0; i <= MEMORY_PARTITIONS; i++) {
        const memory_topic *topic = &c->cluster->topics[i];
        size_t left = c->most_delivered ? c->most_delivered : SIZE_MAX;
        for (; left && c->next[i] >= 0 && c->next[i] < topic->end; left--)
            sink->record(sink->context, &topic->records[c->next[i]++]);
        at_end &= i == MEMORY_PARTITIONS || c->next[i] == topic->end;
    }
    if (at_end && c->barrier)
        sink->barrier_passed(sink->context, c->barrier);
    c->most_delivered = c->failing_from = 0;
    return true;
}

static void read_team(rf_log *log, const char *team, int64_t offset) {
    memory_client *c = (memory_client *)log;
    c->team_next[*team - 'a'] = offset < c->cluster->teams[*team - 'a'].end ? offset : 0;
}

static rf_team_news take_team(rf_log *log, const char *team, rf_arena *arena, rf_record *record,
                              rf_error *err) {
    (void)arena;
    memory_client *c = (memory_client *)log;
    const memory_topic *topic = &c->cluster->teams[*team - 'a'];
    int64_t *next = &c->team_next[*team - 'a'];
    CHECK(*next >= 0);
    if (topic->unreadable) {
        rf_fail(err, RF_UNAVAILABLE, "the topic is unreadable");
        return RF_TEAM_FAILED;
    }
    *next = *next < topic->first || *next > topic->end ? topic->first : *next;
    if (*next == topic->end)
        return RF_TEAM_AT_END;
    *record = topic->records[(*next)++];
    return RF_TEAM_RECORD;
}

memory_client *memory_client_new(memory_cluster *cluster) {
    static const rf_log_ops ops = {.append = append,
                                   .recover = recover,
                                   .read = read_from,
                                   .barrier = ask_barrier,
                                   .ends = ends,
                                   .join = join,
                                   .poll = poll_log,
                                   .read_team = read_team,
                                   .take_team = take_team};
    memory_client *c = RF_NEW(cluster->arena, memory_client, 1);
    c->log = (rf_log){.ops = &ops, .name = "memory", .partitions = MEMORY_PARTITIONS, .fd = -1};
    c->cluster = cluster;
    c->next[MEMORY_PARTITIONS] = RF_NONE;
    return c;
}
