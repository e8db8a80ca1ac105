// Checks that a call table is complete, and that the cloud's API has all that the table names.
#include "adapters/cloud/table/check.h"
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/forms/selection.h"
#include "adapters/cloud/forms/setting.h"
#include "adapters/cloud/forms/write_forms.h"
#include "adapters/cloud/interpreter/interpreter.h"
#include "adapters/cloud/table/lookup.h"

#include <string.h>

static void check_reply_path(rf_table_checker *checker, const rf_call_spec *request,
                             const char *path) {
    rf_check_path(checker, request->where, request->call, RF_API_REPLY, path);
}

// `calls` has names between spaces, or is NULL.
static void check_calls(rf_table_checker *checker, const char *where, const char *calls) {
    for (char *rest = calls ? rf_strdup(checker->scratch, calls) : NULL; rest;)
        rf_check_call(checker, where, strsep(&rest, " "), NULL);
}

static void check_forms(rf_table_checker *checker, const rf_write_step *step) {
    check_reply_path(checker, &step->request, step->failure_code);
    check_reply_path(checker, &step->request, step->failure_message);
    rf_corrections_check(checker, step->corrections, &step->request);
    rf_first_check(checker, step->first);
    rf_attachment_check(checker, step->attachment);
    rf_parts_check(checker, step);
    rf_alternative_check(checker, step);
    rf_delta_check(checker, step->delta, &step->request);
}

// Checks the place of a field, or of the tags, in a write's request.
static void check_member(rf_table_checker *checker, const char *where, const rf_write_step *step,
                         const char *member) {
    if (!step || !member)
        return;
    const char *path =
        step->into ? rf_format(checker->scratch, "%s.%s", step->into, member) : member;
    rf_check_path(checker, where, step->request.call, RF_API_REQUEST, path);
}

static void check_create(rf_table_checker *checker) {
    const rf_table *table = checker->table;
    const rf_call_spec *request = &table->create.request;
    rf_check_that(checker, request->call || table->hooks->create, "calls",
                  "nothing creates the object: give `create`");
    if (table->kind->naming == RF_NAMED_BY_CLOUD) // there is no target yet
        rf_check_call(checker, request->where, request->call, request->with);
    else
        rf_check_request(checker, request);
    if (table->create.undelete.call)
        rf_check_request(checker, &table->create.undelete);
    check_reply_path(checker, request, table->create.id);
    check_reply_path(checker, request, table->create.birth);
    check_forms(checker, &table->create);
    RF_EACH(secret, table->create.decoded)
        check_reply_path(checker, request, rf_str(secret->value));
    RF_EACH(secret, table->create.secrets)
        check_reply_path(checker, request, rf_str(secret->value));
}

static void check_reads(rf_table_checker *checker) {
    const rf_table *table = checker->table;
    const rf_read_step *read = &table->read;
    const rf_call_spec *request = &read->request;
    rf_check_that(checker, request->call || table->hooks->fetch, "calls",
                  "nothing reads the object: give `read`");
    rf_check_that(checker, !table->kind->listable || table->dialect->tag_filter, "listable",
                  "this cloud has no filters by tag");
    rf_check_request(checker, request);
    rf_check_request(checker, &read->list.request);
    check_reply_path(checker, &read->list.request, read->list.items);
    rf_check_request(checker, &table->operation);
    rf_check_call(checker, request->where, request->call, read->by_key);
    rf_check_call(checker, request->where, request->call, read->batch.with);
    RF_EACH(path, read->items)
        check_reply_path(checker, request, rf_str(path->value));
    rf_check_item_path(checker, request, read->items, read->within);
    rf_check_item_path(checker, request, read->items, read->batch.member);
    RF_EACH(test, read->within ? NULL : read->match)
        rf_check_item_path(checker, request, read->items, test->key);
    rf_lookup_check(checker, read->lookup);
    rf_denied_check(checker, table->denied);
    RF_EACH_OF(lookup, table->lookups) {
        rf_check_request(checker, &lookup->request);
        check_reply_path(checker, &lookup->request, lookup->at);
    }
    rf_sweep_check(checker, table->sweep);
    rf_token_record_check(checker, table->token_record);
    RF_EACH_OF(also, table->also) {
        checker->for_fields = also->for_fields;
        rf_check_request(checker, &also->request);
        check_reply_path(checker, &also->request, also->at);
        rf_check_call(checker, also->request.where, also->request.call, also->batch.with);
    }
    checker->for_fields = NULL;
    RF_EACH_OF(extra, table->extras) {
        rf_check_request(checker, &extra->request);
        check_reply_path(checker, &extra->request, extra->at);
    }
}

static bool is_named_by_a_field(const rf_table *table, const char *update) {
    RF_EACH_OF(mapping, table->mappings)
        if (rf_eq(mapping->field->update, update))
            return true;
    return false;
}

static void check_updates(rf_table_checker *checker) {
    RF_EACH_OF(update, checker->table->updates) {
        rf_call_spec request = update->request;
        rf_check_that(checker, is_named_by_a_field(checker->table, update->name), request.where,
                      "no field has `update: %s`", update->name);
        rf_check_request(checker, &request);
        check_forms(checker, update);
        rf_check_path(checker, request.where, request.call, RF_API_REQUEST, update->mask);
        request.call = update->clear;
        rf_check_request(checker, &request);
    }
}

static void check_users(rf_table_checker *checker, const rf_users_step *step) {
    const rf_call_spec *list = &step->list;
    rf_check_that(checker, !step->interfaces || checker->table->dialect->interface_users,
                  list->where, "this cloud has no `interfaces`");
    if (step->interfaces)
        check_calls(checker, list->where, checker->table->dialect->interface_calls);
    rf_check_request(checker, list);
    rf_selection_check(checker, &step->selection, list);
    rf_check_item_path(checker, list, step->selection.items, step->id);
    rf_check_item_path(checker, list, step->selection.items, step->name);
    rf_check_request(checker, &step->unlink);
    rf_check_call(checker, step->unlink.where, step->unlink.call, step->unlink_each);
}

static void check_delete(rf_table_checker *checker) {
    const rf_table *table = checker->table;
    rf_check_that(checker,
                  table->remove.request.call || table->hooks->remove ||
                      rf_true(table->remove.kept_by),
                  "calls", "nothing deletes the object: give `delete`");
    rf_check_request(checker, &table->remove.request);
    check_forms(checker, &table->remove);
    RF_EACH_OF(step, table->remove.users)
        check_users(checker, step);
}

static void check_put(rf_table_checker *checker, const rf_tag_style *tags) {
    rf_call_spec request = tags->put.request;
    rf_check_request(checker, &request);
    check_member(checker, request.where, &tags->put, tags->member);
    rf_check_path(checker, request.where, request.call, RF_API_REQUEST, tags->put.mask);
    request.call = tags->put.clear;
    rf_check_request(checker, &request);
}

static void check_tags(rf_table_checker *checker) {
    static const char where[] = "calls.tags";
    const rf_table *table = checker->table;
    const rf_tag_style *tags = &table->tags;
    if (table->kind->tagging == RF_TAGS_NEVER)
        return;
    check_member(checker, where, &table->create, tags->create);
    if (tags->put.request.call) {
        check_put(checker, tags);
        return;
    }
    rf_check_that(checker, tags->set && tags->remove, where, "give `set` and `remove`, or `put`");
    rf_check_request(checker, &(rf_call_spec){tags->set, tags->with, where});
    rf_check_request(checker, &(rf_call_spec){tags->remove, tags->with, where});
    rf_check_path(checker, where, tags->set, RF_API_REQUEST, tags->member);
    rf_check_path(checker, where, tags->remove, RF_API_REQUEST,
                  tags->keys ? tags->keys : tags->member);
}

static void check_field(rf_table_checker *checker, const rf_mapping *mapping) {
    const rf_table *table = checker->table;
    const rf_field *field = mapping->field;
    const char *where = rf_format(checker->scratch, "fields.%s", field->name);
    const rf_write_step *update = field->update ? rf_table_update(table, field->update) : NULL;
    check_member(checker, where, &table->create, mapping->member[RF_IN_CREATE]);
    if (!update || !update->parts) // parts place their values themselves
        check_member(checker, where, update, mapping->member[RF_IN_UPDATE]);
    check_member(checker, where, &table->remove, mapping->member[RF_IN_DELETE]);
    if (field->local || field->unsupported || field->meaning == RF_MEANS_TAGS)
        return;
    rf_check_that(checker, field->update || field->immutable || field->internal, where,
                  "no edit of it could take effect: give `update` or `immutable`");
    bool is_attribute =
        table->attributes.set && rf_starts(mapping->member[RF_IN_UPDATE], table->attributes.map);
    rf_check_that(checker, !field->update || update || is_attribute || table->hooks->update, where,
                  "calls.updates has no %s", field->update);
}

static void check_table(rf_table_checker *checker) {
    if (!checker->table->kind->credential) { // which is only ever read
        check_create(checker);
        check_delete(checker);
    }
    rf_other_creates_check(checker);
    check_reads(checker);
    check_updates(checker);
    check_tags(checker);
    check_calls(checker, "calls.hooks", checker->table->hooks->calls);
    rf_attributes_check(checker);
    rf_setting_check(checker);
    RF_EACH_OF(mapping, checker->table->mappings)
        check_field(checker, mapping);
}

// The check visits every call of a table and of its forms, so it also serves to list them.
bool rf_table_calls(const rf_table *table, rf_buf *calls, rf_error *err) {
    rf_table_checker checker = {table, calls->arena, .err = err, .calls = calls};
    check_table(&checker);
    rf_map_free(&checker.apis);
    return !checker.failed;
}

bool rf_table_check(const rf_dialect *dialect, const rf_kind *kind, rf_error *err) {
    rf_table_cache cache = {.dialect = dialect};
    const rf_table *table = rf_table_get(&cache, kind, err);
    rf_buf calls = {.arena = &cache.arena};
    bool passed =
        table && rf_table_calls(table, &calls, err) && rf_discovery_calls(table, &calls, err);
    rf_table_cache_free(&cache);
    return passed;
}
