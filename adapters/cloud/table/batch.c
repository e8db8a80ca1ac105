// Reads many objects of one kind in one call.
#include "adapters/cloud/table/operation.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *key;
    size_t position;
} keyed;

static int by_key_then_position(const void *left, const void *right) {
    const keyed *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

const rf_value *rf_group_by(rf_arena *arena, const rf_value *items, const char *path) {
    RF_SCRATCH(scratch);
    keyed *order = RF_NEW(&scratch, keyed, rf_count(items) + 1);
    size_t count = 0;
    for (size_t i = 0; i < rf_count(items); i++) {
        const char *key = rf_str(path ? rf_at(rf_item(items, i), path) : rf_item(items, i));
        if (key)
            order[count++] = (keyed){key, i};
    }
    qsort(order, count, sizeof *order, by_key_then_position);
    rf_value *groups = rf_object(arena), *group = NULL;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !rf_eq(order[i].key, order[i - 1].key)) {
            group = rf_list(arena);
            rf_add_unsorted(arena, groups, order[i].key, group);
        }
        rf_push(arena, group, rf_item(items, order[i].position));
    }
    (void)rf_sort_keys(groups);
    return groups;
}

static const char *name_of(rf_arena *arena, const rf_task *task, const char *by) {
    if (rf_eq(by, "id"))
        return task->identity.id;
    if (rf_eq(by, RF_TAG_UID))
        return task->owner_tags.uid;
    return rf_get_str(rf_json_read(arena, task->identity.locator), by);
}

// Groups the peers by their value of `by`: for each value, a list with an entry for each peer.
static const rf_value *peers_by(rf_operation *op, const char *by) {
    const char *memo = rf_format(op->arena, "peers %s %s", op->kind->id, by);
    const rf_value *known = rf_job_memo(op->job, memo);
    if (known)
        return known;
    rf_arena *arena = rf_job_batch_arena(op->job);
    rf_value *names = rf_list(op->arena);
    for (size_t i = 0; i < rf_job_peer_count(op->job); i++) {
        const char *name = name_of(op->arena, rf_job_peer(op->job, i), by);
        if (!rf_blank(name))
            rf_push(op->arena, names, rf_string(arena, rf_strdup(arena, name)));
    }
    known = rf_group_by(arena, names, NULL);
    rf_job_set_memo(op->job, memo, known);
    return known;
}

size_t rf_op_peers_alike(rf_operation *op, const char *by) {
    return rf_count(rf_get(peers_by(op, by), name_of(op->arena, op->task, by)));
}

// Splits the peers' names into chunks of at most `size`, one for each call. Gives {NAME: chunk}.
static const rf_value *chunks_of(rf_operation *op, const char *by, size_t size) {
    const char *memo = rf_format(op->arena, "chunks %s %s %zu", op->kind->id, by, size);
    const rf_value *known = rf_job_memo(op->job, memo);
    if (known)
        return known;
    rf_arena *arena = rf_job_batch_arena(op->job);
    const rf_value *distinct = peers_by(op, by);
    rf_value *chunks = rf_object(arena), *chunk = NULL;
    RF_EACH(entry, distinct) {
        if (!chunk || rf_count(chunk) == size)
            chunk = rf_list(arena);
        rf_push(arena, chunk, rf_item(entry->value, 0));
        rf_add_unsorted(arena, chunks, entry->key, chunk);
    }
    (void)rf_sort_keys(chunks);
    rf_job_set_memo(op->job, memo, chunks);
    return chunks;
}

const rf_value *rf_op_chunk(rf_operation *op, const char *by, size_t size) {
    const char *name = rf_job_peer_count(op->job) < 2 ? NULL : name_of(op->arena, op->task, by);
    return rf_blank(name) ? NULL : rf_get(chunks_of(op, by, size), name);
}

static const rf_value *chunk_for(rf_operation *op, const rf_batching *batch) {
    const rf_value *chunk = batch->by ? rf_op_chunk(op, batch->by, batch->size) : NULL;
    return rf_count(chunk) < 2 ? NULL : chunk;
}

static const char *memo_of(rf_operation *op, const char *what, const rf_value *chunk) {
    return rf_format(op->arena, "chunk %s %s %s", what, op->kind->id, rf_str(rf_item(chunk, 0)));
}

// Whether a single bad name or object may have made the call fail for the whole chunk.
static bool may_be_due_to_one(const rf_reply *reply) {
    return reply->fault == RF_FAULT_ABSENT || reply->fault == RF_FAULT_INVALID ||
           reply->fault == RF_FAULT_DENIED ||
           (reply->fault == RF_FAULT_UNKNOWN && reply->status / 100 == 2);
}

// If the reply has a fault, each object of the chunk is then read singly.
static const rf_reply *read_chunk(rf_operation *op, const char *call, const rf_batching *batch,
                                  const rf_value *chunk) {
    const char *memo = memo_of(op, call, chunk);
    const rf_reply *reply = rf_job_memo(op->job, memo);
    if (!reply) {
        rf_set(op->arena, op->variables, "batch", chunk);
        reply = rf_op_try(op, call, rf_op_with(op, &(rf_call_spec){.with = batch->with}));
        rf_job_set_memo(op->job, memo, reply);
    }
    if (!reply || !reply->fault || may_be_due_to_one(reply))
        return reply;
    rf_op_fail(op, reply);
    return NULL;
}

bool rf_op_read_shared(rf_operation *op, const char *call, const rf_batching *batch,
                       const rf_value **output) {
    const rf_value *chunk = chunk_for(op, batch);
    const rf_reply *reply = chunk ? read_chunk(op, call, batch, chunk) : NULL;
    *output = reply ? reply->value : NULL;
    return !chunk || reply;
}

bool rf_op_batch(rf_operation *op, const rf_value **items) {
    const rf_read_step *read = &op->table->read;
    const rf_batching *batch = &read->batch;
    const rf_value *output;
    if (!rf_op_read_shared(op, read->request.call, batch, &output))
        return false;
    if (!output)
        return true;
    const char *memo = memo_of(op, "index", chunk_for(op, batch));
    const rf_value *index = rf_job_memo(op->job, memo);
    if (!index) {
        index = rf_group_by(rf_job_batch_arena(op->job), rf_op_items(op, output, read->items),
                            batch->member);
        rf_job_set_memo(op->job, memo, index);
    }
    *items = rf_get(index, name_of(op->arena, op->task, batch->by));
    return true;
}

// The items by their names, and by their names' last parts where those are unique.
static const rf_value *index_of(rf_arena *arena, const rf_listing *list, const rf_value *output) {
    const rf_value *groups = rf_group_by(arena, rf_at(output, list->items), list->member);
    rf_value *index = rf_object(arena);
    RF_EACH(group, groups) {
        const char *slash = strrchr(group->key, '/');
        rf_add_unsorted(arena, index, group->key, group->value);
        if (slash)
            rf_add_unsorted(arena, index, slash + 1, group->value);
    }
    return rf_sort_keys(index) ? groups : index;
}

// Only a sweep uses the listing, since a listing may lag further behind a write than a single read
// does. If the listing fails or lacks the object, the object is read singly.
bool rf_op_listed(rf_operation *op, const rf_value **items) {
    enum { FEWEST_PEERS = 4 };
    const rf_listing *list = &op->table->read.list;
    if (!op->task->background || rf_job_peer_count(op->job) < FEWEST_PEERS)
        return true;
    const rf_value *params = rf_op_with(op, &list->request);
    const rf_reply *reply = rf_op_try(op, list->request.call, params);
    if (!reply)
        return false;
    // Peers in other locations list with other parameters, so each reply has its own index.
    const char *memo = rf_format(op->arena, "listing %p", (const void *)reply);
    const rf_value *index = rf_job_memo(op->job, memo);
    if (!index) {
        index = index_of(rf_job_batch_arena(op->job), list, reply->value);
        rf_job_set_memo(op->job, memo, index);
    }
    *items = rf_get(index, rf_str(rf_op_pick(op, NULL, list->name)));
    return true;
}
