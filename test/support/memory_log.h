// Topics in memory, with teams' topics, for tests that run real workers. Every client believes
// that it owns all partitions, so two of them are rivals. Nothing happens between a client's polls.
#ifndef TEST_SUPPORT_MEMORY_LOG_H
#define TEST_SUPPORT_MEMORY_LOG_H

#include "refold/log.h"
#include "refold/map.h"

enum { MEMORY_PARTITIONS = 2, MEMORY_TEAMS = 2, MEMORY_RECORDS = 20000 };

typedef struct {
    rf_record *records; // by offset
    int64_t first, end;
    bool unreadable;
} memory_topic;

typedef struct {
    rf_arena *arena;
    int64_t now;
    // The journal's partitions, then P.desired and P.rejected.
    memory_topic topics[MEMORY_PARTITIONS + 2];
    memory_topic teams[MEMORY_TEAMS]; // of the teams "a" and "b"
} memory_cluster;

typedef struct {
    rf_log log;
    memory_cluster *cluster;
    // Set these to make the next poll deliver fewer records, or fail its appends from the nth on.
    size_t most_delivered, failing_from;

    // Private.
    int64_t next[MEMORY_PARTITIONS + 1], team_next[MEMORY_TEAMS];
    struct memory_append *first, *last;
    uint64_t barrier;
    bool joined, broken;
} memory_client;

memory_cluster *memory_cluster_new(rf_arena *arena); // its journal has been created
// Copies the record to the topic's end.
void memory_store(memory_cluster *cluster, memory_topic *topic, const rf_record *record);
memory_topic *memory_topic_for(memory_cluster *cluster, rf_topic topic, int32_t partition);
memory_client *memory_client_new(memory_cluster *cluster);

#endif
