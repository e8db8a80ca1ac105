// The Kafka log and its four parts: the producer, the readers, the group member and the watch
// thread.
#ifndef ADAPTERS_LOG_KAFKA_KAFKA_H
#define ADAPTERS_LOG_KAFKA_KAFKA_H

#include "adapters/log/kafka/probe.h"
#include "adapters/log/kafka/unreadable.h"
#include "refold/map.h"

// The advice for when P.desired has lost offsets that the journal refers to.
#define RF_KAFKA_MOVE_ADVICE "export the journal and import it under a new prefix"

// A transient error in one part of the log. It is cleared when that part succeeds, or at `until` if
// the error has not recurred.
typedef struct {
    rf_error error;
    int64_t until;
} rf_kafka_trouble;

// The producer's progress in one partition.
typedef struct {
    size_t in_flight;
    int64_t last_ack;
} rf_kafka_send_state;

typedef struct {
    rf_kafka_client client;           // made for the first append
    rf_kafka_send_state *send_states; // one for each stream
    size_t in_flight;
    int64_t waiting_since;
    rf_error broken; // once set, why this client may send no more
    rf_kafka_trouble trouble;
} rf_kafka_producer;

typedef struct {
    rf_kafka_client client;
    rd_kafka_queue_t *records;
    size_t backlog; // roughly how many bytes were consumed since rf_kafka_watch_nudge
    uint64_t seeks;
    bool fresh; // no record has been consumed since the last seek
    rf_kafka_search search;
    rf_kafka_trouble trouble;
} rf_kafka_reader;

typedef struct {
    const char *name;
    rf_kafka_client client; // made on joining
    rd_kafka_queue_t *queue;
    bool wanted, leaving;
    bool owned[RF_MOST_PARTITIONS], told[RF_MOST_PARTITIONS];
    int64_t leave_by;
    rf_kafka_trouble trouble;
} rf_kafka_member;

// A record of the journal that this process has read.
typedef struct {
    int32_t partition;
    rf_anchor anchor;
} rf_kafka_landmark;

// The watch: a thread that makes the calls that librdkafka offers only in blocking form.
typedef struct rf_kafka_watch rf_kafka_watch;

typedef struct {
    rf_log log;
    rf_arena arena;
    rf_kafka_settings settings;
    bool read_only;
    void (*warn)(const char *line); // may be NULL
    rf_bytes created;               // the journal's first record, which identifies the log
    rf_kafka_landmark newest;       // of the records read so far, by timestamp
    rf_streams streams;
    rf_kafka_client probe;
    rf_kafka_producer producer;
    rf_kafka_reader reader;
    // A separate reader for P.desired, which anyone may write to. It is made for the first read.
    rf_kafka_reader requests;
    rf_map teams; // a reader for each team's topic that has been read
    rf_kafka_member member;
    rf_kafka_watch *watch;
    rf_error unreachable;
    bool told_trouble;
} rf_kafka;

// These functions report a fatal failure in streams.fatal.
void rf_kafka_producer_poll(rf_kafka *k, int64_t now, int64_t *wake);
void rf_kafka_producer_recover(rf_kafka *k);

RF_MUST_CHECK bool rf_kafka_reader_open(rf_kafka *k, rf_error *err);
void rf_kafka_reader_seek(rf_kafka *k, rf_stream *stream, int64_t offset);
void rf_kafka_reader_poll(rf_kafka *k, const rf_log_sink *sink, int64_t now);
void rf_kafka_reader_close(rf_kafka *k);
// The headers borrow their names and values from the message.
rf_header *rf_kafka_headers(rf_arena *arena, const rd_kafka_message_t *message, size_t *count);
// Starts a search in the client's P.desired, for the end of the batch at `base`. The reader had got
// as far as `position`.
rf_kafka_search rf_kafka_search_begin(const rf_kafka_client *client, int64_t base,
                                      int64_t position);

// As in rf_log_ops.
void rf_kafka_read_team(rf_log *log, const char *team, int64_t offset);
rf_team_news rf_kafka_take_team(rf_log *log, const char *team, rf_arena *arena, rf_record *record,
                                rf_error *err);
bool rf_kafka_team_ends(rf_log *log, const char *team, bool ask, int64_t *first, int64_t *next);
void rf_kafka_teams_close(rf_kafka *k);

void rf_kafka_member_poll(rf_kafka *k, const rf_log_sink *sink, int64_t now, int64_t *wake);
void rf_kafka_member_close(rf_kafka *k);

bool rf_kafka_holds(rf_log *log, const rf_bookmark *bookmarks, bool *held, rf_error *err);
bool rf_kafka_group(rf_log *log, rf_arena *arena, rf_group *group, rf_error *err);

rf_kafka_watch *rf_kafka_watch_start(rf_kafka *k, rf_error *err);
// Asks the thread for the end offsets that barriers need, and collects what it has found.
void rf_kafka_watch_poll(rf_kafka *k);
// Whether the log has just passed its checks, so that the journal may be appended to. If not, this
// asks for a check, and `wake_fd` is signalled when the check passes.
bool rf_kafka_watch_allows_appends(rf_kafka_watch *watch);
// Makes the reader fetch again at once if it had stopped on a full queue.
void rf_kafka_watch_nudge(rf_kafka_watch *watch);
// Tells the watch how far P.desired must reach, and which record the topic must still have.
void rf_kafka_watch_expect(rf_kafka_watch *watch, int64_t desired_end, rf_anchor anchor);
void rf_kafka_watch_stop(rf_kafka_watch *watch);

static inline void rf_kafka_note(rf_kafka_trouble *trouble, const rf_error *err, int64_t now) {
    *trouble = (rf_kafka_trouble){*err, now + 10 * RF_SECOND};
}

#endif
