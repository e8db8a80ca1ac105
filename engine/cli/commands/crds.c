// `refold crds`: prints CustomResourceDefinitions for kubectl to apply.
#include "engine/crds/crds.h"

#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/inputs.h"
#include "engine/cli/common/output.h"
#include "engine/cli/common/setup.h"
#include "refold/yaml.h"

#include <stdio.h>

static void print_crds(rf_arena *arena, const rf_value *crds, const char *format) {
    if (rf_eq(format, "json")) {
        rf_value *list = rf_object(arena);
        rf_set_str(arena, list, "apiVersion", "v1");
        rf_set_str(arena, list, "kind", "List");
        rf_set(arena, list, "items", crds);
        (void)puts(rf_json_pretty(arena, list));
        return;
    }
    RF_EACH(crd, crds) {
        RF_SCRATCH(scratch);
        if (rf_eq(format, "name"))
            cli_result("%s", rf_str(rf_at(crd->value, "metadata.name")));
        else
            printf("---\n%s", rf_yaml(&scratch, crd->value));
    }
}

// The CRDs that the manifests need: that of each one's own group, and those that XRDs define.
static const rf_value *words_for(rf_arena *arena, rf_catalog *catalog, const rf_manifests *set) {
    rf_value *words = rf_list(arena);
    for (size_t i = 0; i < set->count; i++) {
        const rf_manifest *each = &set->manifests[i];
        if (rf_eq(each->kind->id, RF_XRD_ID))
            rf_catalog_define(catalog, each->key, each->json, RF_NONE);
        const rf_definition *xrd = rf_definition_at(catalog, each->key);
        if (rf_kind_has_crd(each->kind))
            rf_push(arena, words,
                    rf_string(arena, rf_kind_id(arena, rf_get_str(each->value, "apiVersion"),
                                                each->kind->name)));
        if (xrd && xrd->composite)
            rf_push(arena, words, rf_string(arena, xrd->composite->id));
        if (xrd && xrd->claim)
            rf_push(arena, words, rf_string(arena, xrd->claim->id));
    }
    return words;
}

cli_status cli_crds(const cli_args *args) {
    rf_value *words = rf_list(args->arena);
    RF_EACH(word, args->operands)
        rf_push(args->arena, words, word->value);
    cli_learn_kinds(args);
    bool has_files = cli_text(args, FLAG_FILENAME) != NULL;
    rf_manifests set;
    if (has_files && !cli_read_inputs(args, RF_READ_WHOLE, &set))
        return CLI_BAD_INPUT;
    RF_EACH(word, has_files ? words_for(args->arena, args->catalog, &set) : NULL)
        rf_push(args->arena, words, word->value);
    rf_error err;
    const rf_value *crds = has_files || rf_count(words)
                               ? rf_crds_named(args->arena, args->catalog, words, &err)
                               : rf_all_crds(args->arena, args->catalog);
    if (!crds)
        return cli_report(&err);
    print_crds(args->arena, crds, cli_text(args, FLAG_OUTPUT));
    return CLI_DONE;
}
