// The Avro container around an export's events. Avro-C's file reader is not used, because it trusts
// every length in the file, and can't pass an event's bytes through unchanged.
#ifndef ADAPTERS_LOG_EXPORT_CONTAINER_H
#define ADAPTERS_LOG_EXPORT_CONTAINER_H

#include "refold/export.h"

#define RF_CONTAINER_MAGIC "Obj\x01"
#define RF_META_PARTITIONS "refold.partitions"
#define RF_META_FINGERPRINTS "refold.fingerprints"
#define RF_META_DIGEST "refold.digest"
#define RF_META_CHECKSUM "refold.sha256"
enum { RF_SYNC_SIZE = 16, RF_HASH_DIGITS = 64, RF_FINGERPRINT_SIZE = 8 };

// A parsed header. Its byte ranges point into the file.
typedef struct {
    int32_t partitions;
    rf_bytes fingerprints; // the schema fingerprint of each branch of the union of events
    rf_bytes digest, checksum, sync, blocks;
} rf_container;

// To start reading, set `rest` to the container's `blocks` and zero the other members.
typedef struct {
    rf_bytes rest, block;
    int64_t left; // entries in the block
    bool damaged;
} rf_container_cursor;

typedef struct {
    int32_t partition;
    int64_t offset;
    const char *fingerprint;
    rf_bytes body;
} rf_container_entry;

// rf_container_parse and rf_container_next are safe on any bytes. Neither verifies the checksum.
RF_MUST_CHECK bool rf_container_parse(rf_arena *arena, rf_bytes file, rf_container *container,
                                      rf_error *err);
// Returns false at the end of the file, and at damage, which also sets cursor->damaged.
bool rf_container_next(const rf_container *container, rf_container_cursor *cursor,
                       rf_container_entry *entry);

// Hex SHA-256 of the file without the checksum's own digits, which start at `at`.
const char *rf_container_checksum(rf_arena *arena, rf_bytes file, size_t at);

#endif
