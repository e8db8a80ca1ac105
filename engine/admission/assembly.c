// Tracks unfinished requests until their last record arrives or they are abandoned.
#include "engine/admission/assembly.h"

#include "engine/base/node.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

// A request is overdue after this long without a record, or this long in all.
#define LONGEST_GAP (5 * RF_SECOND)
#define LONGEST_REQUEST (10 * RF_MINUTE)
// Limits on the memory that unfinished requests hold, and on how many refused requests are
// remembered.
enum { MOST_HELD_MIB = 512, MOST_REMEMBERED = 10000 };
// A request is admitted in one go, while all others wait. So a team's must be smaller.
enum { TEAM_HELD_MIB = 64, TEAM_RECORDS = 10000 };

#define INCOMPLETE "its request is incomplete: %s; send it all again"

// A request whose last record hasn't arrived. Once the request is refused, its batch is empty, and
// the entry is kept only so that the request's late records are refused too.
typedef struct pending {
    TAILQ_ENTRY(pending) by_age, by_silence;
    char *id;
    rf_batch batch;
    // The value of `following` in its first record, and in the record that is due next.
    int64_t at_first, expected;
    int64_t began, last_record_at;
    bool abandoning; // already reported as overdue, so no longer in `silences`
    bool has_plan;
    bool parked; // `by_silence` then links it in the queue `parked`
} pending;

TAILQ_HEAD(queue, pending);

struct rf_assembly {
    rf_map by_id;
    struct queue open, refused; // by age
    struct queue silences;      // the open requests again, the longest silent first
    struct queue parked;
    size_t held_bytes, refused_count;
    size_t most_mib, most_records;
    int64_t excused_until;
};

rf_assembly *rf_assembly_new(void) {
    rf_assembly *a = rf_heap_alloc(sizeof *a);
    TAILQ_INIT(&a->open);
    TAILQ_INIT(&a->refused);
    TAILQ_INIT(&a->silences);
    TAILQ_INIT(&a->parked);
    a->most_mib = MOST_HELD_MIB;
    a->most_records = SIZE_MAX;
    return a;
}

rf_assembly *rf_assembly_new_for_team(void) {
    rf_assembly *a = rf_assembly_new();
    a->most_mib = TEAM_HELD_MIB;
    a->most_records = TEAM_RECORDS;
    return a;
}

// Returns the request's batch, and moves the request to the queue of refused requests.
static rf_batch take_batch(rf_assembly *a, pending *p) {
    rf_batch batch = p->batch;
    p->batch = (rf_batch){0};
    a->held_bytes -= batch.bytes;
    TAILQ_REMOVE(&a->open, p, by_age);
    if (p->parked)
        TAILQ_REMOVE(&a->parked, p, by_silence);
    else if (!p->abandoning)
        TAILQ_REMOVE(&a->silences, p, by_silence);
    TAILQ_INSERT_TAIL(&a->refused, p, by_age);
    a->refused_count++;
    return batch;
}

static void forget(rf_assembly *a, pending *refused) {
    TAILQ_REMOVE(&a->refused, refused, by_age);
    a->refused_count--;
    rf_map_remove(&a->by_id, refused->id);
    free(refused->id);
    free(refused);
}

void rf_assembly_free(rf_assembly *a) {
    while (!TAILQ_EMPTY(&a->open)) {
        rf_batch batch = take_batch(a, TAILQ_FIRST(&a->open));
        rf_arena_free(&batch.arena);
    }
    while (!TAILQ_EMPTY(&a->refused))
        forget(a, TAILQ_FIRST(&a->refused));
    rf_map_free(&a->by_id);
    free(a);
}

// The id that the records of one request share. NULL for a record that can't be part of a larger
// request.
static const char *id_of(rf_arena *arena, const rf_request *request) {
    if (request->op == RF_OP_PAUSE || request->op == RF_OP_RESUME)
        return NULL;
    if (request->parent)
        return rf_format(arena, "parent %" PRId64 " %" PRId64 " %s", request->records,
                         request->seen, request->parent);
    // rf_decode truncates a long id. An `abandon` record carries the truncated id, which may be cut
    // again at a different place, so only the first 250 bytes are safe to compare.
    return rf_blank(request->request_id)
               ? NULL
               : rf_format(arena, "id %" PRId64 " %.250s", request->records, request->request_id);
}

static pending *begin(rf_assembly *a, const char *id, const rf_request *first, int64_t now) {
    pending *p = rf_heap_alloc(sizeof *p);
    *p = (pending){.id = rf_heap_strdup(id), .began = now};
    p->at_first = p->expected = first->records ? first->records - 1 : first->following;
    rf_map_put(&a->by_id, p->id, p);
    TAILQ_INSERT_TAIL(&a->open, p, by_age);
    TAILQ_INSERT_TAIL(&a->silences, p, by_silence);
    return p;
}

static bool note_plan(void *is_plan, const rf_node *document) {
    *(bool *)is_plan = rf_eq(rf_node_text(rf_node_get(document, "kind")), "Plan") &&
                       rf_starts(rf_node_text(rf_node_get(document, "apiVersion")), "refold.io/");
    return false;
}

// A Plan that this misses is never checked, and so is refused.
static bool holds_plan(const rf_part *part) {
    const rf_request *request = &part->request;
    bool is_plan = false;
    rf_syntax_error unused;
    if (request->op == RF_OP_APPLY && !request->parent && !request->patch && !request->bridge &&
        part->text.data && memmem(part->text.data, part->text.size, "Plan", strlen("Plan")))
        (void)!rf_read_documents(part->text, note_plan, &is_plan, &unused);
    return is_plan;
}

static void park(rf_assembly *a, pending *p) {
    if (!p->abandoning)
        TAILQ_REMOVE(&a->silences, p, by_silence);
    TAILQ_INSERT_TAIL(&a->parked, p, by_silence);
    p->parked = p->abandoning = true;
}

static void hold(rf_assembly *a, pending *p, const rf_part *part, int64_t now) {
    a->held_bytes -= p->batch.bytes;
    rf_batch_add(&p->batch, part);
    a->held_bytes += p->batch.bytes;
    p->expected = part->request.following - 1;
    p->last_record_at = now;
    p->has_plan = p->has_plan || holds_plan(part);
    if (p->abandoning)
        return;
    TAILQ_REMOVE(&a->silences, p, by_silence);
    TAILQ_INSERT_TAIL(&a->silences, p, by_silence);
}

static bool refuse_incomplete(rf_batch *batch, int64_t end, const char *detail) {
    RF_SCRATCH(scratch);
    batch->end = end;
    rf_batch_refuse(batch, RF_REFUSAL_INCOMPLETE, rf_format(&scratch, INCOMPLETE, detail));
    return true;
}

static bool continue_request(rf_assembly *a, pending *p, const rf_part *part, int64_t now,
                             rf_batch *ended) {
    RF_SCRATCH(scratch);
    bool in_order = part->request.following == p->expected, last = !part->request.following;
    hold(a, p, part, now);
    bool too_long = p->batch.count >= a->most_records;
    bool fits = a->held_bytes <= a->most_mib << 20 && !too_long;
    if (in_order && fits && !last)
        return false;
    if (in_order && fits && p->has_plan) {
        park(a, p);
        return false;
    }
    *ended = take_batch(a, p);
    if (!in_order)
        refuse_incomplete(ended, part->offset, "refold-following doesn't count down by one");
    else if (!last || p->has_plan)
        rf_batch_refuse(
            ended, RF_REFUSAL_TOO_LARGE,
            too_long ? rf_format(&scratch, "a team's request has at most %zu records; split it",
                                 a->most_records)
                     : rf_format(&scratch, "unfinished requests hold more than %zu MiB; split it",
                                 a->most_mib));
    if (last)
        forget(a, p);
    return true;
}

// The client is sending the request again from its first record, so the records of the earlier
// attempt are refused.
static bool start_again(rf_assembly *a, pending *p, const rf_part *part, int64_t now,
                        rf_batch *ended) {
    RF_SCRATCH(scratch);
    const char *id = rf_strdup(&scratch, p->id);
    bool was_open = p->batch.count > 0;
    if (was_open)
        *ended = take_batch(a, p);
    forget(a, p);
    hold(a, begin(a, id, &part->request, now), part, now);
    return was_open && refuse_incomplete(ended, part->offset, "it began again before its end");
}

static bool close_request(rf_assembly *a, pending *p, int64_t offset, rf_batch *ended) {
    *ended = take_batch(a, p);
    if (!p->parked)
        return refuse_incomplete(ended, offset, "the rest didn't come in time");
    forget(a, p);
    ended->end = offset;
    return true;
}

static bool is_restart(const pending *p, const rf_request *request) {
    return request->following && (request->records ? request->following == p->at_first
                                                   : request->following >= p->at_first);
}

bool rf_assembly_add(rf_assembly *a, const rf_part *part, int64_t now, rf_batch *ended) {
    RF_SCRATCH(scratch);
    const rf_request *request = &part->request;
    *ended = (rf_batch){0};
    while (a->refused_count > MOST_REMEMBERED)
        forget(a, TAILQ_FIRST(&a->refused));
    const char *id = id_of(&scratch, request);
    pending *p = id ? rf_map_get(&a->by_id, id) : NULL;
    if (request->op == RF_OP_ABANDON)
        return p && p->batch.count && close_request(a, p, part->offset, ended);
    if (p && is_restart(p, request))
        return start_again(a, p, part, now, ended);
    if (p && p->batch.count)
        return continue_request(a, p, part, now, ended);
    if (!p && id && (request->following || request->records > 1 || holds_plan(part)))
        return continue_request(a, begin(a, id, request, now), part, now, ended);
    rf_batch_add(ended, part);
    if (p && !request->following)
        forget(a, p);
    return !p || refuse_incomplete(ended, part->offset, "its earlier records were refused");
}

int64_t rf_assembly_oldest(const rf_assembly *a) {
    return TAILQ_EMPTY(&a->open) ? RF_NONE : TAILQ_FIRST(&a->open)->batch.first->offset;
}

bool rf_assembly_overdue(rf_assembly *a, int64_t now, int64_t *wake, rf_request *abandon) {
    pending *late = TAILQ_FIRST(&a->silences), *oldest = TAILQ_FIRST(&a->open);
    if (!late)
        return false;
    int64_t due =
        (late->last_record_at > a->excused_until ? late->last_record_at : a->excused_until) +
        LONGEST_GAP;
    if (!oldest->abandoning && now >= oldest->began + LONGEST_REQUEST) {
        late = oldest;
    } else if (now < due) {
        *wake = due < *wake ? due : *wake;
        return false;
    }
    late->abandoning = true;
    TAILQ_REMOVE(&a->silences, late, by_silence);
    *abandon = rf_closing_request(&late->batch);
    return true;
}

const rf_batch *rf_assembly_parked(const rf_assembly *a) {
    return TAILQ_EMPTY(&a->parked) ? NULL : &TAILQ_FIRST(&a->parked)->batch;
}

rf_request rf_closing_request(const rf_batch *batch) {
    const rf_request *first = &batch->first->request;
    return (rf_request){.op = RF_OP_ABANDON,
                        .request_id = first->request_id,
                        .team = first->team,
                        .records = first->records,
                        .parent = first->parent,
                        .seen = first->seen};
}

void rf_assembly_excuse(rf_assembly *a, int64_t now) {
    a->excused_until = now;
}
