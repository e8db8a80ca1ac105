// The journal's events as lines, collected during the fold and then put in one order.
#ifndef ENGINE_QUERY_HISTORY_H
#define ENGINE_QUERY_HISTORY_H

#include "engine/query/search.h"
#include "engine/runtime/runtime.h"

// What a write is for, as the state showed when it was intended.
typedef enum {
    CLI_FOR_INPUTS, // or it is no write
    CLI_FOR_REPAIR, // of an object that has drifted or gone
    CLI_FOR_DELETION,
    CLI_FOR_REPLACEMENT, // it removes the old object
} cli_purpose;

typedef struct cli_entry {
    struct cli_entry *next;
    struct cli_entry *earlier; // the resource's last accepted event, claims aside
    struct cli_entry *intent;  // the write that it repeats, answers or settles, or NULL
    int32_t partition;
    int64_t offset, time;
    int64_t rank; // orders events of one millisecond in different partitions
    rf_event_type type;
    const char *key;         // blank for an event about the whole log
    const char *text;        // in words, or as JSON
    const rf_value *details; // more lines of words, such as one for each changed field
    const char *token;       // of an `Intended`
    bool is_void;
    bool drift; // a read showed a change that no write of this resource explains

    // Only with cli_story.traces.
    struct cli_trace {
        bool changes_something; // false for a request that only repeats an earlier one
        bool replaces;
        rf_verb verb;
        cli_purpose purpose;
        const char *cause, *request_id, *id, *arn;
        const rf_value *changes;
        rf_uses uses;
    } * trace;
} cli_entry;

// Set the first group, of which only the first four are needed, and zero the rest.
typedef struct {
    cli_session *session;
    const cli_query *query; // NULL keeps every event
    int64_t since, until;
    bool json;
    bool with_void, traces;
    uint32_t types;                 // a bit for each rf_event_type, and CLI_DRIFT; 0 keeps all
    const char *actor, *request_id; // keep only such requests

    rf_arena arena;
    cli_entry **firsts, **lasts; // by partition
    rf_map pasts;                // by resource
} cli_story;

#define CLI_DRIFT (UINT32_C(1) << RF_EVENT_TYPES)

// The hooks that collect it.
rf_worker_hooks cli_story_hooks(cli_story *story);
// Takes the oldest entry, keeping each partition's own order. NULL when there is none for now.
cli_entry *cli_story_next(cli_story *story);
// The start of a resource's chain of `earlier`, or NULL.
cli_entry *cli_story_latest(const cli_story *story, const char *key);
// The labels that it last had, even if it has been deleted.
const rf_value *cli_story_labels(rf_arena *arena, const cli_story *story, const char *key);
void cli_story_free(cli_story *story);

#endif
