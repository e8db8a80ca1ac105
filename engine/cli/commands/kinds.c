// `refold kinds`: lists the kinds in the catalogue.
#include "engine/base/phrases.h"
#include "engine/cli/commands/commands.h"
#include "engine/cli/common/flags.h"
#include "engine/cli/common/setup.h"
#include "engine/cli/common/table.h"

#include <stdio.h>

static const rf_value *as_json(rf_arena *arena, const rf_kind *kind) {
    rf_value *item = rf_object(arena);
    rf_set_str(arena, item, "kind", kind->name);
    rf_set_str(arena, item, "plural", kind->plural);
    rf_set_str(arena, item, "group", kind->group);
    rf_set_str(arena, item, "about", kind->about);
    rf_set(arena, item, "versions", kind->versions);
    return item;
}

cli_status cli_kinds(const cli_args *args) {
    rf_arena *arena = args->arena;
    const char *format = cli_text(args, FLAG_OUTPUT);
    bool wide = rf_eq(format, "wide");
    cli_learn_kinds(args);
    cli_table table = {.arena = arena};
    rf_value *by_group = rf_object(arena), *items = rf_list(arena);
    for (size_t i = 0; i < rf_catalog_size(args->catalog); i++) {
        const rf_kind *kind = rf_catalog_at(args->catalog, i);
        rf_set(arena, by_group, rf_format(arena, "%s %s %s", kind->cloud, kind->group, kind->name),
               rf_number(arena, (double)i));
    }
    CLI_ROW(&table, "KIND", "GROUP", "VERSIONS", wide ? "ABOUT" : NULL);
    RF_EACH(index, by_group) {
        const rf_kind *kind = rf_catalog_at(args->catalog, (size_t)rf_num(index->value));
        rf_push(arena, items, as_json(arena, kind));
        CLI_ROW(&table, kind->name, kind->group, rf_joined(arena, kind->versions, ","),
                wide ? kind->about : NULL);
        if (rf_eq(format, "name"))
            puts(kind->id);
    }
    if (rf_eq(format, "json"))
        puts(rf_json_pretty(arena, items));
    else if (!rf_eq(format, "name"))
        cli_table_print(&table);
    return CLI_DONE;
}
