// The interpreter of call tables: it parses and checks a kind's table, and runs tasks against it.
//
// It is built on two folders. table/ has the table's types and the steps of an operation, and
// forms/ has the named patterns that tables can use. Functions that take an operation follow the
// convention in table/operation.h.
#ifndef ADAPTERS_CLOUD_INTERPRETER_INTERPRETER_H
#define ADAPTERS_CLOUD_INTERPRETER_INTERPRETER_H

#include "adapters/cloud/table/dialect.h"
#include "refold/map.h"

// `defaults` is the `calls` of the service's file, or NULL. An error starts with the path of the
// key in the kind's file, such as "calls.read.items: ".
const rf_table *rf_table_parse(rf_arena *arena, const rf_dialect *dialect, const rf_kind *kind,
                               const rf_value *defaults, rf_error *err);
rf_batching rf_batching_parse(rf_section *step); // the step's key `batch`
const rf_write_step *rf_table_update(const rf_table *table, const char *name); // or NULL

// One cloud's tables, each parsed on first use. Start with `{.dialect = ...}`. The kinds must
// outlive every use of their tables.
typedef struct {
    const rf_dialect *dialect;
    rf_arena arena;
    rf_map tables;
} rf_table_cache;

const rf_table *rf_table_get(rf_table_cache *cache, const rf_kind *kind, rf_error *err);
void rf_table_cache_free(rf_table_cache *cache);

// Parses the kind's table, and checks that it can do every task and that the cloud's API has the
// calls, parameters and paths that it names. The build runs this for every kind.
RF_MUST_CHECK bool rf_table_check(const rf_dialect *dialect, const rf_kind *kind, rf_error *err);

// The same check of a parsed table. Adds an rf_named_call to `calls` for each call that the table
// or its hooks name. They point into the table and into the buffer's arena.
RF_MUST_CHECK bool rf_table_calls(const rf_table *table, rf_buf *calls, rf_error *err);
// permissions.c: rf_cloud_add_permissions for one cloud.
RF_MUST_CHECK bool rf_table_permissions(rf_arena *arena, const rf_dialect *dialect,
                                        const rf_kind_use *use, rf_value *permissions,
                                        rf_error *err);

// Runs any task but RF_TASK_CONNECT, as an adapter in the sense of job.h.
bool rf_table_run(rf_table_cache *tables, rf_job *job, rf_result *result);

// observe.c
bool rf_op_observe(rf_operation *op); // RF_TASK_READ
bool rf_op_observe_singly(rf_operation *op);
// Makes the further reads, fills in the result for this item, and gives atProvider.
const rf_value *rf_op_report(rf_operation *op, const rf_value *item);
// Like rf_op_report, but without further reads. Fills in `found`, except for its `fields`.
rf_value *rf_op_outline(rf_operation *op, const rf_value *item, rf_found *found);
// For a write: atProvider as the item shows it, which also becomes the variable $shown. The item
// needs rf_op_complete first if the fields of interest come from `also` reads. NULL gives NULL.
const rf_value *rf_op_shown(rf_operation *op, const rf_value *item);

// find.c
bool rf_op_find(rf_operation *op); // RF_TASK_FIND
bool rf_op_list(rf_operation *op); // RF_TASK_LIST
// Whether only a listing from before and after its create can identify the object.
bool rf_op_is_found_by_listing(const rf_operation *op);
bool rf_op_list_before_create(rf_operation *op);
// Sets *key to the task's last tag. Returns up to `size` values of that tag to search for in one
// call: the task's own value, and those of its peers.
const rf_value *rf_op_sought_values(rf_operation *op, size_t size, const char **key);

// discover.c
const rf_discovery_lists *rf_discovery_lists_parse(rf_table_reader *reader);
// Like rf_table_calls, for the listings, which only `refold discover` needs permission for.
RF_MUST_CHECK bool rf_discovery_calls(const rf_table *table, rf_buf *calls, rf_error *err);
bool rf_op_discover(rf_operation *op); // RF_TASK_LIST with `discovers`

// write.c
bool rf_op_create(rf_operation *op);
bool rf_op_update(rf_operation *op);
bool rf_op_delete(rf_operation *op);

// poll.c
bool rf_op_poll(rf_operation *op); // RF_TASK_POLL

// users.c
bool rf_op_users(rf_operation *op); // RF_TASK_USERS
// Before a delete, makes one `unlink` call if such users are all that still keeps the object.
// *clear is as in rf_first_run.
bool rf_op_unlink(rf_operation *op, bool *clear);
rf_value *rf_op_add_user(rf_operation *op, const char *what, const char *id, const char *service);

#endif
