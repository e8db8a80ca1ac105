// The form `tokenRecord`: an object that shows no token, in a cloud that keeps a record of each
// request with its token and the object that it made. Compute Engine's operations are such records.
#include "adapters/cloud/forms/read_forms.h"

struct rf_token_record {
    rf_call_spec request;
    const rf_value *items;
    const rf_value *match; // {PATH: template}: what the record of this object's create has
};

const rf_token_record *rf_token_record_parse(rf_section *calls) {
    rf_section keys = rf_key_section(calls, "tokenRecord");
    rf_token_record *form = RF_NEW(calls->reader->arena, rf_token_record, 1);
    *form = (rf_token_record){rf_key_call(&keys, "call"), rf_key_paths(&keys, "items"),
                              rf_key_template(&keys, "match")};
    rf_section_end(&keys);
    rf_section_require(&keys, "call");
    rf_section_require(&keys, "match");
    return keys.value ? form : NULL;
}

void rf_token_record_check(rf_table_checker *checker, const rf_token_record *form) {
    if (form)
        rf_check_request(checker, &form->request);
}

static bool matches(const rf_value *record, const rf_value *wanted) {
    RF_EACH(test, wanted)
        if (!rf_equal(rf_at(record, test->key), test->value))
            return false;
    return true;
}

bool rf_token_record_note(rf_operation *op, rf_owner_tags *owner_tags) {
    const rf_token_record *form = op->table->token_record;
    if (!form || op->task->type != RF_TASK_FIND || !rf_blank(owner_tags->token))
        return true;
    const rf_value *wanted = rf_op_fill_if_known(op, form->match);
    if (!wanted)
        return true;
    const rf_reply *reply = rf_op_try(op, form->request.call, rf_op_with(op, &form->request));
    if (!reply)
        return false;
    if (reply->fault) // without the record, a person can still say whose the object is
        return reply->fault == RF_FAULT_DENIED || rf_op_fail(op, reply);
    RF_EACH(record, rf_op_items(op, reply->value, form->items))
        if (matches(record->value, wanted))
            owner_tags->token = op->task->token;
    return true;
}
