// The form `otherCreates`: calls that take the create's place when an input names a source, as a
// restore from a snapshot does.
//
//     otherCreates:
//       - {when: [snapshotIdentifier], call: RestoreDBClusterFromSnapshot,
//          without: [masterUsername],
//          with: {DBClusterIdentifier: $_name, SnapshotIdentifier: $snapshotIdentifier}}
#include "adapters/cloud/forms/write_forms.h"

typedef struct {
    const rf_value *when;
    rf_call_spec request;
    const rf_corrections *corrections;
    const rf_value *without; // the fields that the call doesn't take
} other_create;

struct rf_other_creates {
    RF_ARRAY(other_create) all;
};

static other_create parse_create(rf_section *keys) {
    rf_section_require(keys, "when");
    rf_section_require(keys, "call");
    return (other_create){.when = rf_key_inputs(keys, "when"),
                          .request = rf_key_call(keys, "call"),
                          .corrections = rf_corrections_parse(keys),
                          .without = rf_key_inputs(keys, "without")};
}

const rf_other_creates *rf_other_creates_parse(rf_section *calls) {
    rf_other_creates *form = RF_NEW(calls->reader->arena, rf_other_creates, 1);
    RF_KEY_ARRAY(form->all, other_create, calls, "otherCreates", RF_LIST, parse_create);
    return form->all.count ? form : NULL;
}

static void check_create(rf_table_checker *checker, const other_create *other) {
    const rf_table *table = checker->table;
    const rf_call_spec *request = &other->request;
    rf_check_request(checker, request);
    rf_corrections_check(checker, other->corrections, request);
    rf_check_path(checker, request->where, request->call, RF_API_REPLY, table->create.id);
    RF_EACH_OF(mapping, table->mappings) {
        const char *member = mapping->member[RF_IN_CREATE], *into = table->create.into;
        if (member && !rf_has_str(other->without, mapping->field->name))
            rf_check_path(checker, request->where, request->call, RF_API_REQUEST,
                          into ? rf_format(checker->scratch, "%s.%s", into, member) : member);
    }
}

void rf_other_creates_check(rf_table_checker *checker) {
    if (!checker->table->other_creates)
        return;
    RF_EACH_OF(other, checker->table->other_creates->all) {
        checker->for_fields = other->when;
        check_create(checker, other);
    }
    checker->for_fields = NULL;
}

const rf_write_step *rf_create_step(rf_operation *op, const rf_value **values) {
    *values = op->variables;
    if (!op->table->other_creates)
        return &op->table->create;
    RF_EACH_OF(other, op->table->other_creates->all) {
        if (!rf_op_any_set(op, other->when))
            continue;
        rf_value *taken = rf_edit(op->arena, op->variables);
        RF_EACH(name, other->without)
            rf_set(op->arena, taken, rf_str(name->value), NULL);
        *values = taken;
        rf_write_step *step = RF_NEW(op->arena, rf_write_step, 1);
        *step = op->table->create;
        step->request = other->request;
        step->corrections = other->corrections;
        step->secrets = step->decoded = NULL;
        return step;
    }
    return &op->table->create;
}
