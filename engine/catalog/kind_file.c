#include "engine/catalog/kind_file.h"

#include "engine/base/node.h"

#include <math.h>
#include <string.h>

// The first fault is kept and reading goes on harmlessly, so that no step needs checking.
typedef struct {
    rf_arena *arena;
    const char *file;
    rf_kind *kind;
    rf_error *err;
    bool failed;
} loader;

// Each list of words is in the order of its enum.
#define TYPES "string integer number boolean list map object any"
#define MEANINGS "itself policy json protocol cidr dns caseless member tags"
#define KIND_KEYS                                                                                  \
    "kind group plural versions about objectType naming repeat key overlap uniqueIn tagging "      \
    "visibility disposable global listable accountField rules fields unsupported calls "           \
    "randomId secrets connection deleteFirst stakes"
#define FIELD_KEYS                                                                                 \
    "type of fields choices means ref update default reset required immutable unordered "          \
    "afterCreate writeOnly local internal secretRef sensitive inId shared generatedIf warning "    \
    "private unsupported interrupts guards retains weak blocksDelete clears whole othersAdd "      \
    "givesWayTo exclusive "                                                                        \
    "grants"
#define REFERENCE_KEYS "to path name selector pins"

static bool insist(loader *in, bool condition, const rf_node *at, const char *cause) {
    if (!condition && !in->failed) {
        rf_fail(in->err, RF_BAD_INPUT, "%s:%d: %s%s%s", in->file, at->line, at->key ? at->key : "",
                at->key ? ": " : "", cause);
        in->failed = true;
    }
    return condition;
}

static int word_index(const char *words, const char *word) {
    size_t size = word ? strlen(word) : 0;
    for (int index = 0; *words; index++) {
        size_t length = strcspn(words, " ");
        if (word && length == size && memcmp(words, word, size) == 0)
            return index;
        words += length + (words[length] == ' ');
    }
    return -1;
}

static void check_keys(loader *in, const rf_node *map, const char *keys, const char *extra) {
    if (!insist(in, rf_node_is_null(map) || map->type == RF_NODE_MAP, map, "expected a mapping"))
        return;
    RF_CHILDREN(member, map) {
        bool known = word_index(keys, member->key) >= 0 || (extra && rf_eq(member->key, extra));
        insist(in, known, member, "unknown key");
    }
}

static void require_keys(loader *in, const rf_node *map, const char *const *keys) {
    for (; *keys; keys++)
        if (!rf_node_get(map, *keys))
            insist(in, false, map, rf_format(in->arena, "the key `%s` is missing", *keys));
}

static const char *text(loader *in, const rf_node *map, const char *key) {
    const rf_node *node = rf_node_get(map, key);
    if (!node || !insist(in, !rf_blank(node->text), node, "expected text"))
        return NULL;
    return rf_strdup(in->arena, node->text);
}

// The index of a word. No value gives the first.
static int choice(loader *in, const rf_node *node, const char *words) {
    int index = node ? word_index(words, node->text) : 0;
    if (index < 0)
        insist(in, false, node, rf_format(in->arena, "expected one of: %s", words));
    return index < 0 ? 0 : index;
}

static bool flag(loader *in, const rf_node *map, const char *key) {
    return choice(in, rf_node_get(map, key), "false true");
}

static const rf_value *names(loader *in, const rf_node *node) {
    if (!node || !insist(in, node->type == RF_NODE_LIST, node, "expected a list"))
        return NULL;
    rf_value *list = rf_list(in->arena);
    RF_CHILDREN(item, node) {
        if (insist(in, !rf_blank(item->text), node, "expected a list of names"))
            rf_push(in->arena, list, rf_string(in->arena, rf_strdup(in->arena, item->text)));
    }
    return list;
}

// A default, a reset or a choice. As in a manifest, the field says whether a scalar is a string.
static const rf_value *value_for(loader *in, const rf_field *field, const rf_node *node) {
    static const rf_type types[] = {RF_STRING, RF_NUMBER, RF_NUMBER, RF_BOOL,
                                    RF_LIST,   RF_OBJECT, RF_OBJECT, RF_NULL};
    if (!node)
        return NULL;
    if (field->type == RF_FIELD_STRING && node->text)
        return rf_string(in->arena, rf_strdup(in->arena, node->text));
    const rf_value *value = rf_node_value(in->arena, node);
    bool whole = field->type != RF_FIELD_INTEGER || rf_num(value) == trunc(rf_num(value));
    insist(in, whole && rf_is(value, types[field->type]), node, "does not have the field's type");
    return value;
}

static const rf_value *read_choices(loader *in, const rf_field *field, const rf_node *node) {
    if (!node || !insist(in, node->type == RF_NODE_LIST && node->first, node, "expected a list"))
        return NULL;
    rf_value *choices = rf_list(in->arena);
    RF_CHILDREN(item, node) {
        rf_push(in->arena, choices, value_for(in, field->element ? field->element : field, item));
    }
    return choices;
}

static const rf_reference *read_reference(loader *in, const rf_field *field, const rf_node *node) {
    if (!node)
        return NULL;
    check_keys(in, node, REFERENCE_KEYS, NULL);
    rf_reference *reference = RF_NEW(in->arena, rf_reference, 1);
    *reference = (rf_reference){.ref = text(in, node, "name"),
                                .selector = text(in, node, "selector"),
                                .to = text(in, node, "to"),
                                .path = text(in, node, "path"),
                                .pins = flag(in, node, "pins")};
    bool many = field->type == RF_FIELD_LIST;
    if (!reference->ref)
        reference->ref = rf_format(in->arena, "%sRef%s", field->name, many ? "s" : "");
    if (!reference->selector)
        reference->selector = rf_format(in->arena, "%sSelector", field->name);
    insist(in, reference->to && strchr(reference->to, '.'), node, "expected `to: service.Kind`");
    insist(in, !reference->path || rf_path_valid(reference->path), node, "`path` is not a path");
    insist(in, (many ? field->element : field)->type < RF_FIELD_LIST, node,
           "only a scalar or a list of scalars can refer");
    return reference;
}

static void read_field(loader *in, rf_field *field, const rf_node *node);

// Whether a name is used twice among an object's fields and their Ref and Selector siblings.
static bool names_clash(const rf_field *a, const rf_field *b) {
    const rf_reference *x = a->reference, *y = b->reference;
    return strcmp(a->name, b->name) == 0 ||
           (x && (rf_eq(x->ref, b->name) || rf_eq(x->selector, b->name))) ||
           (y && (rf_eq(y->ref, a->name) || rf_eq(y->selector, a->name))) ||
           (x && y && (rf_eq(x->ref, y->ref) || rf_eq(x->selector, y->selector)));
}

static void read_members(loader *in, rf_field *object, const rf_node *members,
                         const rf_node *unsupported) {
    if (members && !insist(in, members->type == RF_NODE_MAP, members, "expected a mapping"))
        return;
    const rf_value *refused = names(in, unsupported);
    size_t total = rf_count(refused), count = 0;
    RF_CHILDREN(member, members) {
        total++;
    }
    rf_field *fields = RF_NEW(in->arena, rf_field, total);
    RF_CHILDREN(member, members) {
        fields[count].name = rf_strdup(in->arena, member->key);
        read_field(in, &fields[count], member);
        for (size_t i = 0; i < count; i++)
            insist(in, !names_clash(&fields[i], &fields[count]), member,
                   "its name, or that of its Ref or Selector, is taken");
        count++;
    }
    *object = (rf_field){object->name, RF_FIELD_OBJECT, .fields = fields, .field_count = count};
    RF_EACH(name, refused) {
        if (unsupported && rf_field_named(object, rf_str(name->value)))
            insist(in, false, unsupported,
                   rf_format(in->arena, "%s is declared twice", rf_str(name->value)));
        fields[object->field_count++] = (rf_field){rf_str(name->value), .unsupported = true};
    }
}

static rf_field *read_element(loader *in, const rf_field *container, const rf_node *of) {
    rf_field *element = RF_NEW(in->arena, rf_field, 1);
    element->name = container->name;
    if (rf_node_is(of, RF_NODE_MAP)) {
        read_field(in, element, of);
        insist(in, !element->reference, of, "put `ref` on the list itself");
    } else if (of) {
        element->type = (rf_field_type)choice(in, of, "string integer number boolean");
    }
    return element;
}

static void read_flags(loader *in, rf_field *field, const rf_node *node) {
    field->required = flag(in, node, "required");
    field->immutable = flag(in, node, "immutable");
    field->unordered = flag(in, node, "unordered");
    field->after_create = flag(in, node, "afterCreate");
    field->write_only = flag(in, node, "writeOnly");
    field->local = flag(in, node, "local");
    field->internal = flag(in, node, "internal");
    field->secret_ref = flag(in, node, "secretRef");
    field->sensitive = field->secret_ref || flag(in, node, "sensitive");
    in->kind->takes_secrets |= field->sensitive;
    field->privacy = (rf_privacy)choice(in, rf_node_get(node, "private"), "false true url");
    in->kind->has_private |= field->privacy != RF_PUBLIC;
    field->exclusive = flag(in, node, "exclusive");
    field->in_id = flag(in, node, "inId");
    field->shared = flag(in, node, "shared");
    field->blocks_delete = flag(in, node, "blocksDelete");
    field->clears = flag(in, node, "clears");
    field->whole = flag(in, node, "whole");
    field->others_add = text(in, node, "othersAdd");
    field->unsupported = flag(in, node, "unsupported");
}

static void check_field(loader *in, const rf_field *field, const rf_node *node) {
    insist(in, field->element || !rf_node_get(node, "of"), node, "`of` needs a list or a map");
    insist(in, field->type == RF_FIELD_OBJECT || !rf_node_get(node, "fields"), node,
           "`fields` needs `type: object`");
    insist(in, field->type == RF_FIELD_LIST || !field->unordered, node, "`unordered` needs a list");
    insist(in, field->type == RF_FIELD_MAP || field->meaning != RF_MEANS_TAGS, node,
           "`means: tags` needs a map");
    insist(in, !field->clears || (field->type == RF_FIELD_STRING && !field->reset), node,
           "`clears` needs a string without a `reset`");
    insist(in, !field->others_add || (field->unordered && field->reset), node,
           "`othersAdd` needs `unordered` and `reset`");
    insist(in, field->secret_ref || !field->generated_if, node, "`generatedIf` needs `secretRef`");
    insist(in, !field->required || !(field->internal || field->unsupported), node,
           "a field that manifests can't set can't be required");
}

static void read_field(loader *in, rf_field *field, const rf_node *node) {
    check_keys(in, node, FIELD_KEYS, in->kind->cloud);
    field->type = (rf_field_type)choice(in, rf_node_get(node, "type"), TYPES);
    if (field->type == RF_FIELD_OBJECT)
        read_members(in, field, rf_node_get(node, "fields"), NULL);
    if (field->type == RF_FIELD_LIST || field->type == RF_FIELD_MAP)
        field->element = read_element(in, field, rf_node_get(node, "of"));
    field->meaning = (rf_meaning)choice(in, rf_node_get(node, "means"), MEANINGS);
    field->choices = read_choices(in, field, rf_node_get(node, "choices"));
    field->reference = read_reference(in, field, rf_node_get(node, "ref"));
    field->update = text(in, node, "update");
    field->generated_if = text(in, node, "generatedIf");
    field->warning = text(in, node, "warning");
    field->interrupts = text(in, node, "interrupts");
    field->guards = text(in, node, "guards");
    field->retains = text(in, node, "retains");
    field->grants = text(in, node, "grants");
    field->gives_way_to = names(in, rf_node_get(node, "givesWayTo"));
    field->weak = names(in, rf_node_get(node, "weak"));
    field->fallback = value_for(in, field, rf_node_get(node, "default"));
    field->reset = value_for(in, field, rf_node_get(node, "reset"));
    read_flags(in, field, node);
    check_field(in, field, node);
}

static void read_names(loader *in, const rf_node *root) {
    static const char domain[] = ".upbound.io";
    rf_kind *kind = in->kind;
    kind->name = text(in, root, "kind");
    kind->plural = text(in, root, "plural");
    kind->group = text(in, root, "group");
    kind->about = text(in, root, "about");
    kind->versions = names(in, rf_node_get(root, "versions"));
    if (in->failed)
        return;
    insist(in, rf_count(kind->versions), rf_node_get(root, "versions"), "is empty");
    const char *dot = strchr(kind->group, '.'), *second = dot ? strchr(dot + 1, '.') : NULL;
    if (!dot || !second || !rf_eq(second, domain)) {
        insist(in, false, rf_node_get(root, "group"), "expected SERVICE.CLOUD.upbound.io");
        return;
    }
    kind->service = rf_strndup(in->arena, kind->group, (size_t)(dot - kind->group));
    kind->cloud = rf_strndup(in->arena, dot + 1, (size_t)(second - dot - 1));
    const char *lower = rf_lower(in->arena, kind->name);
    kind->id = rf_format(in->arena, "%s.%s", lower, kind->group);
    kind->namespaced_id =
        rf_format(in->arena, "%s.%s.%s.m%s", lower, kind->service, kind->cloud, domain);
    kind->object_type = text(in, root, "objectType");
    if (!kind->object_type)
        kind->object_type = rf_format(in->arena, "%s:%s", kind->service, lower);
}

static void read_behaviour(loader *in, const rf_node *root) {
    rf_kind *kind = in->kind;
    kind->naming = (rf_naming)choice(in, rf_node_get(root, "naming"), "user cloud key");
    kind->repeat = (rf_repeat)choice(in, rf_node_get(root, "repeat"), "token key tag list");
    kind->tagging = (rf_tagging)choice(in, rf_node_get(root, "tagging"), "never create always");
    kind->unique_in =
        (rf_uniqueness)choice(in, rf_node_get(root, "uniqueIn"), "region account world");
    kind->global = flag(in, root, "global");
    kind->disposable = flag(in, root, "disposable");
    kind->random_id = rf_node_get(root, "randomId") ? flag(in, root, "randomId")
                                                    : kind->naming == RF_NAMED_BY_CLOUD;
    kind->listable = flag(in, root, "listable");
    kind->visibility = RF_MINUTE;
    const char *visibility = text(in, root, "visibility"), *rules = text(in, root, "rules");
    insist(in, !visibility || rf_duration_parse(visibility, &kind->visibility),
           rf_node_get(root, "visibility"), "expected a duration, such as 5m");
    kind->rules = rules ? rf_rules_named(rules) : NULL;
    insist(in, !rules || kind->rules, rf_node_get(root, "rules"), "no adapter has these rules");
}

static bool is_input(const rf_kind *kind, const char *name) {
    const rf_field *field = rf_field_named(&kind->for_provider, name);
    return field ? !field->unsupported : rf_eq(name, RF_NAME_INPUT);
}

static void read_key(loader *in, const rf_node *root) {
    rf_kind *kind = in->kind;
    const rf_node *key = rf_node_get(root, "key"), *overlap = rf_node_get(root, "overlap");
    kind->key = names(in, key);
    kind->overlap = names(in, overlap);
    kind->delete_first = names(in, rf_node_get(root, "deleteFirst"));
    kind->account_field = text(in, root, "accountField");
    RF_EACH(name, kind->key) {
        insist(in, is_input(kind, rf_str(name->value)), key, "names a field that isn't there");
    }
    RF_EACH(name, kind->overlap) {
        insist(in, rf_has_str(kind->key, rf_str(name->value)), overlap, "must be part of `key`");
    }
    insist(in, !kind->account_field || is_input(kind, kind->account_field),
           rf_node_get(root, "accountField"), "names a field that isn't there");
    insist(in, kind->naming != RF_NAMED_BY_KEY || rf_count(kind->key), rf_node_get(root, "naming"),
           "`key` is missing");
}

// `calls`, with what each top-level field says to the adapter under calls.fields.FIELD.
static void read_calls(loader *in, const rf_node *root) {
    const rf_node *node = rf_node_get(root, "calls");
    insist(in, !node || node->type == RF_NODE_MAP, node, "expected a mapping");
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

static bool take_local_kind(void *context, const rf_node *root) {
    static const char *const required[] = {"kind", "plural", "versions", "about", NULL};
    loader *in = context;
    rf_kind *kind = in->kind;
    check_keys(in, root,
               "kind group plural shortNames versions about scope rules fields unsupported", NULL);
    require_keys(in, root, required);
    *kind = (rf_kind){.name = text(in, root, "kind"),
                      .plural = text(in, root, "plural"),
                      .about = text(in, root, "about"),
                      .versions = names(in, rf_node_get(root, "versions")),
                      .short_names = names(in, rf_node_get(root, "shortNames")),
                      .cloud = "",
                      .service = "",
                      .object_type = "",
                      .local = true};
    const char *group = text(in, root, "group");
    kind->scope = (rf_scope)choice(in, rf_node_get(root, "scope"), "both namespace cluster");
    if (in->failed)
        return false;
    kind->group = group ? group : "";
    const char *lower = rf_lower(in->arena, kind->name);
    kind->id = kind->namespaced_id = rf_format(in->arena, "%s.%s", lower, group ? group : "v1");
    if (kind->scope == RF_SCOPE_BOTH)
        kind->namespaced_id = rf_format(in->arena, "%s.%.*s.m.upbound.io", lower,
                                        (int)strcspn(kind->group, "."), kind->group);
    read_behaviour(in, root);
    kind->global = true;
    kind->for_provider.name = kind->name;
    read_members(in, &kind->for_provider, rf_node_get(root, "fields"),
                 rf_node_get(root, "unsupported"));
    return !in->failed;
}

static void read_secrets(loader *in, const rf_node *root) {
    const rf_node *connection = rf_node_get(root, "connection");
    in->kind->secrets = names(in, rf_node_get(root, "secrets"));
    RF_CHILDREN(entry, connection) {
        insist(in, entry->key && entry->text && rf_path_valid(entry->text), entry,
               "expected KEY: PATH");
    }
    in->kind->connection = connection ? rf_node_value(in->arena, connection) : NULL;
}

static void read_stakes(loader *in, const rf_node *root) {
    const rf_node *node = rf_node_get(root, "stakes");
    rf_kind *kind = in->kind;
    kind->stakes.has_users = rf_at(kind->calls, "delete.users") != NULL;
    if (!node)
        return;
    check_keys(in, node, "holds guards onlyIf is partOf forcedBy rescue restorable", NULL);
    kind->stakes.holds = text(in, node, "holds");
    kind->stakes.guards = text(in, node, "guards");
    kind->stakes.only_if = text(in, node, "onlyIf");
    kind->stakes.is = text(in, node, "is");
    kind->stakes.part_of = text(in, node, "partOf");
    kind->stakes.forced_by = text(in, node, "forcedBy");
    kind->stakes.rescue = text(in, node, "rescue");
    kind->stakes.restorable = flag(in, node, "restorable");
    const char *parent = kind->stakes.part_of;
    const rf_field *field = parent ? rf_field_named(&kind->for_provider, parent) : NULL;
    insist(in, !parent || (field && field->reference), node, "`partOf` must name a reference");
}

static bool take_kind(void *context, const rf_node *root) {
    static const char *const required[] = {"kind",   "group",  "plural", "versions",
                                           "naming", "repeat", NULL};
    loader *in = context;
    insist(in, !in->kind->name, root, "expected only one document");
    check_keys(in, root, KIND_KEYS, NULL);
    require_keys(in, root, required);
    read_names(in, root);
    if (in->failed)
        return false;
    read_behaviour(in, root);
    in->kind->for_provider.name = "forProvider";
    read_members(in, &in->kind->for_provider, rf_node_get(root, "fields"),
                 rf_node_get(root, "unsupported"));
    read_key(in, root);
    read_secrets(in, root);
    read_calls(in, root);
    read_stakes(in, root);
    return !in->failed;
}

bool rf_kind_read(rf_arena *arena, const rf_kind_source *source, rf_kind *kind, rf_error *err) {
    loader in = {.arena = arena, .file = source->name, .kind = kind, .err = err};
    rf_syntax_error why;
    bool local = rf_starts(source->name, "local/");
    if (!rf_read_documents(source->text, local ? take_local_kind : take_kind, &in, &why))
        return rf_fail(err, RF_BAD_INPUT, "%s:%d: %s", source->name, why.line, why.error.text);
    if (!in.failed && !kind->name)
        return rf_fail(err, RF_BAD_INPUT, "%s:1: the file is empty", source->name);
    return !in.failed;
}
