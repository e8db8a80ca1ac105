// A schema registry, for records in the Confluent wire format. No function blocks.
#ifndef REFOLD_REGISTRY_H
#define REFOLD_REGISTRY_H

#include "refold/request.h"

typedef struct rf_registry rf_registry;

// The outcome of a fetch. The caller borrows it until the next fetch.
typedef struct {
    rf_error trouble;        // if this has a code, the fetch failed and may be tried again
    rf_writer_schema schema; // otherwise the schema, or why the record must be rejected
} rf_registry_answer;

typedef struct {
    // Starts a fetch. The previous fetch must have been answered.
    void (*fetch)(rf_registry *registry, uint32_t id);
    // Returns the answer once, when it has come, and otherwise NULL. Lowers *wake as the log's poll
    // does.
    const rf_registry_answer *(*poll)(rf_registry *registry, int64_t now, int64_t *wake);
    void (*close)(rf_registry *registry);
} rf_registry_ops;

struct rf_registry {
    const rf_registry_ops *ops;
    int fd; // readable when poll has work
};

// Sends nothing yet. Takes credentials and a CA file from the environment.
rf_registry *rf_registry_open(const char *url, rf_error *err);

// What an HTTP reply to a fetch means. Any bytes are safe to pass.
void rf_registry_interpret(rf_arena *arena, int status, rf_bytes body, rf_registry_answer *answer);

#endif
