// The log: four topics of ordered, durable records. Kafka, SQLite and the simulator's memory all
// stand behind this interface, and the engine cannot tell them apart. Only `open`, `ends`, `holds`,
// `group`, `review` and `close` wait for the network. The other operations deliver their results to
// the sink's callbacks, during `poll`.
#ifndef REFOLD_LOG_H
#define REFOLD_LOG_H

#include "refold/anchor.h"
#include "refold/login.h"
#include "refold/text.h"

#define RF_DEFAULT_PARTITIONS 16
#define RF_MOST_PARTITIONS 1024
#define RF_LARGEST_RECORD 950000 // key, value and headers; within Kafka's default limit
#define RF_LARGEST_BATCH_MIB 8   // a producer's compressed batch on P.desired, once inflated

typedef enum {
    RF_TOPIC_DESIRED,  // one partition
    RF_TOPIC_EVENTS,   // the journal
    RF_TOPIC_STATUS,   // compacted; as many partitions as the journal
    RF_TOPIC_REJECTED, // one partition
    RF_TOPICS
} rf_topic;

typedef struct {
    const char *name;
    rf_bytes value;
} rf_header;

typedef struct {
    rf_topic topic;
    int32_t partition;
    int64_t offset;      // set by the log
    rf_bytes key, value; // NULL data is Kafka's null
    const rf_header *headers;
    size_t header_count;
    // On P.desired: the record's batch could not be decompressed, so only its offset is known.
    bool unreadable;
    int64_t time; // Kafka's timestamp for a record read from Kafka; otherwise 0
} rf_record;

// The callbacks through which a log delivers its results. Their arguments are valid only during the
// call. A callback may call any operation except poll and close, and any callback may be NULL.
typedef struct {
    void *context;
    // In order within a partition. Offsets may have gaps.
    void (*record)(void *context, const rf_record *record);
    // Once for each append, in order within a partition. On failure `err` is set, and the record
    // may or may not be in the log.
    void (*appended)(void *context, void *cookie, int64_t offset, const rf_error *err);
    // Once for each barrier, in order: the log has now delivered every journal record that was
    // durable when the barrier was requested.
    void (*barrier_passed)(void *context, uint64_t barrier);
    // This member's whole share of the journal's partitions, whenever it changes.
    void (*assigned)(void *context, const bool *owned);
    // Reports trouble that may pass, such as an unreachable broker: once when the trouble starts,
    // and again with NULL when it is over.
    void (*trouble)(void *context, const rf_error *err);
} rf_log_sink;

// How far a journal partition has been read, with hashes that identify what was read. A snapshot
// stores one for each partition, so that refold can check that the snapshot belongs to the log.
typedef struct {
    int64_t next;         // the offset after the last record
    uint64_t first, last; // rf_hash_bytes of the values of the first and last records
} rf_bookmark;

// A worker in the workers' consumer group.
typedef struct {
    const char *name, *host;
    const bool *owned; // by journal partition
} rf_member;

typedef struct {
    rf_member *members;
    size_t count;
    bool rebalancing; // the members' partitions aren't known meanwhile
} rf_group;

// What a team's topic has for its reader.
typedef enum {
    RF_TEAM_RECORD,
    RF_TEAM_FETCHING, // nothing yet; `fd` becomes readable when there is more to say
    RF_TEAM_AT_END,   // likewise, and every record so far has been taken
    RF_TEAM_FAILED,   // the topic is missing or can't be read; start reading again later
} rf_team_news;

typedef struct rf_log rf_log;

typedef struct {
    // Copies the record and queues it. Appends leave no gaps: once one has failed, every later
    // append to that partition fails too, until `recover`.
    void (*append)(rf_log *log, const rf_record *record, void *cookie);
    // Lets appends succeed again. Call it only when every earlier append has been answered.
    void (*recover)(rf_log *log);
    // Starts, or restarts, delivering a partition at an offset. A negative offset stops delivery.
    // If the partition lacks the offset, that is fatal for the journal, and any other topic starts
    // at its earliest record instead.
    void (*read)(rf_log *log, rf_topic topic, int32_t partition, int64_t offset);
    // Asks for a `barrier_passed` callback. Each call must give a higher number than the last. A
    // barrier doesn't wait for a partition that isn't being read.
    void (*barrier)(rf_log *log, uint64_t barrier);
    // Finds the offset of a partition's earliest record, and the offset that its next record will
    // get.
    bool (*ends)(rf_log *log, rf_topic topic, int32_t partition, int64_t *first, int64_t *next,
                 rf_error *err);
    // May be NULL. The partition's end offset as last heard while reading, without asking the
    // broker. Negative if it is unknown.
    int64_t (*known_end)(rf_log *log, rf_topic topic, int32_t partition);
    // May be NULL. Tells the log that P.desired was admitted up to this offset, so that the log can
    // notice if that topic is truncated or recreated.
    void (*admitted)(rf_log *log, int64_t offset, rf_anchor anchor);
    // Joins or leaves the workers' group. In an embedded log one member at a time gets every
    // partition, and another takes over when that one leaves or dies.
    void (*join)(rf_log *log, bool member);
    // Does a bounded amount of work and calls the sink. Lowers *wake to the time by which the log
    // must be polled again, even if `fd` stays quiet. False means RF_FATAL: the log must not be
    // used any more.
    bool (*poll)(rf_log *log, const rf_log_sink *sink, int64_t now, int64_t *wake, rf_error *err);
    // Leaves the group and frees the log. Appends that are unanswered may or may not be in it.
    void (*close)(rf_log *log);
    // May be NULL. Whether the journal still has its start, and the records that the bookmarks
    // describe. There is one bookmark for each partition. Call it only while nothing is being read.
    bool (*holds)(rf_log *log, const rf_bookmark *bookmarks, bool *held, rf_error *err);
    // May be NULL. The workers' group, found without joining it. An embedded log knows only the
    // member that has the partitions.
    bool (*group)(rf_log *log, rf_arena *arena, rf_group *group, rf_error *err);
    // May be NULL. Checks the topics as a worker needs them, and changes nothing. Adds a line to
    // the list `doubts` for each risk that is no failure.
    bool (*review)(rf_log *log, rf_arena *arena, rf_value *doubts, rf_error *err);

    // The rest are NULL if teams have no topics of their own. Trouble with a team's topic is never
    // trouble with the log.

    // Starts, or restarts, fetching P.desired.TEAM at the first record at or after the offset. If
    // there is none, it starts at the earliest record. A negative offset stops fetching.
    void (*read_team)(rf_log *log, const char *team, int64_t offset);
    // Takes the next record that has been fetched, copied into the arena. The reader pulls, so that
    // a team's backlog stays with the broker. Offsets go back if the topic is made again.
    rf_team_news (*take_team)(rf_log *log, const char *team, rf_arena *arena, rf_record *record,
                              rf_error *err);
    // Checks the team's topic, after making it if `create` is set. Waits for the network.
    bool (*check_team)(rf_log *log, const char *team, bool create, rf_error *err);
    // May be NULL. As `ends`, for the team's topic. Unless `ask` is set, it gives what was last
    // heard while reading, and doesn't wait. False if that is unknown, or the topic can't be seen.
    bool (*team_ends)(rf_log *log, const char *team, bool ask, int64_t *first, int64_t *next);
} rf_log_ops;

struct rf_log {
    const rf_log_ops *ops;
    const char *name;   // for messages
    int32_t partitions; // of the journal
    bool embedded;
    const char *team; // as in rf_log_options
    int fd;           // readable when poll has work; -1 if there is none
};

typedef enum {
    RF_LOG_READ,  // changes nothing; a missing log is an error
    RF_LOG_WRITE, // a missing embedded log is created; a missing Kafka log is an error
    RF_LOG_INIT,  // makes what is missing; safe to repeat
} rf_log_mode;

typedef struct {
    const char *location; // a folder, kafka://HOST:PORT[,HOST:PORT...]/PREFIX or FILE.avro
    rf_log_mode mode;
    int32_t partitions, replication; // for a new log; 0 takes the default
    const char *const *properties;   // librdkafka's, as "key=value"
    size_t property_count;
    const char *properties_file;
    rf_token_source_lookup *token_source_for; // may be NULL, if no token is needed
    // For a new log: the `Created` event to start it with. If this is empty, the log gets a new id.
    rf_bytes created;
    // The team that this process makes its requests as, or NULL. On Kafka, RF_TOPIC_DESIRED then
    // stands for the team's topic, and the process must not join the workers.
    const char *team;
    const char *member_name;        // in the workers' group; may be NULL
    void (*warn)(const char *line); // may be NULL
} rf_log_options;

// Opens the log, and fails if the journal is configured so that it could lose records. If the call
// creates the log, every partition's `Created` event is durable before the call returns.
rf_log *rf_log_open(const rf_log_options *options, rf_error *err);

#endif
