// One run of a task against a kind's `calls` table, which docs/reference/call-tables.md describes.
//
// A function here that returns false or NULL has stopped the run: it waits for a reply, or it has
// put a refusal in the result. Either way its caller returns false too.
#ifndef ADAPTERS_CLOUD_TABLE_OPERATION_H
#define ADAPTERS_CLOUD_TABLE_OPERATION_H

#include "adapters/aws/call.h"

typedef struct rf_operation rf_operation;

// What doesn't fit a kind's table. An "item" is an object as the API shows it. Any may be NULL.
typedef struct {
    const char *name; // as in `calls.hooks`
    // Completes the variables before anything else runs.
    bool (*prepare)(rf_operation *op);
    // Replaces the single read. Leaves *item NULL for an absent object.
    bool (*fetch)(rf_operation *op, const rf_value **item);
    // Replaces the batched read with a listing, which is believed only if it shows no change.
    // Leaves *items NULL to have the object read singly.
    bool (*recall)(rf_operation *op, const rf_value **items);
    // Adds the ids of the objects that carry all these tags, where the API has no filter for that.
    bool (*seek)(rf_operation *op, const rf_value *tags, rf_value *ids);
    // Makes the item from what a read listed, or gives NULL.
    const rf_value *(*choose)(rf_operation *op, const rf_value *items);
    // Adds to atProvider.
    bool (*describe)(rf_operation *op, const rf_value *item, rf_value *fields);
    // Corrects the parameters of the table's create and updates, and may refuse them.
    bool (*amend)(rf_operation *op, rf_value *params);
    // Replaces the table's create.
    bool (*create)(rf_operation *op);
    // Makes the updates that the table lacks.
    bool (*update)(rf_operation *op, const rf_value *item);
    // Replaces all tags, where the API has no calls to set and remove some.
    bool (*put_tags)(rf_operation *op, const rf_value *tags);
    // Replaces the table's delete, and may end with rf_op_delete.
    bool (*remove)(rf_operation *op, const rf_value *item);
    // Adds the users that the steps of `delete.users` can't tell.
    bool (*users)(rf_operation *op, const rf_value *item);
} rf_hooks;

struct rf_operation {
    rf_job *job;
    rf_arena *arena;
    const rf_task *task;
    const rf_kind *kind;
    const rf_value *calls; // the kind's table, over its service's
    const rf_hooks *hooks;
    rf_result *result;
    // For templates: defaults, under the inputs, under the locator; then id, region, account,
    // partition and token.
    rf_value *variables;
    rf_presence presence;        // of an item that was found; code may change it from RF_READY
    const rf_reply *refusal;     // the failed call that ended the run, if any
    const rf_value *listed_tags; // a map from the tagging API, which stands for the item's own
    rf_value *users;             // those found so far, in RF_TASK_USERS
    bool waiting;
};

const char *rf_op_api(const rf_operation *op); // botocore's name for the kind's service
// Calls to the kind's service. NULL parameters, as from a template that failed, stop the run.
const rf_reply *rf_op_try(rf_operation *op, const char *call, const rf_value *params); // all pages
const rf_reply *rf_op_try_page(rf_operation *op, const char *call, const rf_value *params);
const rf_value *rf_op_read(rf_operation *op, const char *call, const rf_value *params);
const rf_value *rf_op_read_page(rf_operation *op, const char *call, const rf_value *params);
const rf_value *rf_op_write(rf_operation *op, const char *call, const rf_value *params);
// A write that is the last that the task needs, or else makes it RF_PARTLY.
bool rf_op_step(rf_operation *op, const char *call, const rf_value *params, bool last);
// For a read without a value: true if it says that the object is absent.
bool rf_op_missed(rf_operation *op, const rf_reply *reply);
// Both end the task and return false.
bool rf_op_fail(rf_operation *op, const rf_reply *reply);
bool rf_op_refuse(rf_operation *op, rf_fault fault, const char *format, ...) RF_PRINTF(3);

// template.c
const rf_value *rf_op_var(const rf_operation *op, const char *name);
const char *rf_op_text(const rf_operation *op, const char *name);
// Refuses the task if a variable has no value: a request that names nothing may mean everything.
rf_value *rf_op_fill(rf_operation *op, const rf_value *template);
// The same, for a template in JSON with ' for ".
rf_value *rf_op_params(rf_operation *op, const char *template);
rf_value *rf_op_target(rf_operation *op); // the parameters that name the object
// A step's `with`, or else the target.
rf_value *rf_op_with(rf_operation *op, const rf_value *step);
// The value at a path in the item, or that of a template. NULL, and no refusal, if there is none.
const rf_value *rf_op_pick(rf_operation *op, const rf_value *item, const char *source);
// What is at a path, or at each of a list of paths, as one list. NULL stands for `from` itself.
const rf_value *rf_op_items(rf_operation *op, const rf_value *from, const rf_value *paths);
// Whether the inputs give one of the fields in a step's `when`, or it has no `when`.
bool rf_op_applies(const rf_operation *op, const rf_value *step);

// fields.c
// Adds the values that have a member in a "create", "update" or "delete" request. With `update`,
// only those of that update.
rf_value *rf_op_send_fields(rf_operation *op, rf_value *params, const rf_value *values,
                            const char *request, const char *update);
const rf_value *rf_op_read_field(rf_operation *op, const rf_field *field, const rf_value *item);
// Whether two values of one of the kind's fields mean the same.
bool rf_op_same(rf_operation *op, const char *field, const rf_value *a, const rf_value *b);

// read.c
bool rf_op_observe(rf_operation *op);
bool rf_op_find(rf_operation *op);
bool rf_op_list(rf_operation *op);
// The items that the kind's read gives for these filters. A filter may be ignored.
const rf_value *rf_op_filtered(rf_operation *op, const rf_value *filters);
bool rf_op_carries(rf_operation *op, const rf_value *item, const rf_value *tags);
// The single read. Leaves *item NULL for an absent object.
bool rf_op_fetch(rf_operation *op, const rf_value **item);
// Reads the object for a write, which is refused with RF_FAULT_ABSENT if it isn't there.
const rf_value *rf_op_existing(rf_operation *op);
// Reads the object for a create, which is refused with RF_FAULT_CONFLICT if it is there.
bool rf_op_vacant(rf_operation *op);
// The item with the replies of the table's `also` reads merged in.
const rf_value *rf_op_complete(rf_operation *op, const rf_value *item);
// The id and the locator, from the variables and from an item or a create's reply.
void rf_op_identify(rf_operation *op, const rf_value *item, const char *id_path, rf_found *found);
// In a sweep, what the last sighting of this object held. Otherwise NULL.
const rf_value *rf_op_remembered(const rf_operation *op);

// seek.c
bool rf_op_seek(rf_operation *op); // an RF_TASK_LIST with `tags`

// batch.c
// A listing that can't be filtered is read only if it has at most this many items for each peer.
enum { RF_MOST_LISTED_PER_PEER = 10 };
// The items that a read shared with the peers gives for this object; NULL where there was none.
bool rf_op_batch(rf_operation *op, const rf_value **items);
// The names, at most `size`, that this object is read with, its own among them. `by` is "id", a key
// field or RF_TAG_UID. NULL if it has no such name, or no peers.
const rf_value *rf_op_chunk(rf_operation *op, const char *by, size_t size);
// How many peers, itself among them, have this object's value of a key field.
size_t rf_op_peers_alike(rf_operation *op, const char *by);
// The reply to a step's `batch`, for this object and its peers. Leaves *output NULL for a single
// read.
bool rf_op_read_shared(rf_operation *op, const rf_value *step, const rf_value **output);
// An object of lists: the items by the string at `path` in each.
const rf_value *rf_group_by(rf_arena *arena, const rf_value *items, const char *path);

// listed_tags.c
// Sets op->listed_tags where a sweep can take them from the tagging API.
bool rf_op_list_tags(rf_operation *op);

// write.c
bool rf_op_create(rf_operation *op);
bool rf_op_update(rf_operation *op);
bool rf_op_delete(rf_operation *op);
// A `remove` for APIs whose delete doesn't say that the object was absent.
bool rf_op_delete_found(rf_operation *op, const rf_value *item);

// users.c
bool rf_op_users(rf_operation *op);
rf_value *rf_op_add_user(rf_operation *op, const char *what, const char *id, const char *service);

// ec2_interfaces.c
// Adds the owners of the network interfaces that match a filter of DescribeNetworkInterfaces.
bool rf_ec2_add_interface_users(rf_operation *op, const char *filter, const char *value,
                                bool only_public);
// The service that made an item and will delete it, going by its tags, or NULL.
const char *rf_ec2_owning_service(const rf_value *item);

// tags.c
rf_value *rf_op_tags_of(rf_operation *op, const rf_value *item);    // a map, with refold's own
rf_value *rf_op_new_tags(rf_operation *op);                         // the inputs' and the marks
const rf_value *rf_tag_list(rf_arena *arena, const rf_value *tags); // [{Key, Value}]
rf_owner_tags rf_take_owner_tags(rf_arena *arena, rf_value *tags);  // removes them from the map
rf_value *rf_op_send_tags(rf_operation *op, rf_value *params);      // in a create
bool rf_op_retag(rf_operation *op);
bool rf_op_orphan(rf_operation *op);

#define RF_TAG_LOG "refold-log"
#define RF_TAG_UID "refold-uid"
#define RF_TAG_TOKEN "refold-token"

#endif
