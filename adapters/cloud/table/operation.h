// An operation, and the steps that the interpreter, the forms and the hooks all build on.
//
// An operation is one run of one task. It does no I/O: asking for a call that has no reply yet
// gives NULL, and the task runs again from the start once the reply is there (see job.h).
//
// A function here that returns false or NULL has stopped the run: either it waits for a reply, or
// it has put a refusal in the result. In both cases its caller returns false too.
#ifndef ADAPTERS_CLOUD_TABLE_OPERATION_H
#define ADAPTERS_CLOUD_TABLE_OPERATION_H

#include "adapters/cloud/job.h"
#include "adapters/cloud/table/table.h"

// C functions for what a kind's table can't say. Any of them may be NULL.
struct rf_hooks {
    const char *name;      // as in `calls.hooks`
    const char *variables; // those that the hooks set for the table's templates, between spaces
    const char *calls;     // the API calls that the hooks name, between spaces
    bool skips_read; // the object isn't read before a delete or a search for users: `item` is NULL
    // Adds variables, before anything else runs.
    bool (*prepare)(rf_operation *op);
    // Replaces the single read. Leaves *item NULL for an absent object.
    bool (*fetch)(rf_operation *op, const rf_value **item);
    // Replaces the batched read with a listing, which is believed only if it shows no change.
    // Leaves *items NULL to have the object read singly.
    bool (*recall)(rf_operation *op, const rf_value **items);
    // Adds the ids of the objects that carry all these tags, where the API has no filter for that.
    bool (*seek)(rf_operation *op, const rf_value *tags, rf_value *ids);
    // Picks or builds the object's item from those that a read listed. NULL means absent.
    const rf_value *(*choose)(rf_operation *op, const rf_value *items);
    // Adds to atProvider.
    bool (*describe)(rf_operation *op, const rf_value *item, rf_value *fields);
    // Corrects the parameters of the table's create and updates, and may refuse them.
    bool (*amend)(rf_operation *op, rf_value *params);
    // Replaces the table's create.
    bool (*create)(rf_operation *op);
    // Makes the updates that the table lacks.
    bool (*update)(rf_operation *op, const rf_value *item);
    // Replaces the write of a change of tags. `all` are the tags that the object should end with,
    // `set` those that are new or changed, and `gone` those to remove.
    bool (*retag)(rf_operation *op, const rf_value *all, const rf_value *set, const rf_value *gone);
    // Replaces the table's delete, and may end with rf_op_delete.
    bool (*remove)(rf_operation *op, const rf_value *item);
    // Adds the users that the steps of `delete.users` can't find.
    bool (*users)(rf_operation *op, const rf_value *item);
};

struct rf_operation {
    rf_job *job;
    rf_arena *arena;
    const rf_task *task;
    const rf_kind *kind;
    const rf_table *table;
    const rf_hooks *hooks; // the table's
    rf_result *result;
    // For templates. Later ones win: the fields' defaults, the inputs, the locator, and then id,
    // account, token, the cloud's variables and the table's.
    rf_value *variables;
    rf_presence presence;        // of an item that was found; a hook may change it from RF_READY
    const rf_value *remains;     // the object's item, if the single read lists it as `gone`
    const rf_reply *refusal;     // the failed call that ended the run, if any
    const rf_value *listed_tags; // a map from a shared listing, used in place of the item's tags
    rf_value *users;             // those found so far, in RF_TASK_USERS
    bool adds_own_tags;          // the write puts refold's own tags on an object that has none
    bool waiting;                // some call has no reply yet
};

// call.c
// Calls to the kind's API. NULL parameters, as from a template that failed, stop the run. If the
// call fails, the `try` functions return the failed reply, and the others end the task with that
// error. The `page` functions read only the first page.
const rf_reply *rf_op_try(rf_operation *op, const char *call, const rf_value *params);
const rf_reply *rf_op_try_page(rf_operation *op, const char *call, const rf_value *params);
const rf_value *rf_op_read(rf_operation *op, const char *call, const rf_value *params);
const rf_value *rf_op_read_page(rf_operation *op, const char *call, const rf_value *params);
const rf_value *rf_op_write(rf_operation *op, const char *call, const rf_value *params);
// A write that completes the task if it is the `last`, and otherwise ends it as RF_PARTLY.
bool rf_op_step(rf_operation *op, const char *call, const rf_value *params, bool last);
// Like rf_op_step, for a call about a part of the object, such as a rule or an attachment. That
// call's "not found" says nothing of the object itself, so the task is tried again.
bool rf_op_step_on_part(rf_operation *op, const char *call, const rf_value *params, bool last);
// For a reply that is NULL or has a fault. Returns true if it says that the object is absent. Any
// other fault ends the task.
bool rf_op_missed(rf_operation *op, const rf_reply *reply);
// Both end the task and return false.
bool rf_op_fail(rf_operation *op, const rf_reply *reply);
bool rf_op_refuse(rf_operation *op, rf_fault fault, const char *format, ...) RF_PRINTF(3);

// template.c
// A variable's value, or NULL if it is missing, null or "". The name may be a path.
const rf_value *rf_op_var(const rf_operation *op, const char *name);
const char *rf_op_text(const rf_operation *op, const char *name);
// Sets the table's `substrings`. Call it again after changing a variable that they may come from.
void rf_op_set_substrings(rf_operation *op);
// Fills a template. Refuses the task if a variable has no value, because a request without its id
// or filter could apply to every object.
rf_value *rf_op_fill(rf_operation *op, const rf_value *template);
// Like rf_op_fill, for a template written as JSON text with single quotes: "{'VpcId': '$id'}".
rf_value *rf_op_params(rf_operation *op, const char *template);
// The filled template, or NULL and no refusal if a variable has no value.
const rf_value *rf_op_fill_if_known(rf_operation *op, const rf_value *template);
rf_value *rf_op_target(rf_operation *op); // the parameters that name the object
// A step's `with`, or else the target.
rf_value *rf_op_with(rf_operation *op, const rf_call_spec *request);
// The same, plus a parameter for each source in `each`, which is picked from the entry.
rf_value *rf_op_with_each(rf_operation *op, const rf_call_spec *request, const rf_value *each,
                          const rf_value *entry);
// The value at a path in the item, or that of a template. NULL, and no refusal, if there is none.
const rf_value *rf_op_pick(rf_operation *op, const rf_value *item, const char *source);
// The same for each entry of {NAME: source}, as an object.
rf_value *rf_op_pick_all(rf_operation *op, const rf_value *item, const rf_value *sources);
// Gathers the values at a path, or at several paths, into one list. NULL `paths` means `from`
// itself.
const rf_value *rf_op_items(rf_operation *op, const rf_value *from, const rf_value *paths);
// Whether the inputs give any of these fields a value other than zero.
bool rf_op_any_set(const rf_operation *op, const rf_value *names);
// Puts the value at a path in the object. NULL removes what is there.
void rf_set_at(rf_arena *arena, rf_value *object, const char *path, const rf_value *value);

// lists.c
// The first entry that has the value at the path, or NULL.
const rf_value *rf_first_with(const rf_value *list, const char *path, const rf_value *value);
// A new list of the entries that have the text at the path. With [*], one match is enough.
rf_value *rf_op_all_with(rf_operation *op, const rf_value *list, const char *path,
                         const char *text);
// The strings at the path in the entries, sorted and each once. A NULL path means the entry itself.
const rf_value *rf_sorted_strings(rf_arena *arena, const rf_value *list, const char *path);
// The strings of a list that `others` lacks, each once.
const rf_value *rf_strings_without(rf_arena *arena, const rf_value *list, const rf_value *others);
// Replaces the list under `key` with a copy that ends in the entry. A missing list counts as empty.
void rf_push_under(rf_arena *arena, rf_value *object, const char *key, const rf_value *entry);

// fields.c
// Adds the fields in `values` to `params`, each at the member that its mapping gives for `use`.
// With `update`, adds only the fields of that update.
rf_value *rf_op_send_fields(rf_operation *op, rf_value *params, const rf_value *values,
                            rf_usage use, const char *update);
// The target, with the fields of the task's update.
rf_value *rf_op_update_params(rf_operation *op);
// A copy of the part of `params` that receives the step's fields: the object at the step's `into`,
// or else all of `params`. NULL if `params` is NULL.
rf_value *rf_op_body(rf_operation *op, const rf_write_step *step, const rf_value *params);
// The reverse of rf_op_body: `params` with `body` put back. NULL if `body` is NULL.
rf_value *rf_op_with_body(rf_operation *op, const rf_write_step *step, const rf_value *params,
                          rf_value *body);
// Reads one of the kind's top-level fields from an item.
const rf_value *rf_op_read_field(rf_operation *op, const rf_field *field, const rf_value *item);
// The same, by the field's name.
const rf_value *rf_op_read_named(rf_operation *op, const char *name, const rf_value *item);
// Whether two values of one of the kind's fields mean the same.
bool rf_op_same(rf_operation *op, const char *field, const rf_value *a, const rf_value *b);

// fetch.c
// The single read. Leaves *item NULL for an absent object.
bool rf_op_fetch(rf_operation *op, const rf_value **item);
// Like rf_op_fetch, but uses only the table's `read`. For hooks and forms that replace the single
// read.
bool rf_op_fetch_plainly(rf_operation *op, const rf_value **item);
// Reads the object for a write, which is refused with RF_FAULT_ABSENT if it isn't there.
const rf_value *rf_op_existing(rf_operation *op);
// Reads the object for a create, which is refused with RF_FAULT_CONFLICT if it is there.
bool rf_op_vacant(rf_operation *op);
// The item with the replies of the table's `also` reads merged in.
const rf_value *rf_op_complete(rf_operation *op, const rf_value *item);
// The steps of the single read: its call, the items in its reply that aren't `gone`, and the choice
// of this object's item among them.
const rf_reply *rf_op_try_read(rf_operation *op);
const rf_value *rf_op_items_read(rf_operation *op, const rf_value *output);
const rf_value *rf_op_choose(rf_operation *op, const rf_value *items);
// A call of `also` or `extras`. Gives a reply with a fault only where the step expects that error.
const rf_reply *rf_op_read_further(rf_operation *op, const rf_further_read *step);
// Whether the cloud chooses the object's id, and refold doesn't know that id yet.
bool rf_op_lacks_id(const rf_operation *op);
// The first test that the item passes, or NULL.
const rf_state_test *rf_state_of(const rf_value *item, rf_state_tests tests);
// The test's `words` for the item's state, or NULL.
const char *rf_state_words(const rf_state_test *test, const rf_value *item);
// Sets the id and the locator, from the variables and from an item or a create's reply.
void rf_op_identify(rf_operation *op, const rf_value *item, const char *id_source, rf_found *found);
// In a sweep, the atProvider of this object's last observation. Otherwise NULL.
const rf_value *rf_op_remembered(const rf_operation *op);

// batch.c. An object's peers are the objects of its kind that are read in the same batch.
// A listing that can't be filtered is read only if it has at most this many items for each peer.
enum { RF_MOST_LISTED_PER_PEER = 10 };
// Reads the object in one call with its peers, and sets *items to the items for this object. If
// there are none, or no shared read was made, *items is NULL.
bool rf_op_batch(rf_operation *op, const rf_value **items);
// Like rf_op_batch, using the table's `read.list`. Only a sweep with enough peers reads that list.
bool rf_op_listed(rf_operation *op, const rf_value **items);
// The names to ask for in one shared call: this object's and its peers', at most `size` in all.
// `by` is "id", a key field or RF_TAG_UID. NULL if the object has no such name, or no peers.
const rf_value *rf_op_chunk(rf_operation *op, const char *by, size_t size);
// How many peers, the object itself among them, have its value of a key field.
size_t rf_op_peers_alike(rf_operation *op, const char *by);
// Makes one call for this object and its peers. A NULL *output means: read the object singly.
bool rf_op_read_shared(rf_operation *op, const char *call, const rf_batching *batch,
                       const rf_value **output);
// Groups the items by the string at `path` in each. Gives {STRING: [ITEM, ...]}.
const rf_value *rf_group_by(rf_arena *arena, const rf_value *items, const char *path);

// tags.c
rf_value *rf_op_tags_of(rf_operation *op, const rf_value *item); // a map, with refold's own tags
rf_value *rf_op_new_tags(rf_operation *op);                      // the inputs' and the owner tags
const rf_value *rf_tag_list(rf_arena *arena, const rf_value *tags); // [{Key, Value}]
rf_owner_tags rf_take_owner_tags(rf_arena *arena, rf_value *tags);  // removes them from the map
rf_value *rf_op_send_tags(rf_operation *op, rf_value *params);      // in a create
bool rf_op_carries(rf_operation *op, const rf_value *item, const rf_value *tags);
bool rf_op_put_tags(rf_operation *op, const rf_value *tags); // with the table's `tags.put`
bool rf_op_retag(rf_operation *op);
bool rf_op_orphan(rf_operation *op);
// After a run: if its write was denied, perhaps only for refold's own tags, and the object is safe
// without them, forgets that write and gives true. The task's next runs leave those tags out.
bool rf_op_drop_own_tags(rf_operation *op);

#define RF_TAG_LOG "refold-log"
#define RF_TAG_UID "refold-uid"
#define RF_TAG_TOKEN "refold-token"

#endif
