#include "engine/render/render.h"
#include "engine/cli/flags.h"
#include "engine/cli/inputs.h"
#include "engine/cli/output.h"
#include "engine/spec/lineage.h"
#include "refold/yaml.h"

#include <stdio.h>

typedef struct {
    const cli_args *args;
    const rf_manifests *set;
    rf_value *rendered;
    size_t before; // how many of those belong to earlier manifests
} job;

static const rf_value *compositions_for(const job *it, const rf_kind *kind) {
    rf_arena *arena = it->args->arena;
    rf_value *by_key = rf_object(arena), *list = rf_list(arena);
    for (const rf_manifest *each = it->set->manifests; each < it->set->manifests + it->set->count;
         each++)
        if (rf_eq(each->kind->id, RF_COMPOSITION_ID) &&
            rf_eq(rf_type_id(arena, rf_at(each->value, "spec.compositeTypeRef")), kind->id))
            rf_set(arena, by_key, each->key, each->value);
    RF_EACH(each, by_key)
        rf_push(arena, list, each->value);
    return list;
}

static bool render(job *it, const rf_manifest *manifest, int depth, rf_error *err) {
    rf_arena *arena = it->args->arena;
    const rf_kind *kind = manifest->kind;
    if (!kind->definition)
        return true;
    const char *label = rf_resource_label(arena, it->args->catalog, manifest->key);
    if (depth > RF_DEEPEST_NESTING)
        return rf_fail(err, RF_BAD_INPUT,
                       "%s: nested too deep, or in itself; correct its Composition", label);
    if (rf_count(it->rendered) - it->before > RF_MOST_RESOURCES)
        return rf_fail(err, RF_BAD_INPUT,
                       "%s: the composites fan out to more than %d resources; make fewer at each "
                       "level",
                       label, RF_MOST_RESOURCES);
    rf_parent parent = {it->args->catalog, kind, manifest->key, .manifest = manifest->value};
    if (!kind->claim)
        parent.composition = rf_choose_composition(arena, kind, manifest->value,
                                                   compositions_for(it, kind), NULL, err);
    rf_rendering out;
    if ((!kind->claim && !parent.composition) || !rf_render(arena, &parent, &out, err))
        return rf_wrap(err, "%s", label);
    RF_EACH(line, out.warnings)
        cli_say("warning: %s: %s", label, rf_str(line->value));
    for (const rf_child *child = out.children; child < out.children + out.count; child++) {
        rf_push(arena, it->rendered, child->manifest.value);
        if (child->incomplete)
            cli_say("warning: %s: resource %s is incomplete for now: %s", label, child->name,
                    child->incomplete);
        else if (!render(it, &child->manifest, depth + 1, err))
            return false;
    }
    return true;
}

cli_status cli_render(const cli_args *args) {
    rf_manifests set;
    if (!cli_read_inputs(args, RF_READ_WHOLE, &set))
        return CLI_BAD_INPUT;
    job it = {args, &set, .rendered = rf_list(args->arena)};
    rf_error err;
    for (size_t i = 0; i < set.count; i++) {
        it.before = rf_count(it.rendered);
        if (!render(&it, &set.manifests[i], 0, &err))
            return cli_report(&err);
    }
    if (!rf_count(it.rendered))
        return cli_misuse(args, "the manifests have no claim or composite");
    rf_value *list = rf_object(args->arena);
    rf_set_str(args->arena, list, "apiVersion", "v1");
    rf_set_str(args->arena, list, "kind", "List");
    rf_set(args->arena, list, "items", it.rendered);
    bool json = rf_eq(cli_text(args, FLAG_OUTPUT), "json");
    if (json)
        (void)puts(rf_json_pretty(args->arena, list));
    RF_EACH(each, json ? NULL : it.rendered)
        printf("---\n%s", rf_yaml(args->arena, each->value));
    return CLI_DONE;
}
