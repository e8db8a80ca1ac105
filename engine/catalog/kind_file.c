// Reads the top-level keys of a kind's file.
#include "engine/catalog/kind_file.h"

#include "engine/catalog/kind_reader.h"
#include "refold/cluster_object.h"

#include <string.h>

#define KIND_KEYS                                                                                  \
    "kind group plural versions about objectType naming repeat key overlap uniqueIn tagging "      \
    "visibility disposable global listable accountField rules fields unsupported calls "           \
    "credential randomId secrets connection deleteFirst stakes checks normalize showsWithin "      \
    "discover onlyRise"

static void require_keys(rf_kind_reader *in, const rf_node *map, const char *const *keys) {
    for (; *keys; keys++)
        if (!rf_node_get(map, *keys))
            rf_reader_expect(in, false, map,
                             rf_format(in->arena, "the key `%s` is missing", *keys));
}

// The id in the group for namespaced resources, which has ".m" before the last two labels.
static const char *namespaced_id_of(rf_arena *arena, const char *id) {
    const char *last = strrchr(id, '.'), *domain = memrchr(id, '.', (size_t)(last - id));
    return domain ? rf_format(arena, "%.*s.m%s", (int)(domain - id), id, domain) : id;
}

static bool split_group(rf_arena *arena, rf_kind *kind) {
    const char *dot = strchr(kind->group, '.'), *second = dot ? strchr(dot + 1, '.') : NULL;
    if (rf_eq(kind->group, RF_KUBERNETES_GROUP)) {
        kind->service = "";
        kind->cloud = RF_KUBERNETES;
        return true;
    }
    if (!dot || !second || !rf_eq(second, ".upbound.io"))
        return false;
    kind->service = rf_strndup(arena, kind->group, (size_t)(dot - kind->group));
    kind->cloud = rf_strndup(arena, dot + 1, (size_t)(second - dot - 1));
    return true;
}

static void read_names(rf_kind_reader *in, const rf_node *root) {
    rf_kind *kind = in->kind;
    kind->name = rf_reader_text(in, root, "kind");
    kind->plural = rf_reader_text(in, root, "plural");
    kind->group = rf_reader_text(in, root, "group");
    kind->about = rf_reader_text(in, root, "about");
    kind->versions = rf_reader_names(in, rf_node_get(root, "versions"));
    if (in->failed)
        return;
    rf_reader_expect(in, rf_count(kind->versions), rf_node_get(root, "versions"), "is empty");
    if (!split_group(in->arena, kind)) {
        rf_reader_expect(in, false, rf_node_get(root, "group"),
                         "expected SERVICE.CLOUD.upbound.io");
        return;
    }
    const char *lower = rf_lower(in->arena, kind->name);
    kind->id = rf_format(in->arena, "%s.%s", lower, kind->group);
    kind->namespaced_id = namespaced_id_of(in->arena, kind->id);
    kind->object_type = rf_reader_text(in, root, "objectType");
    if (!kind->object_type)
        kind->object_type = rf_format(in->arena, "%s:%s", kind->service, lower);
}

static void read_behaviour(rf_kind_reader *in, const rf_node *root) {
    rf_kind *kind = in->kind;
    kind->naming = (rf_naming)rf_reader_choice(in, rf_node_get(root, "naming"), "user cloud key");
    kind->repeat =
        (rf_repeat)rf_reader_choice(in, rf_node_get(root, "repeat"), "token key tag list");
    kind->tagging =
        (rf_tagging)rf_reader_choice(in, rf_node_get(root, "tagging"), "never create always");
    kind->unique_in =
        (rf_uniqueness)rf_reader_choice(in, rf_node_get(root, "uniqueIn"), "region account world");
    kind->global = rf_reader_flag(in, root, "global");
    kind->disposable = rf_reader_flag(in, root, "disposable");
    kind->credential = rf_reader_flag(in, root, "credential");
    kind->random_id = rf_node_get(root, "randomId") ? rf_reader_flag(in, root, "randomId")
                                                    : kind->naming == RF_NAMED_BY_CLOUD;
    kind->listable = rf_reader_flag(in, root, "listable");
    kind->visibility = rf_reader_duration(in, root, "visibility", RF_MINUTE);
    kind->shows_within = rf_reader_duration(in, root, "showsWithin", 0);
    const char *rules = rf_reader_text(in, root, "rules");
    kind->rules = rules && in->rules_named ? in->rules_named(rules) : NULL;
    rf_reader_expect(in, !rules || kind->rules, rf_node_get(root, "rules"),
                     "no adapter has these rules");
}

static void read_only_rise(rf_kind_reader *in, const rf_node *node) {
    in->kind->only_rise = rf_reader_names(in, node);
    RF_EACH(path, in->kind->only_rise)
        rf_reader_expect(in,
                         rf_field_at_path(in->arena, &in->kind->for_provider, rf_str(path->value)),
                         node, "names a field that isn't there");
}

static void read_key(rf_kind_reader *in, const rf_node *root) {
    rf_kind *kind = in->kind;
    const rf_node *key = rf_node_get(root, "key"), *overlap = rf_node_get(root, "overlap");
    kind->key = rf_reader_names(in, key);
    kind->overlap = rf_reader_names(in, overlap);
    kind->delete_first = rf_reader_names(in, rf_node_get(root, "deleteFirst"));
    kind->account_field = rf_reader_text(in, root, "accountField");
    RF_EACH(name, kind->key) {
        rf_reader_expect(in, rf_reader_is_input(in, rf_str(name->value)), key,
                         "names a field that isn't there");
    }
    RF_EACH(name, kind->overlap) {
        rf_reader_expect(in, rf_has_str(kind->key, rf_str(name->value)), overlap,
                         "must be part of `key`");
    }
    rf_reader_expect(in, !kind->account_field || rf_reader_is_input(in, kind->account_field),
                     rf_node_get(root, "accountField"), "names a field that isn't there");
    rf_reader_expect(in, kind->naming != RF_NAMED_BY_KEY || rf_count(kind->key),
                     rf_node_get(root, "naming"), "`key` is missing");
}

// Reads `calls`, and copies each top-level field's `aws` or `gcp` key to calls.fields.FIELD.
static void read_calls(rf_kind_reader *in, const rf_node *root) {
    const rf_node *node = rf_node_get(root, "calls");
    rf_reader_expect(in, !node || node->type == RF_NODE_MAP, node, "expected a mapping");
    if (in->failed)
        return;
    rf_value *calls = rf_edit(in->arena, rf_node_value(in->arena, node));
    rf_value *fields = rf_merge(in->arena, rf_get(calls, "fields"), NULL);
    RF_CHILDREN(member, rf_node_get(root, "fields")) {
        const rf_node *for_adapter = rf_node_get(member, in->kind->cloud);
        if (for_adapter)
            rf_set(in->arena, fields, rf_strdup(in->arena, member->key),
                   rf_node_value(in->arena, for_adapter));
    }
    if (rf_count(fields))
        rf_set(in->arena, calls, "fields", fields);
    in->kind->calls = calls;
}

static void read_discovery(rf_kind_reader *in, const rf_node *root) {
    const rf_node *node = rf_node_get(root, "discover");
    if (node && rf_reader_expect(in, node->type == RF_NODE_MAP, node, "expected a mapping"))
        in->kind->discovery = rf_node_value(in->arena, node);
}

// A kind without a cloud object, from schemas/local/.
static bool take_local_kind(void *context, const rf_node *root) {
    static const char *const required[] = {"kind", "plural", "versions", "about", NULL};
    rf_kind_reader *in = context;
    rf_kind *kind = in->kind;
    rf_reader_allow_keys(
        in, root, "kind group plural shortNames versions about scope rules fields unsupported",
        NULL);
    require_keys(in, root, required);
    *kind = (rf_kind){.name = rf_reader_text(in, root, "kind"),
                      .plural = rf_reader_text(in, root, "plural"),
                      .about = rf_reader_text(in, root, "about"),
                      .versions = rf_reader_names(in, rf_node_get(root, "versions")),
                      .short_names = rf_reader_names(in, rf_node_get(root, "shortNames")),
                      .cloud = "",
                      .service = "",
                      .object_type = "",
                      .local = true};
    const char *group = rf_reader_text(in, root, "group");
    kind->scope =
        (rf_scope)rf_reader_choice(in, rf_node_get(root, "scope"), "both namespace cluster");
    if (in->failed)
        return false;
    kind->group = group ? group : "";
    const char *lower = rf_lower(in->arena, kind->name);
    kind->id = kind->namespaced_id = rf_format(in->arena, "%s.%s", lower, group ? group : "v1");
    if (kind->scope == RF_SCOPE_BOTH)
        kind->namespaced_id = namespaced_id_of(in->arena, kind->id);
    read_behaviour(in, root);
    kind->global = true;
    kind->for_provider.name = kind->name;
    rf_read_fields(in, root);
    return !in->failed;
}

static void read_secrets(rf_kind_reader *in, const rf_node *root) {
    const rf_node *connection = rf_node_get(root, "connection");
    in->kind->secrets = rf_reader_names(in, rf_node_get(root, "secrets"));
    RF_CHILDREN(entry, connection) {
        rf_reader_expect(in, entry->key && entry->text && rf_path_valid(entry->text), entry,
                         "expected KEY: PATH");
    }
    in->kind->connection = connection ? rf_node_value(in->arena, connection) : NULL;
}

static void read_stakes(rf_kind_reader *in, const rf_node *root) {
    const rf_node *node = rf_node_get(root, "stakes");
    rf_kind *kind = in->kind;
    kind->stakes.has_users = rf_at(kind->calls, "delete.users") != NULL;
    if (!node)
        return;
    rf_reader_allow_keys(in, node, "holds guards onlyIf is partOf forcedBy rescue restorable",
                         NULL);
    kind->stakes.holds = rf_reader_text(in, node, "holds");
    kind->stakes.guards = rf_reader_text(in, node, "guards");
    kind->stakes.only_if = rf_reader_text(in, node, "onlyIf");
    kind->stakes.is = rf_reader_text(in, node, "is");
    kind->stakes.part_of = rf_reader_text(in, node, "partOf");
    kind->stakes.forced_by = rf_reader_text(in, node, "forcedBy");
    kind->stakes.rescue = rf_reader_text(in, node, "rescue");
    kind->stakes.restorable = rf_reader_flag(in, node, "restorable");
    const char *parent = kind->stakes.part_of;
    const rf_field *field = parent ? rf_field_named(&kind->for_provider, parent) : NULL;
    rf_reader_expect(in, !parent || (field && field->reference), node,
                     "`partOf` must name a reference");
}

static bool take_kind(void *context, const rf_node *root) {
    static const char *const required[] = {"kind",   "group",  "plural", "versions",
                                           "naming", "repeat", NULL};
    rf_kind_reader *in = context;
    rf_reader_expect(in, !in->kind->name, root, "expected only one document");
    rf_reader_allow_keys(in, root, KIND_KEYS, NULL);
    require_keys(in, root, required);
    read_names(in, root);
    if (in->failed)
        return false;
    read_behaviour(in, root);
    in->kind->for_provider.name = "forProvider";
    rf_read_fields(in, root);
    rf_read_checks(in, root);
    rf_read_normalizers(in, root);
    read_key(in, root);
    read_only_rise(in, rf_node_get(root, "onlyRise"));
    read_secrets(in, root);
    read_calls(in, root);
    read_discovery(in, root);
    read_stakes(in, root);
    return !in->failed;
}

bool rf_kind_read(rf_arena *arena, const rf_kind_source *source, rf_rules_lookup *rules_named,
                  rf_kind *kind, rf_error *err) {
    rf_kind_reader in = {
        .arena = arena, .file = source->name, .rules_named = rules_named, .kind = kind, .err = err};
    rf_syntax_error why;
    bool local = rf_starts(source->name, "local/");
    if (!rf_read_documents(source->text, local ? take_local_kind : take_kind, &in, &why))
        return rf_fail(err, RF_BAD_INPUT, "%s:%d: %s", source->name, why.line, why.error.text);
    if (!in.failed && !kind->name)
        return rf_fail(err, RF_BAD_INPUT, "%s:1: the file is empty", source->name);
    return !in.failed;
}
