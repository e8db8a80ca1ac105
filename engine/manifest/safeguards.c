// Copies a manifest's safeguards into a delete request.
#include "engine/manifest/safeguards.h"

#include "refold/manifest.h"
#include "refold/suggest.h"

enum { LONGEST_POLICY = 80 };

static const rf_value *with_annotations(rf_arena *arena, const rf_value *names,
                                        const rf_node *annotations) {
    rf_value *guards = rf_list(arena);
    rf_push(arena, guards, rf_string(arena, "refold.io/protect"));
    rf_push(arena, guards, rf_string(arena, "crossplane.io/paused"));
    RF_CHILDREN(entry, annotations) {
        const char *guard = rf_suggest(entry->key, guards);
        if (guard && !rf_eq(entry->text, "false"))
            names = rf_with(arena, names, rf_format(arena, "metadata.annotations[%s]", guard),
                            rf_string(arena, "true"));
    }
    return names;
}

const rf_value *rf_with_safeguards(rf_arena *arena, const rf_value *names,
                                   const rf_node *document) {
    const rf_node *spec = rf_node_get(document, "spec");
    const rf_node *deletion = rf_node_get(spec, "deletionPolicy");
    const rf_node *actions = rf_node_get(spec, "managementPolicies");
    if (deletion && !rf_eq(deletion->text, "Delete"))
        names = rf_with(arena, names, "spec.deletionPolicy",
                        rf_string(arena, rf_blank(deletion->text)
                                             ? "Orphan"
                                             : rf_one_line(arena, deletion->text, LONGEST_POLICY)));
    if (actions) {
        static const char *const known[] = {"*", "Delete"};
        rf_value *kept = rf_list(arena);
        RF_CHILDREN(action, actions)
        for (size_t i = 0; i < RF_COUNT(known); i++)
            if (rf_eq(action->text, known[i]) && !rf_has_str(kept, known[i]))
                rf_push(arena, kept, rf_string(arena, known[i]));
        if (actions->first || actions->type != RF_NODE_LIST) // an empty list is a pause
            rf_push(arena, kept, rf_string(arena, "Observe"));
        names = rf_with(arena, names, "spec.managementPolicies", kept);
    }
    return with_annotations(arena, names,
                            rf_node_get(rf_node_get(document, "metadata"), "annotations"));
}
