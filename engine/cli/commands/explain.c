#include "engine/cli/flags.h"
#include "engine/cli/output.h"
#include "engine/cli/table.h"
#include "engine/query/search.h"
#include "refold/manifest.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    rf_arena *arena;
    const char *only; // a path, or NULL for every field
    cli_table table;
    rf_value *paths, *unsupported;
    size_t shown;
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

static const char *notes_on(rf_arena *arena, const rf_field *field) {
    rf_value *notes = rf_list(arena);
    const rf_reference *to = field->reference;
    add_note(arena, notes, field->required, "required");
    add_note(arena, notes, field->choices,
             rf_format(arena, "one of %s", cli_joined(arena, field->choices, ", ")));
    add_note(arena, notes, field->fallback,
             rf_eq(rf_str(field->fallback), "$name")
                 ? "default metadata.name"
                 : rf_format(arena, "default %s", rf_json(arena, field->fallback)));
    if (to)
        add_note(arena, notes, true,
                 rf_format(arena, "or %s or %s, to %s", to->ref, to->selector, to->to));
    add_note(arena, notes, field->meaning == RF_MEANS_POLICY, "a policy, compared by meaning");
    add_note(arena, notes, field->meaning == RF_MEANS_TAGS, "keys that others set are left alone");
    add_note(arena, notes, field->write_only, "reads don't show it, so drift goes unseen");
    add_note(arena, notes, field->sensitive,
             field->secret_ref ? "{name, namespace, key} of a Secret" : "secret");
    return cli_joined(arena, notes, "; ");
}

static const char *effect_of(const rf_field *field, const char *inherited) {
    if (field->immutable)
        return "replaces";
    return field->local ? "no call" : inherited;
}

static bool is_asked_for(const page *it, const char *path) {
    return !it->only || (rf_starts(path, it->only) && strchr(".", path[strlen(it->only)]));
}

static void add_fields(page *it, const rf_field *object, const char *prefix, const char *effect) {
    for (size_t i = 0; i < object->field_count; i++) {
        const rf_field *field = &object->fields[i];
        if (field->internal || rf_eq(field->name, RF_NAME_INPUT))
            continue;
        const char *path = rf_format(it->arena, "%s%s", prefix, field->name);
        bool asked = is_asked_for(it, path);
        rf_push(it->arena, it->paths, rf_string(it->arena, path));
        it->shown += asked;
        if (asked && field->unsupported)
            rf_push(it->arena, it->unsupported, rf_string(it->arena, path));
        else if (asked)
            CLI_ROW(&it->table, path, type_of(it->arena, field), effect_of(field, effect),
                    notes_on(it->arena, field));
        if (!field->unsupported)
            add_fields(it, field->element ? field->element : field,
                       rf_format(it->arena, "%s.", path), effect_of(field, effect));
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
    CLI_ROW(&facts, "Versions:", cli_joined(arena, kind->versions, ", "));
    CLI_ROW(&facts, "About:", kind->about);
    if (!kind->local) {
        CLI_ROW(&facts, "External name:", namings[kind->naming]);
        CLI_ROW(&facts, "Replacement:",
                kind->disposable ? "needs no approval, as it holds no data" : "needs approval");
    }
    cli_table_print(&facts);
}

// There is no log to tell which of several kinds is in use.
static const rf_kind *kind_named(const cli_args *args, const char *word, rf_error *err) {
    cli_args alone = *args;
    alone.operands = rf_list(args->arena);
    rf_push(args->arena, alone.operands, rf_string(args->arena, word));
    cli_query query;
    if (!cli_query_parse(&alone, &query, err))
        return NULL;
    if (query.count != 1 || query.named || !query.targets->ids) {
        rf_fail(err, RF_BAD_INPUT, "explain takes one KIND; `refold kinds` lists them");
        return NULL;
    }
    rf_state *empty = rf_state_new(1);
    cli_found found;
    bool is_one = cli_query_run(&query, empty, &found, err);
    rf_state_free(empty);
    const char *id = rf_str(rf_item(query.targets->ids, 0));
    return is_one ? rf_kind_of_key(args->catalog, rf_format(args->arena, "%s/", id)) : NULL;
}

static cli_status print_page(rf_arena *arena, const rf_kind *kind, const char *field) {
    page it = {arena,
               field,
               {.arena = arena, .indent = 2},
               .paths = rf_list(arena),
               .unsupported = rf_list(arena)};
    it.only =
        rf_starts(it.only, "spec.forProvider.") ? it.only + strlen("spec.forProvider.") : it.only;
    CLI_ROW(&it.table, "FIELD", "TYPE", "A CHANGE", "NOTES");
    if (!kind->global && !rf_field_named(&kind->for_provider, "region") &&
        is_asked_for(&it, "region")) {
        CLI_ROW(&it.table, "region", "string", "replaces");
        it.shown++;
    }
    add_fields(&it, &kind->for_provider, "", "updates");
    if (it.only && !it.shown) {
        cli_say("error: %s has no field \"%s\"; %s", kind->name, it.only,
                cli_did_you_mean(arena, it.only, it.paths, "leave FIELD out to list them"));
        return CLI_BAD_INPUT;
    }
    print_facts(arena, kind);
    if (rf_count(it.table.rows) > 1)
        cli_table_print_under(&it.table, kind->local ? "Fields" : "spec.forProvider");
    if (rf_count(it.unsupported))
        printf("\nNot supported yet, and refused by name:\n  %s\n",
               cli_joined(arena, it.unsupported, ", "));
    return CLI_DONE;
}

cli_status cli_explain(const cli_args *args) {
    rf_arena *arena = args->arena;
    if (rf_count(args->operands) < 1 || rf_count(args->operands) > 2)
        return cli_misuse(args, rf_count(args->operands) ? "too many words" : "no kind given");
    rf_error err;
    const char *word = rf_str(rf_item(args->operands, 0));
    const char *field = rf_str(rf_item(args->operands, 1));
    const char *path = field ? NULL : strstr(word, ".spec.forProvider"); // as kubectl takes it
    if (path) {
        field = rf_eq(path, ".spec.forProvider") ? NULL : path + 1;
        word = rf_strndup(arena, word, (size_t)(path - word));
    }
    const rf_kind *kind = kind_named(args, word, &err);
    if (!kind)
        return cli_report(&err);
    if (rf_eq(cli_text(args, FLAG_OUTPUT), "json-schema")) {
        (void)puts(rf_json_pretty(arena, rf_json_schema(arena, kind)));
        return CLI_DONE;
    }
    return print_page(arena, kind, field);
}
