// Labels, which carry refold's marks. Those that others set are kept.
#include "adapters/gcp/kinds.h"

#include "adapters/cloud/origin.h"

enum { MOST_LABELS = 64 };

static void put_owner_tags(rf_arena *arena, rf_value *labels, const rf_owner_tags *owner_tags) {
    const char *keys[] = {"refold-log", "refold-uid", "refold-token"};
    const char *values[] = {owner_tags->log, owner_tags->uid, owner_tags->token};
    for (size_t i = 0; i < RF_COUNT(keys); i++)
        if (!rf_blank(values[i]) || rf_blank(owner_tags->log))
            rf_set_str(arena, labels, keys[i], rf_blank(values[i]) ? NULL : values[i]);
}

rf_owner_tags rf_gcp_take_owner_tags(rf_arena *arena, rf_value *labels) {
    rf_owner_tags owner_tags = {rf_get_str(labels, "refold-log"), rf_get_str(labels, "refold-uid"),
                                rf_get_str(labels, "refold-token")};
    put_owner_tags(arena, labels, &(rf_owner_tags){0});
    return owner_tags;
}

const rf_value *rf_gcp_labels_after(const rf_gcp_work *work, const rf_value *before) {
    const rf_task *task = work->task;
    const rf_value *change = rf_get(task->changes, "labels");
    rf_value *labels = rf_edit(work->arena, before);
    RF_EACH(key, rf_get(change, "remove"))
        rf_set(work->arena, labels, rf_str(key->value), NULL);
    RF_EACH(label, rf_get(change, "to"))
        rf_set(work->arena, labels, label->key, label->value);
    put_owner_tags(work->arena, labels,
                   task->type == RF_TASK_ORPHAN ? &(rf_owner_tags){0} : &task->owner_tags);
    rf_owner_tags had = rf_gcp_take_owner_tags(work->arena, rf_edit(work->arena, before));
    rf_fit_origin_tags(work->arena, task, &had, MOST_LABELS, labels);
    return labels;
}

const rf_value *rf_gcp_label_patch(rf_arena *arena, const rf_value *before, const rf_value *after) {
    rf_value *patch = rf_object(arena);
    RF_EACH(label, before)
        if (!rf_get(after, label->key))
            rf_set(arena, patch, label->key, rf_null());
    RF_EACH(label, after)
        if (!rf_equal(label->value, rf_get(before, label->key)))
            rf_set(arena, patch, label->key, label->value);
    return patch;
}
