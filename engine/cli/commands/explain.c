// `refold explain`: prints a kind's fields, and what changing each one does.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/search.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/table.h"
#include "refold/cluster_object.h"
#include "refold/manifest.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    rf_arena *arena;
    const char *only; // a path, or NULL for every field
    cli_table table;
    rf_value *paths, *unsupported;
    size_t shown;
    bool sees_all_drift; // even in write-only fields
} page;

static const char *type_of(rf_arena *arena, const rf_field *field) {
    static const char *const names[] = {
        [RF_FIELD_STRING] = "string", [RF_FIELD_INTEGER] = "integer",
        [RF_FIELD_NUMBER] = "number", [RF_FIELD_BOOLEAN] = "boolean",
        [RF_FIELD_LIST] = "list",     [RF_FIELD_MAP] = "map",
        [RF_FIELD_OBJECT] = "object", [RF_FIELD_ANY] = "value"};
    const char *name = field->unordered ? "set" : names[field->type];
    return field->element ? rf_format(arena, "%s of %ss", name, names[field->element->type]) : name;
}

static void add_note(rf_arena *arena, rf_value *notes, bool applies, const char *note) {
    if (applies)
        rf_push(arena, notes, rf_string(arena, note));
}

static const char *notes_on(const page *p, const rf_field *field) {
    rf_arena *arena = p->arena;
    rf_value *notes = rf_list(arena);
    const rf_reference *to = field->reference;
    add_note(arena, notes, field->required, "required");
    add_note(arena, notes, field->choices,
             rf_format(arena, "one of %s", rf_joined(arena, field->choices, ", ")));
    add_note(arena, notes, field->fallback,
             rf_eq(rf_str(field->fallback), "$name")
                 ? "default metadata.name"
                 : rf_format(arena, "default %s", rf_json(arena, field->fallback)));
    if (to)
        add_note(arena, notes, true,
                 rf_format(arena, "or %s or %s, to %s", to->ref, to->selector, to->to));
    add_note(arena, notes, field->meaning == RF_MEANS_POLICY, "a policy, compared by meaning");
    add_note(arena, notes, field->meaning == RF_MEANS_TAGS, "keys that others set are left alone");
    add_note(arena, notes, field->write_only && !p->sees_all_drift,
             "reads don't show it, so drift goes unseen");
    add_note(arena, notes, field->sensitive,
             field->secret_ref ? "{name, namespace, key} of a Secret" : "secret");
    return rf_joined(arena, notes, "; ");
}

static const char *effect_of(const rf_field *field, const char *inherited) {
    if (field->immutable)
        return "replaces";
    return field->local ? "no call" : inherited;
}

static bool is_asked_for(const page *p, const char *path) {
    return !p->only || (rf_starts(path, p->only) && strchr(".", path[strlen(p->only)]));
}

static void add_fields(page *p, const rf_field *object, const char *prefix, const char *effect) {
    for (size_t i = 0; i < object->field_count; i++) {
        const rf_field *field = &object->fields[i];
        if (field->internal || rf_eq(field->name, RF_NAME_INPUT))
            continue;
        const char *path = rf_format(p->arena, "%s%s", prefix, field->name);
        bool asked = is_asked_for(p, path);
        rf_push(p->arena, p->paths, rf_string(p->arena, path));
        p->shown += asked;
        if (asked && field->unsupported)
            rf_push(p->arena, p->unsupported, rf_string(p->arena, path));
        else if (asked)
            CLI_ROW(&p->table, path, type_of(p->arena, field), effect_of(field, effect),
                    notes_on(p, field));
        if (!field->unsupported)
            add_fields(p, field->element ? field->element : field, rf_format(p->arena, "%s.", path),
                       effect_of(field, effect));
    }
}

static void print_facts(rf_arena *arena, const rf_kind *kind) {
    static const char *const namings[] = {[RF_NAMED_BY_USER] =
                                              "the object's name; metadata.name by default",
                                          [RF_NAMED_BY_CLOUD] = "an id that the cloud chooses",
                                          [RF_NAMED_BY_KEY] = "derived from its fields"};
    cli_table facts = {.arena = arena};
    CLI_ROW(&facts, "Kind:", kind->name);
    CLI_ROW(&facts, "Group:", kind->group);
    CLI_ROW(&facts, "Versions:", rf_joined(arena, kind->versions, ", "));
    CLI_ROW(&facts, "About:", kind->about);
    if (!kind->local) {
        CLI_ROW(&facts, "External name:",
                rf_is_cluster_kind(kind) ? "KIND.GROUP/NAMESPACE/NAME of the object"
                                         : namings[kind->naming]);
        CLI_ROW(&facts, "Replacement:",
                kind->disposable ? "needs no approval, as it holds no data" : "needs approval");
    }
    cli_table_print(&facts);
}

// Searches an empty state, so a word that fits several kinds is an error: explain doesn't look at
// which of them is in use.
static const rf_kind *kind_named(const cli_args *args, const char *word, rf_error *err) {
    cli_args alone = *args;
    alone.operands = rf_list(args->arena);
    rf_push(args->arena, alone.operands, rf_string(args->arena, word));
    rf_search search;
    if (!cli_search_parse(&alone, &search, err))
        return NULL;
    if (search.count != 1 || search.named || !search.targets->ids) {
        rf_fail(err, RF_BAD_INPUT, "explain takes one KIND; `refold kinds` lists them");
        return NULL;
    }
    rf_state *empty = rf_state_new(1);
    rf_matches found;
    bool is_one = rf_search_run(&search, empty, &found, err);
    rf_state_free(empty);
    const char *id = rf_str(rf_item(search.targets->ids, 0));
    return is_one ? rf_kind_of_key(args->catalog, rf_format(args->arena, "%s/", id)) : NULL;
}

// An XRD may have had the name of one of refold's own kinds, such as Team, before refold did.
static const rf_kind *preferring_defined(const cli_args *args, const char *word,
                                         const rf_kind *kind) {
    if (!rf_eq(kind->group, "refold.io") || strchr(word, '.') || !cli_learn_kinds(args))
        return kind;
    const char *name = rf_lower(args->arena, word);
    for (const rf_kind *const *each = rf_kinds_named(args->arena, args->catalog, name); *each;
         each++)
        if ((*each)->definition)
            return *each;
    return kind;
}

static cli_status print_page(rf_arena *arena, const rf_kind *kind, const char *field) {
    page p = {arena,
              field,
              {.arena = arena, .indent = 2},
              .paths = rf_list(arena),
              .unsupported = rf_list(arena),
              .sees_all_drift = rf_is_cluster_kind(kind)};
    p.only = rf_starts(p.only, "spec.forProvider.") ? p.only + strlen("spec.forProvider.") : p.only;
    CLI_ROW(&p.table, "FIELD", "TYPE", "A CHANGE", "NOTES");
    if (!kind->global && !rf_field_named(&kind->for_provider, "region") &&
        is_asked_for(&p, "region")) {
        CLI_ROW(&p.table, "region", "string", "replaces");
        p.shown++;
    }
    add_fields(&p, &kind->for_provider, "", "updates");
    if (p.only && !p.shown) {
        cli_error("%s has no field \"%s\"; %s", kind->name, p.only,
                  rf_did_you_mean(arena, p.only, p.paths, "leave FIELD out to list them"));
        return CLI_BAD_INPUT;
    }
    print_facts(arena, kind);
    if (rf_count(p.table.rows) > 1)
        cli_table_print_under(&p.table, kind->local ? "Fields" : "spec.forProvider");
    if (rf_count(p.unsupported))
        printf("\nNot supported yet, and refused by name:\n  %s\n",
               rf_joined(arena, p.unsupported, ", "));
    return CLI_DONE;
}

cli_status cli_explain(const cli_args *args) {
    rf_arena *arena = args->arena;
    if (rf_count(args->operands) < 1 || rf_count(args->operands) > 2)
        return cli_misuse(args, rf_count(args->operands) ? "too many words" : "no kind given");
    rf_error err;
    const char *word = rf_str(rf_item(args->operands, 0));
    const char *field = rf_str(rf_item(args->operands, 1));
    const char *path = field ? NULL : strstr(word, ".spec.forProvider"); // kubectl's KIND.PATH form
    if (path) {
        field = rf_eq(path, ".spec.forProvider") ? NULL : path + 1;
        word = rf_strndup(arena, word, (size_t)(path - word));
    }
    const rf_kind *kind = kind_named(args, word, &err);
    if (!kind)
        return cli_report(&err);
    kind = preferring_defined(args, word, kind);
    if (kind->in_cluster) {
        cli_error("only the cluster knows the fields of %s; use `kubectl explain`", kind->name);
        return CLI_BAD_INPUT;
    }
    if (rf_eq(cli_text(args, FLAG_OUTPUT), "json-schema")) {
        (void)puts(rf_json_pretty(arena, rf_json_schema(arena, kind)));
        return CLI_DONE;
    }
    return print_page(arena, kind, field);
}
