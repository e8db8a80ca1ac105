// The journal's events as lines of text or JSON. They are collected while a worker folds, and then
// merged across partitions by time.
#ifndef ENGINE_QUERY_HISTORY_H
#define ENGINE_QUERY_HISTORY_H

#include "engine/query/search.h"
#include "refold/worker.h"

// Why a cloud write was made, as the state showed when it was intended.
typedef enum {
    RF_FOR_INPUTS, // a new or changed spec; also for an event that is no write
    RF_FOR_REPAIR, // of an object that has drifted or gone
    RF_FOR_DELETION,
    RF_FOR_REPLACEMENT, // the write removes the object that was replaced
} rf_write_purpose;

// The parts of an event that are needed to find its causes.
typedef struct {
    bool changes_something; // of a request: false if it only repeats an earlier one
    bool replaces;
    rf_verb verb;
    rf_write_purpose purpose;
    const char *cause, *request_id, *id, *arn;
    const rf_value *changes;
    rf_uses uses;
    const rf_value *required; // of an `Answered`: the selectors of all its steps
} rf_entry_trace;

typedef struct rf_history_entry {
    struct rf_history_entry *next; // in its partition
    struct rf_history_entry
        *earlier;                    // the resource's previous accepted event, apart from key locks
    struct rf_history_entry *intent; // the cloud write that it repeats, answers or settles, or NULL
    int32_t partition;
    int64_t offset, time;
    int64_t rank; // orders events that share a millisecond and are in different partitions
    rf_event_type type;
    const char *key;         // blank for an event about the whole log
    const char *text;        // a summary in words, or the event as JSON
    const rf_value *details; // more lines of words, such as one for each changed field
    const char *token;       // of an `Intended`
    bool is_void;            // the fold refused it
    bool drift;              // a read showed a change that no write of this resource explains
    rf_entry_trace *trace;   // only with rf_history.traces
} rf_history_entry;

#define RF_HISTORY_DRIFT (UINT32_C(1) << RF_EVENT_TYPES)

// Set the catalogue, `since` and `until`, and any filters. Zero the rest.
typedef struct {
    const rf_catalog *catalog;
    bool json; // entries' text is JSON
    bool traces;

    // Which events to keep.
    int64_t since, until;
    const rf_search *search; // NULL for those of every resource, and of the log itself
    bool with_void;
    uint32_t types; // a bit for each rf_event_type, and RF_HISTORY_DRIFT; 0 for all
    const char *team, *actor, *request_id; // NULL for any

    // Set by rf_history_hooks.
    const rf_state *state;
    rf_codec *codec;

    rf_arena arena;
    rf_history_entry **firsts, **lasts; // by partition; NULL until there is an entry
    rf_map pasts;                       // by resource key
} rf_history;

// The hooks that collect the history while this worker folds. `state` is that worker's; without a
// log there is no worker, and `worker` is NULL.
rf_worker_hooks rf_history_hooks(rf_history *history, const rf_worker *worker,
                                 const rf_state *state);
// Removes and returns the oldest entry that the search selects, keeping each partition's own order.
// NULL if there is none for now. The selector is matched against each resource's latest labels,
// even if the resource has been deleted.
rf_history_entry *rf_history_next(rf_history *history);
// The resource's newest entry, from which `earlier` leads to the others; or NULL.
rf_history_entry *rf_history_latest(const rf_history *history, const char *key);
void rf_history_free(rf_history *history);

// Adds the bit for an event type's name, in any case, or for "drift", to a mask for
// rf_history.types.
RF_MUST_CHECK bool rf_history_add_type(uint32_t *types, const char *word, rf_error *err);

#endif
