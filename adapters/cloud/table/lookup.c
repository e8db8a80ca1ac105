// The key `read.lookup`: a call that finds a value which the read needs, while refold doesn't know
// the object's id. SQS, for example, reads a queue only by its URL:
//
//     read:
//       lookup: {call: GetQueueUrl, with: {QueueName: $name}, at: QueueUrl}
#include "adapters/cloud/table/lookup.h"

#include "adapters/cloud/table/reshape.h"

struct rf_lookup {
    const char *variable; // the variable that receives the value
    rf_call_spec request;
    rf_call_spec if_denied; // another call with a reply of the same shape; optional
    rf_call_spec tagged;    // reads the tags of the entry $item, to find a lost create's token
    const rf_value *items;  // paths in the reply; NULL for the whole reply
    const rf_value *same;   // {PATH: field}: an entry counts only if it has these fields' values
    const char *at;         // the value's path in an entry
    const char *prefix;     // a value counts only if it starts with this
    const char *refuse;     // the message if there is no value; NULL if the object is then absent
};

const rf_lookup *rf_lookup_parse(rf_section *read) {
    rf_section keys = rf_key_section(read, "lookup");
    if (!keys.value)
        return NULL;
    const rf_kind *kind = read->reader->kind;
    const char *field = rf_key_text(&keys, "for");
    rf_lookup *lookup = RF_NEW(read->reader->arena, rf_lookup, 1);
    *lookup = (rf_lookup){.variable = field ? field : "id",
                          .request = rf_key_call(&keys, "call"),
                          .items = rf_key_paths(&keys, "items"),
                          .same = rf_key_sources(&keys, "same"),
                          .at = rf_key_path(&keys, "at"),
                          .prefix = rf_key_text(&keys, "prefix"),
                          .refuse = rf_key_text(&keys, "refuse")};
    rf_section other = rf_key_section(&keys, "ifDenied");
    lookup->if_denied = rf_key_call(&other, "call");
    rf_section_end(&other);
    rf_section_require(&other, "call");
    rf_section tagged = rf_key_section(&keys, "tagged");
    lookup->tagged = rf_key_call(&tagged, "call");
    rf_section_end(&tagged);
    rf_section_require(&tagged, "call");
    rf_section_require(&tagged, "with");
    rf_section_end(&keys);
    rf_section_require(&keys, "call");
    rf_section_require(&keys, "with");
    rf_section_require(&keys, "at");
    rf_section_insist(&keys, kind->naming == RF_NAMED_BY_CLOUD, NULL, "needs `naming: cloud`");
    rf_section_insist(&keys, !field || rf_has_str(kind->key, field), "for",
                      "expected a field of the kind's key");
    RF_EACH(test, lookup->same)
        rf_section_insist(&keys, rf_field_named(&kind->for_provider, rf_str(test->value)), "same",
                          "the kind has no field %s", rf_str(test->value));
    return lookup;
}

static void check_call(rf_table_checker *checker, const rf_lookup *lookup,
                       const rf_call_spec *request) {
    rf_check_request(checker, request);
    RF_EACH(path, lookup->items)
        rf_check_path(checker, request->where, request->call, RF_API_REPLY, rf_str(path->value));
    RF_EACH(test, lookup->same)
        rf_check_item_path(checker, request, lookup->items, test->key);
    if (lookup->items)
        rf_check_item_path(checker, request, lookup->items, lookup->at);
    else
        rf_check_path(checker, request->where, request->call, RF_API_REPLY, lookup->at);
}

void rf_lookup_check(rf_table_checker *checker, const rf_lookup *lookup) {
    if (lookup)
        check_call(checker, lookup, &lookup->request);
    if (lookup && lookup->if_denied.call)
        check_call(checker, lookup, &lookup->if_denied);
    if (lookup)
        rf_check_request(checker, &lookup->tagged);
}

// The entry's value for a field. Where reads show the field within a longer text, so does a lookup.
static const rf_value *value_in(rf_operation *op, const rf_value *entry, const char *path,
                                const char *field) {
    RF_EACH_OF(mapping, op->table->mappings)
        if (mapping->part && rf_eq(mapping->field->name, field))
            return rf_reshape_from_api(op, mapping, rf_at(entry, path));
    return rf_at(entry, path);
}

static bool is_match(rf_operation *op, const rf_lookup *lookup, const rf_value *entry) {
    RF_EACH(test, lookup->same) {
        const char *field = rf_str(test->value);
        if (!rf_op_same(op, field, value_in(op, entry, test->key, field), rf_op_var(op, field)))
            return false;
    }
    const char *value = rf_str(rf_at(entry, lookup->at));
    return !rf_blank(value) && (!lookup->prefix || rf_starts(value, lookup->prefix));
}

// The entries that carry the task's token, by ascending id, so that every worker picks the same one
// of any duplicates. All their tags are asked for at once.
static const rf_value *with_the_token(rf_operation *op, const rf_lookup *lookup,
                                      const rf_value *entries) {
    rf_value *found = rf_list(op->arena);
    RF_EACH(group, rf_group_by(op->arena, entries, lookup->at)) {
        const rf_value *entry = rf_item(group->value, 0);
        rf_set(op->arena, op->variables, "item", entry);
        const rf_reply *reply = rf_op_try(op, lookup->tagged.call, rf_op_with(op, &lookup->tagged));
        if (reply && reply->fault)
            (void)rf_op_missed(op, reply);
        else if (reply && rf_eq(rf_get_str(rf_op_tags_of(op, reply->value), RF_TAG_TOKEN),
                                op->task->owner_tags.token))
            rf_push(op->arena, found, entry);
    }
    rf_set(op->arena, op->variables, "item", NULL);
    return op->waiting || op->result->fault ? NULL : found;
}

bool rf_lookup_run(rf_operation *op, bool *absent) {
    const rf_lookup *lookup = op->table->read.lookup;
    *absent = false;
    if (!lookup || !rf_op_lacks_id(op) || rf_op_var(op, lookup->variable))
        return true;
    *absent = lookup->tagged.call &&
              (op->task->type != RF_TASK_FIND || rf_blank(op->task->owner_tags.token));
    if (*absent)
        return true;
    const rf_reply *reply = rf_op_try(op, lookup->request.call, rf_op_with(op, &lookup->request));
    if (reply && reply->fault == RF_FAULT_DENIED && lookup->if_denied.call)
        reply = rf_op_try(op, lookup->if_denied.call, rf_op_with(op, &lookup->if_denied));
    if (!reply)
        return false;
    if (reply->fault && (lookup->refuse || reply->fault != RF_FAULT_ABSENT))
        return rf_op_fail(op, reply);
    rf_value *matches = rf_list(op->arena);
    RF_EACH(entry, reply->fault ? NULL : rf_op_items(op, reply->value, lookup->items))
        if (is_match(op, lookup, entry->value))
            rf_push(op->arena, matches, entry->value);
    const rf_value *found = lookup->tagged.call ? with_the_token(op, lookup, matches) : matches;
    if (!found)
        return false;
    rf_set(op->arena, op->variables, lookup->variable, rf_at(rf_item(found, 0), lookup->at));
    rf_op_set_substrings(op);
    *absent = !rf_count(found);
    return !*absent || !lookup->refuse || rf_op_refuse(op, RF_FAULT_INVALID, "%s", lookup->refuse);
}
