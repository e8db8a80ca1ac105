// Encodes a request as a record on the desired topic, and decodes such a record.
#include "engine/admission/stages.h"

#include "engine/admission/envelope.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_HEADER = 256, LONGEST_KEY = 1024, MOST_DIGITS = 18 };

typedef enum {
    OP,
    ACTOR,
    REQUEST_ID,
    FROM,
    ADOPT,
    SIDE_EFFECT,
    GENERATION,
    FOLLOWING,
    RECORDS,
    COMPOSED,
    OVERWRITE,
    PARENT,
    COMPOSITION,
    CAUSE,
    SEEN,
    ROLLBACK,
    BRIDGE,
    TEAM,
    PROOF,
    HEADERS
} header;

static const char *const header_names[HEADERS] = {"op",
                                                  "actor",
                                                  "request-id",
                                                  "refold-from",
                                                  "refold-adopt",
                                                  "refold-side-effect",
                                                  "refold-generation",
                                                  "refold-following",
                                                  "refold-records",
                                                  "composed",
                                                  "overwrite",
                                                  "refold-parent",
                                                  "refold-composition",
                                                  "refold-cause",
                                                  "refold-seen",
                                                  "refold-rollback",
                                                  "refold-bridge",
                                                  "refold-team",
                                                  "refold-proof"};

// In the order of rf_op.
static const char *const op_names[] = {"apply", "delete", "approve", "pause", "resume", "abandon"};
#define PATCH_OP "patch" // a form of RF_OP_APPLY

// There is no default, so that whoever adds a header has to decide.
static bool is_for_teams(header which) {
    switch (which) {
    case OP:
    case ACTOR:
    case REQUEST_ID:
    case FROM:
    case ADOPT:
    case SIDE_EFFECT:
    case GENERATION:
    case FOLLOWING:
    case RECORDS:
    case COMPOSED:
    case OVERWRITE:
    case SEEN:
    case ROLLBACK:
    case BRIDGE:
    case PROOF:
        return true;
    case PARENT:
    case COMPOSITION:
    case CAUSE:
    case TEAM:
    case HEADERS:
        break;
    }
    return false;
}

bool rf_team_may_send(const char *name) {
    header which = 0;
    while (which < HEADERS && !rf_eq(name, header_names[which]))
        which++;
    return is_for_teams(which);
}

static const char *count_text(rf_arena *arena, int64_t count) {
    return count ? rf_format(arena, "%" PRId64, count) : NULL;
}

rf_record rf_request_record(rf_arena *arena, const rf_request *request) {
    const char *texts[HEADERS] = {
        [OP] = request->patch               ? PATCH_OP
               : request->op == RF_OP_APPLY ? NULL
                                            : op_names[request->op],
        [ACTOR] = request->actor,
        [REQUEST_ID] = request->request_id,
        [TEAM] = request->team,
        [PROOF] = request->proof,
        [FROM] = request->sent_from,
        [ADOPT] = request->adopt ? "true" : NULL,
        [SIDE_EFFECT] = request->side_effect ? "true" : NULL,
        [GENERATION] = count_text(arena, request->generation),
        [FOLLOWING] = count_text(arena, request->following),
        [RECORDS] = count_text(arena, request->records),
        [COMPOSED] = request->composed ? "true" : NULL,
        [OVERWRITE] = request->overwrite ? "true" : NULL,
        [PARENT] = request->parent,
        [COMPOSITION] = request->composition,
        [CAUSE] = request->cause,
        [SEEN] = request->parent ? rf_format(arena, "%" PRId64, request->seen)
                                 : count_text(arena, request->seen),
        [ROLLBACK] = count_text(arena, request->rollback_to),
        [BRIDGE] = request->bridge ? rf_bridge_header(arena, request->bridge) : NULL};
    rf_header *headers = RF_NEW(arena, rf_header, HEADERS);
    size_t count = 0;
    for (size_t i = 0; i < HEADERS; i++)
        if (!rf_blank(texts[i]))
            headers[count++] = (rf_header){header_names[i], rf_bytes_of(texts[i])};
    return (rf_record){.topic = RF_TOPIC_DESIRED,
                       .value = rf_bytes_of(request->manifest),
                       .headers = headers,
                       .header_count = count};
}

// A header's bytes as a string of bounded length. Each NUL becomes '?', so that "delete\0x" isn't
// read as "delete".
static const char *header_text(rf_arena *arena, rf_bytes value) {
    size_t size = !value.data ? 0 : value.size > LONGEST_KEY ? LONGEST_KEY : value.size;
    char *text = rf_strndup(arena, value.data, size);
    for (size_t i = 0; i < size; i++)
        if (!text[i])
            text[i] = '?';
    return text;
}

// If a header is repeated, the last value counts, as in Kafka's clients. False if `op` has two
// different values.
static bool gather_headers(rf_arena *arena, const rf_record *record, const char **texts) {
    bool one_op = true;
    for (size_t i = 0; i < record->header_count; i++) {
        for (size_t known = 0; known < HEADERS; known++) {
            if (!rf_eq(record->headers[i].name, header_names[known]))
                continue;
            const char *text = header_text(arena, record->headers[i].value);
            one_op = one_op && (known != OP || !texts[OP] || rf_eq(texts[OP], text));
            texts[known] = text;
        }
    }
    return one_op;
}

static bool parse_count(const char *text, int64_t *count) {
    size_t digits = text ? strspn(text, "0123456789") : 0;
    if (!text || digits == 0 || digits > MOST_DIGITS || text[digits])
        return !text;
    *count = strtoll(text, NULL, 10);
    return true;
}

static bool parse_op(const char *text, rf_op *op) {
    for (size_t i = 0; text && i < RF_COUNT(op_names); i++) {
        if (rf_eq(text, op_names[i])) {
            *op = (rf_op)i;
            return true;
        }
    }
    return !text;
}

static const char *safe(rf_arena *arena, const char *text) {
    return text ? rf_one_line(arena, text, LONGEST_HEADER) : "";
}

static bool parse_flag(const char *text, bool *flag) {
    *flag = rf_eq(text, "true");
    return *flag || !text || rf_eq(text, "false");
}

// Each header is read even if another is wrong, so that a bad record still joins its request.
// Returns why the record is refused, or NULL.
static const char *parse_headers(rf_arena *arena, const char *const *texts, rf_request *request) {
    int64_t *const counts[HEADERS] = {[GENERATION] = &request->generation,
                                      [FOLLOWING] = &request->following,
                                      [RECORDS] = &request->records,
                                      [SEEN] = &request->seen,
                                      [ROLLBACK] = &request->rollback_to};
    bool *const flags[HEADERS] = {[ADOPT] = &request->adopt,
                                  [SIDE_EFFECT] = &request->side_effect,
                                  [COMPOSED] = &request->composed,
                                  [OVERWRITE] = &request->overwrite};
    const char *fault = NULL;
    for (size_t i = 0; i < HEADERS; i++) {
        if (counts[i] && !parse_count(texts[i], counts[i]))
            fault = rf_format(arena, "header %s: expected a whole number", header_names[i]);
        if (flags[i] && !parse_flag(texts[i], flags[i]))
            fault = rf_format(arena, "header %s: expected true or false", header_names[i]);
    }
    request->side_effect |= request->rollback_to != 0;
    return fault;
}

// Fills `texts` with the headers' values, and fills the request apart from its manifest. Returns
// why the record is refused, or NULL.
static const char *read_headers(rf_arena *arena, const rf_record *record, const char **texts,
                                rf_request *request) {
    bool one_op = gather_headers(arena, record, texts);
    request->actor = safe(arena, texts[ACTOR]);
    request->request_id = safe(arena, texts[REQUEST_ID]);
    request->proof = safe(arena, texts[PROOF]);
    request->sent_from = safe(arena, texts[FROM]);
    request->cause = rf_one_line(arena, texts[CAUSE], 2 * LONGEST_HEADER);
    const char *fault = parse_headers(arena, texts, request);
    request->team = rf_is_team_name(texts[TEAM]) ? texts[TEAM] : "";
    if (texts[TEAM] && !*request->team)
        return "header refold-team: expected a team's name";
    request->patch = rf_eq(texts[OP], PATCH_OP);
    if (!one_op || (!request->patch && !parse_op(texts[OP], &request->op)))
        return "header op: expected one of apply, patch, delete, approve, pause, resume";
    if (request->patch && (texts[PARENT] || texts[BRIDGE]))
        return "header op: neither a composite nor a bridge sends a patch";
    // A real composite can't have seen an offset beyond that of its own record.
    if (texts[PARENT] && (!*texts[PARENT] || !texts[SEEN] || request->seen > record->offset))
        return "header refold-parent: only refold's own composites send it; remove it";
    bool alone = !texts[PARENT] && !texts[FOLLOWING] && !texts[RECORDS];
    if (texts[BRIDGE] &&
        (!alone || !(request->bridge = rf_bridge_header_read(arena, texts[BRIDGE], request->op))))
        return "header refold-bridge: only `refold bridge` sends it; remove it";
    request->parent = texts[PARENT];
    request->composition = texts[COMPOSITION];
    return fault;
}

// A header wins over the same field of an Avro record.
static const char *or_field(rf_arena *arena, const char *from_header, rf_bytes field) {
    return *from_header || !field.data ? from_header : safe(arena, header_text(arena, field));
}

static const char *read_value(rf_arena *arena, rf_bytes value, const rf_writer_schema *schema,
                              rf_part *part) {
    rf_request *request = &part->request;
    rf_envelope envelope;
    const char *fault = rf_envelope_open(arena, value, schema, &envelope);
    request->actor = or_field(arena, request->actor, envelope.actor);
    request->request_id = or_field(arena, request->request_id, envelope.request_id);
    if (fault)
        return fault;
    part->text = envelope.manifest;
    return value.data
               ? NULL
               : "the value is null; to delete, send the manifest with the header op: delete";
}

rf_part rf_decode(rf_arena *arena, const rf_record *record, const rf_writer_schema *schema) {
    rf_part part = {.offset = record->offset, .key = ""};
    const rf_request *request = &part.request;
    const char *texts[HEADERS] = {0};
    const char *fault = read_headers(arena, record, texts, &part.request);
    if (record->unreadable)
        fault = rf_format(
            arena,
            "its compressed batch inflates to more than %d MiB, or is damaged; send smaller ones",
            RF_LARGEST_BATCH_MIB);
    const char *in_value =
        request->op < RF_OP_PAUSE ? read_value(arena, record->value, schema, &part) : NULL;
    fault = fault ? fault : in_value;
    // Every record of a multi-record request needs a request id. That includes the last record,
    // which without an id would look like a complete request.
    bool has_siblings = texts[FOLLOWING] || request->records > 1;
    if (!fault && has_siblings && !request->parent && !*request->request_id)
        fault = rf_format(arena, "header %s: it needs a request-id, which all the records share",
                          header_names[texts[FOLLOWING] ? FOLLOWING : RECORDS]);
    part.reason = fault;
    if (fault)
        part.refusal = record->unreadable || record->value.size > RF_LARGEST_REQUEST
                           ? RF_REFUSAL_TOO_LARGE
                           : RF_REFUSAL_MALFORMED;
    return part;
}
