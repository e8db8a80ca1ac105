// Asks the schema registry for writers' schemas, retries while it is down, and caches its answers.
#include "engine/worker/admission/schemas.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_RETRY (RF_SECOND / 4)
#define LONGEST_RETRY (5 * RF_SECOND)
enum { MOST_KEPT_BYTES = 16 << 20, ID_SIZE = 12 };

typedef struct {
    rf_writer_schema schema;
    // An offset on P.desired. An unknown id may be registered later, so the answer "no such schema"
    // is valid only for the records that were read before the question.
    int64_t valid_below;
} answer;

typedef struct rf_schemas {
    rf_arena arena;
    rf_map answers; // by id; and by "@TEAM", for any other id after a failure
    size_t kept_bytes;
    bool asking;
    char asked[ID_SIZE];
    char asked_for[RF_LONGEST_TEAM + 2]; // "@TEAM", or "" for the administrators
    int64_t asked_below, retry_at, retry_delay;
    rf_error last_trouble; // that the operator was told of
} schemas;

static void forget(schemas *s) {
    rf_map_free(&s->answers);
    rf_arena_free(&s->arena);
    s->kept_bytes = 0;
}

static void keep(schemas *s, const char *name, rf_writer_schema schema) {
    if (s->kept_bytes > MOST_KEPT_BYTES)
        forget(s);
    const char *text = rf_strdup(&s->arena, schema.json ? schema.json : schema.refusal);
    answer *kept = RF_NEW(&s->arena, answer, 1);
    *kept = schema.json ? (answer){{.json = text}, INT64_MAX}
                        : (answer){{.refusal = text}, s->asked_below};
    rf_map_put(&s->answers, rf_strdup(&s->arena, name), kept);
    s->kept_bytes += sizeof *kept + strlen(name) + strlen(text);
}

// A team's record is not waited for. Otherwise an id that the registry always fails on would let
// one team stop admission for all.
static void fail_team(rf_worker *w, const rf_error *trouble) {
    schemas *s = w->schemas;
    rf_note(w, RF_NOTE_WARNING, "team %s: %s", s->asked_for + 1, trouble->text);
    s->asking = false;
    keep(s, s->asked_for,
         (rf_writer_schema){.refusal = "the schema registry gave no answer for it; send it again"});
}

static void take_answer(rf_worker *w, const rf_registry_answer *reply) {
    schemas *s = w->schemas;
    bool failed = reply->trouble.code != RF_OK;
    if (failed && *s->asked_for) {
        fail_team(w, &reply->trouble);
        return;
    }
    if (failed && !rf_eq(s->last_trouble.text, reply->trouble.text))
        rf_note(w, RF_NOTE_WARNING, "admission is waiting: %s", reply->trouble.text);
    else if (!failed && s->last_trouble.code)
        rf_note(w, RF_NOTE_INFO, "the schema registry is working again");
    s->last_trouble = failed ? reply->trouble : (rf_error){0};
    s->asking = false;
    int64_t longer = s->retry_delay ? 2 * s->retry_delay : FIRST_RETRY;
    s->retry_delay = !failed ? 0 : longer < LONGEST_RETRY ? longer : LONGEST_RETRY;
    s->retry_at = w->now + s->retry_delay;
    if (!failed)
        keep(s, s->asked, reply->schema);
}

void rf_schemas_tick(rf_worker *w, int64_t *wake) {
    rf_registry *registry = w->options.registry;
    const rf_registry_answer *reply = registry ? registry->ops->poll(registry, w->now, wake) : NULL;
    if (reply) {
        take_answer(w, reply);
        w->again = true;
    }
}

static const rf_writer_schema *known(const schemas *s, const char *name, int64_t offset) {
    const answer *kept = rf_map_get(&s->answers, name);
    return kept && offset < kept->valid_below ? &kept->schema : NULL;
}

const rf_writer_schema *rf_schema_for(rf_worker *w, rf_schema_question question, int64_t *wake) {
    schemas *s = w->schemas = w->schemas ? w->schemas : rf_heap_alloc(sizeof *s);
    char name[ID_SIZE], team[sizeof s->asked_for] = "";
    (void)snprintf(name, sizeof name, "%" PRIu32, question.id);
    if (!rf_blank(question.team))
        (void)snprintf(team, sizeof team, "@%s", question.team);
    const rf_writer_schema *schema = known(s, name, question.offset);
    schema = schema ? schema : known(s, team, question.offset);
    if (schema)
        return schema;
    if (!s->asking && rf_due_or_wake(w, s->retry_at, wake)) {
        s->asking = w->again = true;
        s->asked_below = question.read_to;
        memcpy(s->asked_for, team, sizeof team);
        memcpy(s->asked, name, sizeof name);
        w->options.registry->ops->fetch(w->options.registry, question.id);
    }
    return NULL;
}

void rf_schemas_free(rf_worker *w) {
    if (w->schemas)
        forget(w->schemas);
    free(w->schemas);
}
