// The form `deniedIfMissing`: an API that answers "denied" about an object that doesn't exist, or
// whose parent doesn't. A listing tells the two apart.
//
//     deniedIfMissing: {list: sql.instances.list, items: items, only: {name: $instance}}
#include "adapters/cloud/forms/read_forms.h"
#include "adapters/cloud/forms/selection.h"

struct rf_denied {
    rf_call_spec list;
    rf_selection wanted;    // the entry without which the object can't exist
    const char *incomplete; // a path in the listing that has a value if entries were left out
};

static bool fetch(rf_operation *op, const rf_value **item) {
    const rf_denied *form = op->table->denied;
    const rf_reply *reply = rf_op_try_read(op);
    if (reply && reply->fault == RF_FAULT_DENIED) {
        const rf_reply *all = rf_op_try(op, form->list.call, rf_op_with(op, &form->list));
        if (!all)
            return false;
        if (!all->fault && rf_is_zero(rf_op_pick(op, all->value, form->incomplete)) &&
            !rf_count(rf_select(op, &form->wanted, all->value)))
            return !op->result->fault;
    }
    return rf_op_fetch_plainly(op, item);
}

void rf_denied_parse(rf_section *calls, rf_table *table) {
    rf_section keys = rf_key_section(calls, "deniedIfMissing");
    if (!keys.value)
        return;
    rf_denied *form = RF_NEW(calls->reader->arena, rf_denied, 1);
    *form = (rf_denied){rf_key_call(&keys, "list"), rf_selection_parse(&keys),
                        rf_key_path(&keys, "incomplete")};
    rf_section_end(&keys);
    rf_section_require(&keys, "list");
    rf_section_require(&keys, "items");
    rf_section_require(&keys, "only");
    rf_section_insist(&keys, !table->form_fetch, NULL, "another form replaces the read too");
    table->denied = form;
    table->form_fetch = fetch;
}

void rf_denied_check(rf_table_checker *checker, const rf_denied *form) {
    if (!form)
        return;
    rf_check_request(checker, &form->list);
    rf_selection_check(checker, &form->wanted, &form->list);
    rf_check_path(checker, form->list.where, form->list.call, RF_API_REPLY, form->incomplete);
}
