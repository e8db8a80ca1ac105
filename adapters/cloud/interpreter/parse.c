// Parses a kind's `calls` into an rf_table.
#include "adapters/cloud/forms/kept.h"
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/forms/selection.h"
#include "adapters/cloud/forms/setting.h"
#include "adapters/cloud/forms/write_forms.h"
#include "adapters/cloud/interpreter/interpreter.h"
#include "adapters/cloud/service_file.h"
#include "adapters/cloud/table/lookup.h"
#include "adapters/cloud/table/section.h"
#include "refold/tag_limit.h"
#include "refold/whole_match.h"

#include <string.h>

// 200 is the most values that EC2 takes in the filters of one request.
enum { USUAL_BATCH = 200, USUAL_PAGE = 1000 };

static const char *or_else(const char *given, const char *usual) {
    return given ? given : usual;
}

static rf_blocked read_blocked(rf_section *step) {
    rf_section keys = rf_key_section(step, "blocked");
    rf_blocked blocked = {.code = rf_key_text(&keys, "code"),
                          .advice = rf_key_text(&keys, "advice"),
                          .passes = rf_key_flag(&keys, "passes")};
    rf_section_end(&keys);
    rf_section_require(&keys, "code");
    rf_section_require(&keys, "advice");
    return blocked;
}

rf_batching rf_batching_parse(rf_section *step) {
    rf_section keys = rf_key_section(step, "batch");
    rf_batching batch = {.by = rf_key_text(&keys, "by"),
                         .member = rf_key_path(&keys, "member"),
                         .with = rf_key_template(&keys, "with"),
                         .size = rf_key_count(&keys, "size", USUAL_BATCH)};
    rf_section_end(&keys);
    rf_section_require(&keys, "by");
    bool known =
        !batch.by || rf_eq(batch.by, "id") || rf_has_str(step->reader->kind->key, batch.by);
    rf_section_insist(&keys, known, "by", "expected id or a field of the kind's key");
    rf_section_insist(&keys, batch.size, "size", "expected a whole number above 0");
    return batch;
}

// `reasons` is {PATH: path of the explanation}, for `failed` and `gone`.
static rf_state_tests read_states(rf_section *calls, const char *key, rf_section *reasons) {
    rf_section keys = rf_key_section(calls, key);
    rf_state_test *tests = RF_NEW(calls->reader->arena, rf_state_test, rf_count(keys.value));
    size_t count = 0;
    RF_EACH(state, keys.value) {
        rf_section_check_source(&keys, state->key, state->key);
        rf_section_insist(
            &keys, !strstr(state->key, "[*]") || (rf_eq(key, "pending") && !rf_true(state->value)),
            state->key, "[*] works only in `pending`, with a list of states");
        bool has_words = reasons && rf_is(state->value, RF_OBJECT);
        RF_EACH(words, has_words ? state->value : NULL)
            rf_section_insist(&keys, rf_str(words->value), state->key,
                              "expected text in each entry");
        tests[count++] = (rf_state_test){
            .path = state->key,
            .words = has_words ? state->value : NULL,
            .values = has_words || rf_true(state->value) ? NULL : rf_key_texts(&keys, state->key),
            .reason = reasons ? rf_key_path(reasons, state->key) : NULL};
    }
    return (rf_state_tests){tests, count};
}

// The keys that creates, updates and deletes share.
static rf_write_step read_write(rf_section *keys) {
    rf_write_step step = {.request = rf_key_call(keys, "call"),
                          .blocked = read_blocked(keys),
                          .into = rf_key_path(keys, "into"),
                          .corrections = rf_corrections_parse(keys)};
    rf_section failure = rf_key_section(keys, "failure");
    step.failure_code = rf_key_path(&failure, "code");
    step.failure_message = rf_key_path(&failure, "message");
    rf_section_end(&failure);
    rf_section_require(&failure, "code");
    return step;
}

// The keys that updates and deletes share, since both write to an object that exists.
static rf_write_step read_change(rf_section *keys) {
    rf_write_step step = read_write(keys);
    step.about_part = rf_key_flag(keys, "aboutPart");
    step.first = rf_first_parse(keys);
    step.reads_first = rf_key_flag(keys, "readsFirst") || rf_first_needs_item(step.first);
    return step;
}

static rf_write_step read_create(rf_section *calls) {
    rf_section keys = rf_key_section(calls, "create");
    rf_write_step step = read_write(&keys);
    step.id = rf_key_source(&keys, "id");
    step.birth = rf_key_source(&keys, "birth");
    step.overwrites = rf_key_flag(&keys, "overwrites");
    rf_section undelete = rf_key_section(&keys, "undelete");
    step.undelete = rf_key_call(&undelete, "call");
    rf_section_end(&undelete);
    step.secrets = rf_key_sources(&keys, "secrets");
    step.decoded = rf_key_sources(&keys, "decodedSecrets");
    rf_section_end(&keys);
    return step;
}

static rf_listing read_listing(rf_section *read) {
    rf_section keys = rf_key_section(read, "list");
    rf_listing list = {.request = rf_key_call(&keys, "call"),
                       .items = rf_key_path(&keys, "items"),
                       .member = or_else(rf_key_path(&keys, "member"), "name"),
                       .name = rf_key_source(&keys, "name")};
    rf_section_end(&keys);
    rf_section_require(&keys, "call");
    rf_section_require(&keys, "items");
    rf_section_require(&keys, "name");
    return list;
}

static rf_read_step read_read(rf_section *calls) {
    rf_section keys = rf_key_section(calls, "read");
    rf_read_step step = {.request = rf_key_call(&keys, "call"),
                         .list = read_listing(&keys),
                         .lookup = rf_lookup_parse(&keys),
                         .by_key = rf_key_template(&keys, "byKey"),
                         .items = rf_key_paths(&keys, "items"),
                         .lift = rf_key_path(&keys, "lift"),
                         .within = rf_key_path(&keys, "within"),
                         .any_name = rf_key_flag(&keys, "anyName"),
                         .match = rf_key_template(&keys, "match"),
                         .batch = rf_batching_parse(&keys),
                         .filters = or_else(rf_key_path(&keys, "filters"), "Filters"),
                         .page_size = rf_key_count(&keys, "pageSize", USUAL_PAGE)};
    RF_EACH(test, step.match)
        rf_section_insist(&keys,
                          !rf_get(test->value, "matches") ||
                              rf_match_valid(rf_get_str(test->value, "matches"), NULL),
                          "match", "expected a regular expression under %s", test->key);
    rf_section_end(&keys);
    return step;
}

static rf_further_read read_also(rf_section *keys) {
    rf_section_require(keys, "call");
    rf_section each = rf_key_section(keys, "forEach");
    rf_section_require(&each, "of");
    rf_section_require(&each, "at");
    rf_section_require(&each, "as");
    rf_further_read step = {.request = rf_key_call(keys, "call"),
                            .for_each = rf_key_path(&each, "of"),
                            .name = rf_key_path(&each, "as"),
                            .at = rf_key_path(&each, "at"),
                            .empty = rf_key_texts(keys, "empty"),
                            .for_fields = rf_key_inputs(keys, "for"),
                            .batch = rf_batching_parse(keys),
                            .just_tags = rf_key_flag(keys, "justTags")};
    rf_section_end(&each);
    return step;
}

static rf_further_read read_extra(rf_section *keys) {
    rf_section_require(keys, "call");
    return (rf_further_read){
        .request = rf_key_call(keys, "call"), .name = keys->name, .at = rf_key_path(keys, "at")};
}

static rf_write_step read_update(rf_section *keys) {
    rf_write_step step = read_change(keys);
    step.name = keys->name;
    step.clear = rf_key_text(keys, "clear");
    step.mask = rf_key_path(keys, "mask");
    step.attachment = rf_attachment_parse(keys);
    step.alternative = rf_alternative_parse(keys);
    step.reads_first |= step.alternative != NULL;
    step.delta = rf_delta_parse(keys);
    step.changed_only = rf_changed_only_parse(keys);
    step.parts = rf_parts_parse(keys);
    step.keep_fields = rf_key_flag(keys, "keepFields");
    step.reads_first |=
        step.keep_fields || step.parts || step.attachment || step.delta || step.changed_only;
    if (step.attachment)
        rf_section_insist(keys, !step.request.call, "call", "can't be given with `attach`");
    else if (!step.first)
        rf_section_require(keys, "call");
    return step;
}

static const rf_value *read_alias(rf_section *keys) {
    const rf_value *sources = rf_key_texts(keys, "alias");
    RF_EACH(source, sources)
        rf_section_check_source(keys, "alias", rf_str(source->value));
    return sources;
}

static const char *read_what(rf_section *keys) {
    const char *what = rf_key_text(keys, "what");
    rf_section_check_template(keys, "what", rf_string(keys->reader->arena, what));
    return what;
}

static rf_users_step read_users(rf_section *keys) {
    if (!rf_get(keys->value, "interfaces"))
        rf_section_require(keys, "what");
    rf_section link = rf_key_section(keys, "unlink");
    rf_call_spec unlink = rf_key_call(&link, "call");
    const rf_value *unlink_each = rf_key_sources(&link, "each");
    rf_section_end(&link);
    rf_section_require(&link, "call");
    rf_section_insist(keys, !unlink.call || rf_get(keys->value, "list"), "unlink", "needs `list`");
    return (rf_users_step){.unless = rf_key_inputs(keys, "unless"),
                           .list = rf_key_call(keys, "list"),
                           .one_page = rf_key_flag(keys, "onePage"),
                           .selection = rf_selection_parse(keys),
                           .what = read_what(keys),
                           .name = rf_key_source(keys, "name"),
                           .id = rf_key_source(keys, "id"),
                           .alias = read_alias(keys),
                           .idle = rf_key_flag(keys, "idle") || unlink.call,
                           .unlink = unlink,
                           .unlink_each = unlink_each,
                           .interfaces = rf_key_text(keys, "interfaces"),
                           .of = or_else(rf_key_source(keys, "of"), "$id"),
                           .only_public = rf_key_flag(keys, "onlyPublic")};
}

static rf_write_step read_delete(rf_section *calls) {
    rf_section keys = rf_key_section(calls, "delete");
    rf_write_step step = read_change(&keys);
    step.kept_by = rf_kept_parse(&keys);
    step.under_way = read_states(&keys, "underWay", NULL);
    step.reads_first |= step.under_way.count > 0;
    RF_KEY_ARRAY(step.users, rf_users_step, &keys, "users", RF_LIST, read_users);
    rf_section_end(&keys);
    return step;
}

static rf_write_step read_put(rf_section *tags) {
    rf_section keys = rf_key_section(tags, "put");
    rf_write_step step = {.request = rf_key_call(&keys, "call"),
                          .into = rf_key_path(&keys, "into"),
                          .mask = rf_key_path(&keys, "mask"),
                          .clear = rf_key_text(&keys, "clear")};
    rf_section_end(&keys);
    rf_section_require(&keys, "call");
    return step;
}

static rf_tag_style read_tags(rf_section *calls) {
    rf_section keys = rf_key_section(calls, "tags");
    const char *member = or_else(rf_key_path(&keys, "member"), "Tags");
    rf_tag_style style = {.field = rf_tags_field(calls->reader->kind),
                          .member = member,
                          .read = rf_key_member(&keys, "read", member),
                          .create = rf_key_member(&keys, "create", member),
                          .type = rf_key_text(&keys, "type"),
                          .type_at = rf_key_path(&keys, "typeAt"),
                          .map = rf_key_flag(&keys, "map"),
                          .key = or_else(rf_key_path(&keys, "key"), "Key"),
                          .value = or_else(rf_key_path(&keys, "value"), "Value"),
                          .set = rf_key_text(&keys, "set"),
                          .remove = rf_key_text(&keys, "remove"),
                          .put = read_put(&keys),
                          .merges = rf_key_flag(&keys, "merges"),
                          .keys = rf_key_path(&keys, "keys"),
                          .with = rf_key_template(&keys, "with"),
                          .most = rf_key_count(&keys, "most", rf_most_tags(calls->reader->kind)),
                          .per_call = rf_key_count(&keys, "perCall", 0),
                          .listed = rf_key_flag(&keys, "listed")};
    rf_section_end(&keys);
    rf_section_insist(&keys, !style.type || style.type_at, "type", "needs `typeAt`");
    return style;
}

static void declare_variables(rf_table_reader *reader, const char *names) {
    for (char *rest = names ? rf_strdup(reader->arena, names) : NULL; rest;)
        rf_set(reader->arena, reader->variables, strsep(&rest, " "), rf_null());
}

static void read_hooks(rf_section *calls, rf_table *table) {
    static const rf_hooks none = {0};
    const char *name = rf_key_text(calls, "hooks");
    const rf_hooks *hooks = name ? table->dialect->hooks_named(name) : NULL;
    if (name)
        rf_section_insist(calls, hooks, "hooks", "adapters/%s lists no hooks named %s",
                          table->dialect->cloud, name);
    table->hooks = hooks ? hooks : &none;
}

static rf_substring read_substring(rf_section *keys) {
    rf_section_require(keys, "of");
    rf_section_require(keys, "part");
    return (rf_substring){keys->name, rf_key_source(keys, "of"), rf_key_patterns(keys, "part")};
}

// Collects the names that templates may use. The table's own `variables` can't use each other.
static void read_variables(rf_section *calls, rf_table *table) {
    rf_table_reader *reader = calls->reader;
    const rf_field *all = &table->kind->for_provider;
    for (size_t i = 0; i < all->field_count; i++)
        rf_set(reader->arena, reader->variables, all->fields[i].name, rf_null());
    declare_variables(reader,
                      RF_NAME_INPUT " id account token item entry shown observed batch operation");
    declare_variables(reader, table->dialect->variables);
    table->shortest_token = rf_key_count(calls, "shortestToken", 0);
    table->locator = rf_key_texts(calls, "locator");
    table->variables = rf_key_template(calls, "variables");
    RF_EACH(variable, table->variables)
        rf_set(reader->arena, reader->variables, variable->key, rf_null());
    RF_KEY_ARRAY(table->substrings, rf_substring, calls, "substrings", RF_OBJECT, read_substring);
    RF_EACH_OF(substring, table->substrings)
        rf_set(reader->arena, reader->variables, substring->name, rf_null());
    RF_KEY_ARRAY(table->lookups, rf_further_read, calls, "lookups", RF_OBJECT, read_extra);
    RF_EACH_OF(lookup, table->lookups) {
        rf_section_insist(calls, lookup->at && lookup->request.with, "lookups",
                          "%s needs `with` and `at`", lookup->name);
        rf_set(reader->arena, reader->variables, lookup->name, rf_null());
    }
    declare_variables(reader, table->hooks->variables);
    table->needs = rf_key_typed(calls, "needs", RF_OBJECT);
    RF_EACH(need, table->needs)
        rf_section_insist(calls, rf_get(reader->variables, need->key) && rf_str(need->value),
                          "needs", "expected {VARIABLE: message} at %s", need->key);
    RF_EACH(name, table->locator)
        rf_section_insist(calls, rf_get(reader->variables, rf_str(name->value)), "locator",
                          "unknown variable $%s", rf_str(name->value));
}

static rf_settling read_settling(rf_section *calls) {
    rf_section keys = rf_key_section(calls, "settling");
    rf_settling settling = {.states = read_states(&keys, "states", NULL),
                            .since = rf_key_path(&keys, "since")};
    const char *period = rf_key_text(&keys, "for");
    rf_section_end(&keys);
    rf_section_require(&keys, "states");
    rf_section_require(&keys, "since");
    rf_section_insist(&keys, !keys.value || (period && rf_duration_parse(period, &settling.period)),
                      "for", "expected a duration");
    return settling;
}

static void read_observation(rf_section *calls, rf_table *table) {
    table->id = rf_key_source(calls, "id");
    table->birth = rf_key_source(calls, "birth");
    table->made = rf_key_source(calls, "made");
    table->shows_token = rf_key_source(calls, "showsToken");
    table->status = rf_key_sources(calls, "status");
    RF_EACH(entry, table->status)
        rf_section_insist(calls, rf_path_valid(entry->key), "status", "%s is not a path",
                          entry->key);
    rf_section reasons = rf_key_section(calls, "reasons");
    table->ready = read_states(calls, "ready", NULL);
    table->pending = read_states(calls, "pending", NULL);
    table->failed = read_states(calls, "failed", &reasons);
    table->gone = read_states(calls, "gone", &reasons);
    rf_section_end(&reasons);
    table->settling = read_settling(calls);
    table->picks = rf_picks_parse(calls);
    table->switches = rf_switches_parse(calls);
    table->queued = rf_key_path(calls, "queued");
    table->respellings = rf_respellings_parse(calls);
    table->sweep = rf_sweep_parse(calls);
    table->token_record = rf_token_record_parse(calls);
}

static rf_call_spec read_operation(rf_section *calls) {
    rf_section keys = rf_key_section(calls, "operation");
    rf_call_spec request = rf_key_call(&keys, "call");
    rf_section_end(&keys);
    rf_section_require(&keys, "call");
    rf_section_require(&keys, "with");
    return request;
}

static void read_steps(rf_section *calls, rf_table *table) {
    table->target = rf_key_template(calls, "target");
    table->create = read_create(calls);
    table->other_creates = rf_other_creates_parse(calls);
    table->read = read_read(calls);
    RF_KEY_ARRAY(table->also, rf_further_read, calls, "also", RF_LIST, read_also);
    RF_KEY_ARRAY(table->extras, rf_further_read, calls, "extras", RF_OBJECT, read_extra);
    RF_KEY_ARRAY(table->updates, rf_write_step, calls, "updates", RF_OBJECT, read_update);
    table->remove = read_delete(calls);
    table->tags = read_tags(calls);
    table->attributes = rf_attributes_parse(calls);
    rf_setting_parse(calls, table);
    rf_denied_parse(calls, table);
    table->operation = read_operation(calls);
    if (table->dialect->read_forms)
        table->dialect->read_forms(calls, table);
}

static void report_error(const rf_table_reader *reader, const rf_value *defaults, rf_error *err) {
    const char *key = reader->failed_at;
    const char *in_calls = rf_starts(key, "calls.") ? key + strlen("calls.") : NULL;
    bool inherited = in_calls && rf_at(defaults, in_calls) && !rf_at(reader->kind->calls, in_calls);
    rf_fail(err, RF_BAD_INPUT, "%s%s: %s", key, inherited ? " (from schemas/services/)" : "",
            reader->cause);
}

const rf_table *rf_table_parse(rf_arena *arena, const rf_dialect *dialect, const rf_kind *kind,
                               const rf_value *defaults, rf_error *err) {
    rf_table_reader reader = {.arena = arena, .kind = kind, .variables = rf_object(arena)};
    rf_section calls = rf_section_open(&reader, "calls", rf_merge(arena, defaults, kind->calls));
    rf_table *table = RF_NEW(arena, rf_table, 1);
    *table = (rf_table){.kind = kind,
                        .dialect = dialect,
                        .api = or_else(rf_key_text(&calls, "api"), kind->service),
                        .camel_case = rf_key_flag(&calls, "camelCase"),
                        .protobuf_json = rf_key_flag(&calls, "protobufJson"),
                        .patch = rf_key_flag(&calls, "patch"),
                        .retry_not_found = rf_key_flag(&calls, "retryNotFound"),
                        .encodes_policies = rf_key_flag(&calls, "encodesPolicies")};
    read_hooks(&calls, table);
    read_variables(&calls, table);
    read_observation(&calls, table);
    read_steps(&calls, table);
    table->discovery = rf_discovery_lists_parse(&reader);
    rf_read_mappings(&reader, rf_key_typed(&calls, "fields", RF_OBJECT), table);
    rf_section_end(&calls);
    if (!reader.failed_at)
        return table;
    report_error(&reader, defaults, err);
    return NULL;
}

const rf_write_step *rf_table_update(const rf_table *table, const char *name) {
    RF_EACH_OF(update, table->updates)
        if (rf_eq(update->name, name))
            return update;
    return NULL;
}

const rf_table *rf_table_get(rf_table_cache *cache, const rf_kind *kind, rf_error *err) {
    const rf_table *table = rf_map_get(&cache->tables, kind->id);
    if (table && table->kind == kind)
        return table;
    const rf_value *defaults = rf_service_calls(&cache->arena, kind->cloud, kind->service, err);
    table = defaults ? rf_table_parse(&cache->arena, cache->dialect, kind, defaults, err) : NULL;
    if (table)
        rf_map_put(&cache->tables, rf_strdup(&cache->arena, kind->id), (void *)table);
    return table;
}

void rf_table_cache_free(rf_table_cache *cache) {
    rf_map_free(&cache->tables);
    rf_arena_free(&cache->arena);
}
