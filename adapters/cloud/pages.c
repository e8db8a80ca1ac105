// Gathers a listing's pages, and bounds what one reply, listing or batch may cost.
#include "adapters/cloud/dispatch.h"
#include "refold/cloud_limits.h"

#define MIB(count) ((size_t)(count) << 20)

// A parsed value takes far more memory than its text, so values are counted before parsing: in XML
// by the characters that open elements and attributes, and in JSON by brackets and commas.
bool rf_has_too_many_values(rf_bytes body) {
    if (body.size <= RF_MOST_REPLY_VALUES)
        return false;
    size_t in_xml = 0, in_json = 0;
    for (size_t i = 0; i + 1 < body.size; i++) {
        char c = body.data[i];
        in_xml += c == '=' || (c == '<' && body.data[i + 1] != '/');
        in_json += c == ',' || c == '[' || c == '{';
    }
    return in_xml > RF_MOST_REPLY_VALUES || in_json > RF_MOST_REPLY_VALUES;
}

// CloudFront has its lists inside a member of the reply, so objects are searched too.
static void gather_lists(rf_arena *arena, rf_value *lists, const rf_value *page) {
    RF_EACH(member, page) {
        bool is_list = rf_is(member->value, RF_LIST);
        if (!member->key || !(is_list || rf_is(member->value, RF_OBJECT)))
            continue;
        rf_value *gathered = (rf_value *)rf_get(lists, member->key);
        if (!rf_is(gathered, member->value->type)) {
            gathered = is_list ? rf_list(arena) : rf_object(arena);
            rf_set(arena, lists, member->key, gathered);
        }
        RF_EACH(item, is_list ? member->value : NULL)
            rf_push(arena, gathered, item->value);
        if (!is_list)
            gather_lists(arena, gathered, member->value);
    }
}

const rf_value *rf_pages_merge(rf_exchange *exchange, const rf_value *page) {
    rf_arena *arena = &exchange->kept;
    if (!exchange->lists)
        exchange->lists = rf_object(arena);
    gather_lists(arena, exchange->lists, page);
    return rf_merge(arena, page, exchange->lists);
}

static bool was_asked(rf_exchange *exchange, const rf_value *params) {
    RF_SCRATCH(scratch);
    if (!exchange->asked)
        exchange->asked = RF_NEW(&exchange->arena, uint64_t, RF_MOST_PAGES);
    exchange->asked[exchange->pages++] = rf_hash(rf_json(&scratch, exchange->call.params));
    uint64_t hash = rf_hash(rf_json(&scratch, params));
    for (unsigned i = 0; i < exchange->pages; i++)
        if (exchange->asked[i] == hash)
            return true;
    return false;
}

const char *rf_pages_excess(rf_arena *arena, rf_exchange *exchange, const rf_value *next) {
    if (was_asked(exchange, next))
        return "the listing's page tokens go round in a circle";
    if (exchange->pages == RF_MOST_PAGES)
        return rf_format(arena, "the listing has more than %d pages", RF_MOST_PAGES);
    if (exchange->waited / RF_LISTING_TIMEOUTS > exchange->batch->dispatcher->options.call_timeout)
        return rf_format(arena, "the listing takes more than %d times --call-timeout",
                         RF_LISTING_TIMEOUTS);
    if (exchange->kept_size + rf_arena_size(&exchange->arena) > MIB(RF_LISTING_MIB))
        return rf_format(arena, "the listing takes more than %d MiB", RF_LISTING_MIB);
    return NULL;
}

bool rf_batch_can_keep(rf_exchange *exchange) {
    rf_batch *batch = exchange->batch;
    size_t size = rf_arena_size(&exchange->kept);
    batch->kept_size = batch->kept_size - exchange->kept_size + size;
    exchange->kept_size = size;
    return batch->kept_size <= MIB(RF_BATCH_MIB) || size <= (size_t)RF_SMALL_REPLY_KIB << 10;
}

void rf_pages_drop(rf_exchange *exchange) {
    exchange->batch->kept_size -= exchange->kept_size;
    exchange->kept_size = 0;
    exchange->lists = NULL;
    rf_arena_free(&exchange->kept);
}
