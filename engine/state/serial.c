// Serialises the state for digests and snapshots. Each walk_* function both writes and reads a
// type.
#include "engine/state/serial.h"

#include "engine/state/copies.h"
#include "engine/state/digest.h"
#include "engine/state/store.h"

#include <stdlib.h>
#include <string.h>

// The direction of a walk: `out` is set for writing, and `in` for reading. Writing never changes
// the state.
typedef struct {
    rf_buf *out;
    rf_reading *in;
} walk;

// Most of what is written comes a byte at a time, so the usual case makes no call.
static inline void write_byte(rf_buf *out, char byte) {
    if (out->size + 1 < out->capacity)
        out->data[out->size++] = byte;
    else
        rf_buf_char(out, byte);
}

// Zigzag and base 128, as Avro writes a long.
void rf_write_number(rf_buf *out, int64_t number) {
    uint64_t rest = number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
    for (; rest >= 0x80; rest >>= 7)
        write_byte(out, (char)(rest | 0x80));
    write_byte(out, (char)rest);
}

static void refuse(rf_reading *in) {
    *in = (rf_reading){.failed = true};
}

int64_t rf_read_number(rf_reading *in) {
    uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64 && in->rest.size; shift += 7) {
        unsigned char byte = (unsigned char)*in->rest.data++;
        in->rest.size--;
        bits |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return (int64_t)(bits & 1 ? ~(bits >> 1) : bits >> 1);
    }
    refuse(in);
    return 0;
}

// Reads a NUL-terminated string. The result points into the input.
static const char *read_text(rf_reading *in) {
    const char *text = in->rest.data;
    const char *end = !in->rest.size ? NULL : *text ? memchr(text, '\0', in->rest.size) : text;
    if (!end) {
        refuse(in);
        return "";
    }
    in->rest = (rf_bytes){end + 1, in->rest.size - (size_t)(end + 1 - text)};
    return text;
}

static void write_text(rf_buf *out, const char *text) {
    if (rf_blank(text))
        write_byte(out, '\0');
    else
        rf_buf_add(out, text, strlen(text) + 1);
}

// Writes `number`, or reads a number that must be in the range. Returns the number written or read.
static int64_t ranged(walk w, int64_t number, int64_t least, int64_t most) {
    if (!w.in) {
        rf_write_number(w.out, number);
        return number;
    }
    number = rf_read_number(w.in);
    if (number >= least && number <= most)
        return number;
    refuse(w.in);
    return least;
}

static void numbers(walk w, int64_t *const *slots) {
    for (; *slots; slots++)
        if (!w.in)
            rf_write_number(w.out, **slots);
        else
            **slots = rf_read_number(w.in);
}

static void flags(walk w, bool *const *slots) {
    for (; *slots; slots++)
        if (!w.in)
            rf_write_number(w.out, **slots);
        else
            **slots = ranged(w, 0, 0, 1);
}

// Walks a flag of format 1 together with a number that format 2 added. They share one encoded
// value, so that a state in which the number is 0 keeps its format 1 digest. Returns the number.
static int64_t flag_with(walk w, bool *flag, int64_t number, int64_t most) {
    int64_t both = ranged(w, *flag + 2 * number, 0, 1 + 2 * most);
    if (w.in)
        *flag = both & 1;
    return both / 2;
}

static void texts(walk w, const char **const *slots) {
    for (; *slots; slots++)
        if (!w.in)
            write_text(w.out, **slots);
        else
            rf_store_text(*slots, read_text(w.in));
}

// Like `texts`, but a string that is read points into the input, until the caller copies the whole
// resource, intent or lock into one allocation.
static void packed(walk w, const char **const *slots) {
    for (; *slots; slots++)
        if (!w.in)
            write_text(w.out, **slots);
        else
            **slots = read_text(w.in);
}

#define PACKED(w, ...) packed(w, (const char **const[]){__VA_ARGS__, NULL})
#define NUMBERS(w, ...) numbers(w, (int64_t *const[]){__VA_ARGS__, NULL})
#define FLAGS(w, ...) flags(w, (bool *const[]){__VA_ARGS__, NULL})
#define TEXTS(w, ...) texts(w, (const char **const[]){__VA_ARGS__, NULL})
#define CHOICE(w, slot, last) ((slot) = (__typeof__(slot))ranged(w, slot, 0, last))

#define FLAG_WITH(w, flag, slot, last) ((slot) = (__typeof__(slot))flag_with(w, flag, slot, last))

// Walks the flag that says whether an optional part follows. Returns the part, which is newly
// allocated when reading, or NULL.
static void *optional(walk w, void *part, size_t size) {
    bool present = ranged(w, part != NULL, 0, 1);
    return present && w.in ? rf_heap_alloc(size) : part;
}

// Walks an array's length. Returns the array, which is newly allocated when reading.
static void *array(walk w, void *items, size_t *count, int64_t least, size_t size) {
    *count = (size_t)ranged(w, (int64_t)*count, least, w.in ? (int64_t)w.in->rest.size : 0);
    return w.in && *count ? rf_heap_alloc(*count * size) : items;
}

static void walk_identity(walk w, rf_identity *i) {
    TEXTS(w, RF_IDENTITY_TEXTS(i));
}

static void walk_uses(walk w, rf_uses *uses) {
    uses->items = array(w, uses->items, &uses->count, 0, sizeof(rf_use));
    for (size_t i = 0; i < uses->count; i++) {
        rf_use *u = &uses->items[i];
        TEXTS(w, &u->field, &u->resource);
        NUMBERS(w, &u->object, &u->at);
        CHOICE(w, u->bond, RF_PINS);
    }
}

static void walk_failure(walk w, rf_failure **slot) {
    rf_failure *f = *slot = optional(w, *slot, sizeof *f);
    if (!f)
        return;
    NUMBERS(w, &f->offset, &f->time, &f->since, &f->count);
    // `was_begun` shares the verb's value, so that a failure without it keeps its format 1 digest.
    enum { VERBS = RF_ORPHAN + 1 };
    int64_t both = ranged(w, f->verb + VERBS * f->was_begun, 0, 2 * VERBS - 1);
    if (w.in) {
        f->verb = (rf_verb)(both % VERBS);
        f->was_begun = both >= VERBS;
    }
    CHOICE(w, f->fault, RF_FAULT_UNKNOWN);
    TEXTS(w, &f->inputs, &f->message);
}

static void walk_hold(walk w, rf_hold **slot) {
    rf_hold *h = *slot = optional(w, *slot, sizeof *h);
    if (!h)
        return;
    NUMBERS(w, &h->offset, &h->time);
    FLAG_WITH(w, &h->needs_person, h->why, RF_CAUSES - 1);
    TEXTS(w, &h->reason, &h->message, &h->fingerprint);
    if (h->why)
        TEXTS(w, &h->subject);
    else if (w.in)
        rf_store_text(&h->subject, NULL);
}

static void walk_object(walk w, rf_object_state *o) {
    rf_observation *s = &o->observation;
    NUMBERS(w, &o->serial);
    CHOICE(w, o->standing, RF_CONDEMNED);
    CHOICE(w, o->origin, RF_AS_DUPLICATE);
    NUMBERS(w, &o->created, &o->written);
    FLAGS(w, &o->seen, &o->settled, &o->deleted);
    if (flag_with(w, &o->orphaned, !rf_blank(o->reflected), 1))
        PACKED(w, &o->reflected);
    NUMBERS(w, &o->heir_lock);
    CHOICE(w, s->presence, RF_FOREIGN);
    PACKED(w, &o->token, &o->inputs, &o->inherited, &o->result, &o->heir, &s->fields, &s->birth,
           &s->owner_tags.log, &s->owner_tags.uid, &s->owner_tags.token);
    PACKED(w, RF_IDENTITY_TEXTS(&o->identity));
    walk_uses(w, &o->uses);
    walk_failure(w, &o->failure);
}

// A running operation is written as one more kind of outcome, so that an attempt without an
// operation keeps the digest that it had before refold knew of operations.
static void walk_attempt(walk w, rf_attempt *a) {
    enum { RUNNING = RF_UNKNOWN + 1 };
    NUMBERS(w, &a->offset, &a->deadline, &a->answered);
    int64_t outcome = ranged(w, rf_blank(a->operation) ? (int64_t)a->outcome : RUNNING, 0, RUNNING);
    if (w.in) {
        a->outcome = outcome == RUNNING ? RF_UNKNOWN : (rf_outcome)outcome;
        a->operation = "";
    }
    if (outcome == RUNNING)
        TEXTS(w, &a->operation);
}

static void walk_intent(walk w, rf_intent **slot) {
    rf_intent *i = *slot = optional(w, *slot, sizeof *i);
    if (!i)
        return;
    NUMBERS(w, &i->offset, &i->time, &i->generation, &i->object);
    CHOICE(w, i->verb, RF_ORPHAN);
    FLAGS(w, &i->replaces);
    i->attempts = array(w, i->attempts, &i->attempt_count, 1, sizeof(rf_attempt));
    for (rf_attempt *a = i->attempts; a < i->attempts + i->attempt_count; a++)
        walk_attempt(w, a);
    PACKED(w, &i->nonce, &i->call, &i->inputs, &i->changes, &i->before,
           RF_IDENTITY_TEXTS(&i->identity));
    walk_uses(w, &i->uses);
    if (w.in) {
        *slot = rf_intent_new(*i);
        free(i);
    }
}

static void walk_answer(walk w, rf_answer **slot) {
    rf_answer *a = *slot = w.in ? rf_heap_alloc(sizeof *a) : *slot;
    NUMBERS(w, &a->offset, &a->generation, &a->time);
    FLAGS(w, &a->side_effect);
    TEXTS(w, RF_ANSWER_TEXTS(a));
}

static void walk_bridged(walk w, rf_bridged *b) {
    NUMBERS(w, &b->serial);
    FLAGS(w, &b->overridden);
    for (rf_cluster_copy **link = &b->copies, *c; (c = *link = optional(w, *link, sizeof *c));
         link = &c->next) {
        TEXTS(w, RF_COPY_TEXTS(c));
        NUMBERS(w, &c->from.created, &c->from.version, &c->from.generation, &c->from.approvals,
                &c->source);
        CHOICE(w, c->from.asks, RF_ASKS_APPROVAL);
        CHOICE(w, c->refusal, RF_REFUSALS - 1);
        FLAGS(w, &c->from.terminating, &c->leads, &c->drives, &c->superseded, &c->displaced);
    }
}

static void walk_resource(walk w, rf_resource *r) {
    PACKED(w, &r->manifest, &r->fingerprint, &r->request_id, &r->next_manifest,
           &r->next_fingerprint, &r->last_change, &r->wanted);
    NUMBERS(w, &r->uid, &r->generation);
    FLAG_WITH(w, &r->protect, r->unasked_edit, true);
    FLAG_WITH(w, &r->deleting, r->side_effect, true);
    NUMBERS(w, &r->created, &r->deletion_requested, &r->requested, &r->requested_time, &r->source);
    if (flag_with(w, &r->may_adopt, !rf_blank(r->team), 1))
        PACKED(w, &r->team);
    FLAG_WITH(w, &r->may_replace, r->approved_for, RF_CAUSES - 1);
    NUMBERS(w, &r->approved, &r->next_uid);
    if (flag_with(w, &r->next_adopt, r->answer != NULL, 1))
        walk_answer(w, &r->answer);
    NUMBERS(w, &r->basis, &r->observed_generation);
    FLAGS(w, &r->settled);
    if (flag_with(w, &r->has_owned, r->bridged != NULL, 1) && w.in)
        r->bridged = rf_heap_alloc(sizeof *r->bridged);
    if (r->bridged)
        walk_bridged(w, r->bridged);
    NUMBERS(w, &r->ready_changed, &r->synced_changed, &r->unanswered_until, &r->uncertain_until,
            &r->updates, &r->repeats, &r->lock_floor);
    for (rf_object_state **link = &r->objects; (*link = optional(w, *link, sizeof **link));
         link = &(*link)->next)
        walk_object(w, *link);
    walk_intent(w, &r->intent);
    walk_failure(w, &r->failure);
    walk_hold(w, &r->hold);
}

static void walk_lock(walk w, rf_key_lock *lock) {
    lock->requesters = array(w, lock->requesters, &lock->count, 1, sizeof(rf_lock_request));
    for (rf_lock_request *c = lock->requesters; c < lock->requesters + lock->count; c++) {
        PACKED(w, &c->resource);
        NUMBERS(w, &c->uid, &c->basis, &c->offset);
    }
}

static void walk_partition_head(walk w, rf_state *state, int32_t partition) {
    int32_t *format = &state->partitions[partition].format;
    int64_t known = ranged(w, *format ? *format : 1, 1, RF_FORMAT_VERSION);
    if (w.in)
        *format = (int32_t)known;
    ranged(w, partition, partition, partition);
    NUMBERS(w, &state->partitions[partition].source);
    TEXTS(w, &state->partitions[partition].log_id);
    if (partition != 0)
        return;
    FLAGS(w, &state->paused);
    NUMBERS(w, &state->admitted);
    for (int32_t i = 0; i < state->partition_count; i++)
        NUMBERS(w, &state->admitted_ends[i]);
}

void rf_write_partition_head(rf_buf *out, const rf_state *state, int32_t partition) {
    walk_partition_head((walk){.out = out}, (rf_state *)state, partition);
}

void rf_read_partition_head(rf_reading *in, rf_state *state, int32_t partition) {
    walk_partition_head((walk){.in = in}, state, partition);
}

// Each part starts with its type and its key, which say where in the state it goes.
static walk write_heading(rf_buf *out, const char *type, const char *key) {
    write_text(out, type);
    write_text(out, key);
    return (walk){.out = out};
}

void rf_write_resource(rf_buf *out, const rf_resource *resource) {
    walk_resource(write_heading(out, "resource", resource->key), (rf_resource *)resource);
}

// What snapshots keep of a resource, and digests leave out.
static void walk_undigested(walk w, rf_resource *r) {
    FLAGS(w, &r->has_left_object, &r->rolled_back, &r->only_patched, &r->is_rendered);
    NUMBERS(w, &r->deleted_key, &r->deleted_at);
    for (rf_object_state *object = r->objects; object; object = object->next)
        PACKED(w, &object->recent_updates);
    for (rf_revision **link = &r->revisions; (*link = optional(w, *link, sizeof **link));
         link = &(*link)->older) {
        NUMBERS(w, &(*link)->number, &(*link)->created);
        FLAGS(w, &(*link)->last_of_format_1);
        TEXTS(w, &(*link)->hash, &(*link)->manifest);
    }
}

void rf_write_snapshot_resource(rf_buf *out, const rf_resource *resource) {
    rf_write_resource(out, resource);
    walk_undigested((walk){.out = out}, (rf_resource *)resource);
}

void rf_write_lock(rf_buf *out, const rf_key_lock *lock) {
    walk_lock(write_heading(out, "claim", lock->key), (rf_key_lock *)lock);
}

void rf_write_uncertain_create(rf_buf *out, const rf_uncertain_create *uncertain) {
    walk w = write_heading(out, "doubt", uncertain->token);
    write_text(out, uncertain->resource);
    walk_identity(w, (rf_identity *)&uncertain->identity);
}

static void read_resource(rf_reading *in, rf_resource *resource) {
    walk_resource((walk){.in = in}, resource);
    walk_undigested((walk){.in = in}, resource);
    rf_resource_pack(resource);
}

static void read_lock(rf_reading *in, rf_partition *home, const char *key) {
    rf_key_lock lock = {.key = key};
    size_t before = home->key_locks.count;
    walk_lock((walk){.in = in}, &lock);
    rf_key_lock_store(home, &lock);
    free(lock.requesters);
    if (home->key_locks.count == before)
        refuse(in);
}

static void read_uncertain_create(rf_reading *in, rf_state *state, const char *token) {
    const rf_resource *resource = rf_resource_find(state, read_text(in));
    rf_partition *home = resource ? &state->partitions[resource->partition] : NULL;
    if (!home || rf_map_get(&home->uncertain_creates, token)) {
        refuse(in);
        return;
    }
    rf_uncertain_create *uncertain = rf_heap_alloc(sizeof *uncertain);
    uncertain->resource = resource->key;
    rf_store_text(&uncertain->token, token);
    walk_identity((walk){.in = in}, &uncertain->identity);
    rf_map_put(&home->uncertain_creates, uncertain->token, uncertain);
    rf_digest_add_uncertain_create(home, uncertain);
}

void rf_read_part(rf_reading *in, rf_state *state) {
    const char *type = read_text(in), *key = read_text(in);
    int32_t partition = rf_partition_of(key, state->partition_count);
    rf_partition *home = &state->partitions[partition];
    if (rf_eq(type, "resource") && !rf_map_get(&home->resources, key))
        read_resource(in, rf_resource_add(state, partition, key));
    else if (rf_eq(type, "claim"))
        read_lock(in, home, key);
    else if (rf_eq(type, "doubt"))
        read_uncertain_create(in, state, key);
    else
        refuse(in);
}
