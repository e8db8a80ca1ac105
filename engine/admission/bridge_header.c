// Writes and reads the header refold-bridge, which is a JSON object.
#include "engine/admission/stages.h"
#include "engine/state/copies.h"

#include <inttypes.h>

enum { LONGEST_TEXT = 400 };
#define LARGEST_EXACT 9007199254740992.0

typedef struct {
    const char *name;
    const char **text;
    int64_t *number;
    bool *flag;
    bool is_long; // the number may come as a string
} member;

#define MEMBERS(b)                                                                                 \
    {                                                                                              \
        {"cluster", .text = &(b)->from.cluster}, {"uid", .text = &(b)->from.uid},                  \
            {"metadata", .text = &(b)->from.metadata}, {"spec", .text = &(b)->from.spec},          \
            {"created", .number = &(b)->from.created},                                             \
            {"version", .number = &(b)->from.version, .is_long = true},                            \
            {"generation", .number = &(b)->from.generation},                                       \
            {"approvals", .number = &(b)->from.approvals}, {"serial", .number = &(b)->serial},     \
            {"terminating", .flag = &(b)->from.terminating},                                       \
            {"confirmed", .flag = &(b)->confirmed}, {"insists", .flag = &(b)->insists},            \
    }

// A resourceVersion may have more digits than a JSON number keeps.
static const rf_value *exact_number(rf_arena *arena, int64_t number) {
    return number <= (int64_t)LARGEST_EXACT
               ? rf_number(arena, (double)number)
               : rf_string(arena, rf_format(arena, "%" PRId64, number));
}

const char *rf_bridge_header(rf_arena *arena, const rf_bridge_request *bridge) {
    rf_bridge_request copy = *bridge;
    const member members[] = MEMBERS(&copy);
    rf_value *header = rf_object(arena);
    for (const member *m = members; m < members + RF_COUNT(members); m++)
        rf_set(arena, header, m->name,
               m->text     ? rf_string(arena, *m->text ? *m->text : "")
               : m->number ? exact_number(arena, *m->number)
                           : rf_bool(*m->flag));
    return rf_json(arena, header);
}

static bool read_member(rf_arena *arena, const member *m, const rf_value *value) {
    if (m->flag) {
        *m->flag = rf_true(value);
        return rf_is(value, RF_BOOL);
    }
    if (m->text) {
        *m->text = rf_one_line(arena, rf_str(value), LONGEST_TEXT);
        return rf_is(value, RF_STRING);
    }
    if (m->is_long && rf_is(value, RF_STRING)) {
        *m->number = rf_version_number(rf_str(value));
        return *m->number > 0;
    }
    bool fits = rf_is(value, RF_NUMBER) && rf_num(value) >= 0 && rf_num(value) <= LARGEST_EXACT;
    *m->number = fits ? (int64_t)rf_num(value) : 0;
    return fits;
}

const rf_bridge_request *rf_bridge_header_read(rf_arena *arena, const char *text, rf_op op) {
    const rf_value *header = rf_json_read(arena, text);
    rf_bridge_request *bridge = RF_NEW(arena, rf_bridge_request, 1);
    const member members[] = MEMBERS(bridge);
    for (const member *m = members; m < members + RF_COUNT(members); m++)
        if (!read_member(arena, m, rf_get(header, m->name)))
            return NULL;
    bridge->from.asks = op == RF_OP_APPLY    ? RF_ASKS_APPLY
                        : op == RF_OP_DELETE ? RF_ASKS_DELETE
                                             : RF_ASKS_APPROVAL;
    return op <= RF_OP_APPROVE && *bridge->from.cluster && *bridge->from.uid ? bridge : NULL;
}
