// Release 0.1 evaluated some patches differently from Crossplane. If a child still has a value that
// 0.1 computed that way, it keeps the value until a person approves the correction or makes an edit
// that changes the value.
#include "engine/compose/composer.h"

#include "engine/harm/approval.h"
#include "refold/secret.h"

typedef struct {
    const rf_value *former, *now, *stored;
} versions;

static const rf_value *part_of(const rf_value *container, const char *key, size_t index) {
    return key ? rf_get(container, key) : rf_item(container, index);
}

// The first path at which the corrected patch would change the stored value, or NULL. Sealed values
// can't be compared, so they count only if the whole child is `untouched` since 0.1 rendered it.
static const char *corrected_path(rf_arena *arena, versions v, const char *path, bool untouched) {
    if (rf_equal(v.former, v.now))
        return NULL;
    bool objects = rf_is(v.former, RF_OBJECT) && rf_is(v.now, RF_OBJECT);
    bool lists =
        rf_is(v.former, RF_LIST) && rf_is(v.now, RF_LIST) && rf_count(v.former) == rf_count(v.now);
    if (!objects && !lists)
        return (rf_holds_sealed(v.stored) ? untouched : rf_equal(v.former, v.stored)) ? path : NULL;
    const rf_value *parts = objects ? rf_merge(arena, v.former, v.now) : v.now;
    RF_EACH(part, parts) {
        size_t i = (size_t)(part - rf_begin(parts));
        versions below = {part_of(v.former, part->key, i), part_of(v.now, part->key, i),
                          part_of(v.stored, part->key, i)};
        const char *step = objects ? rf_format(arena, "%s%s%s", path, *path ? "." : "", part->key)
                                   : rf_format(arena, "%s[%zu]", path, i);
        const char *found = corrected_path(arena, below, step, untouched);
        if (found)
            return found;
    }
    return NULL;
}

bool rf_check_values_of_0_1(rf_composer *c) {
    RF_EACH_MEMBER(member, c) {
        const rf_child *wanted = member->wanted;
        if (!wanted || wanted->incomplete || !wanted->in_0_1 || rf_is_update_approved(c))
            continue;
        versions all = {wanted->in_0_1->value, wanted->manifest.value, member->manifest};
        bool untouched = rf_eq(rf_rendered_hash(c->arena, wanted->in_0_1),
                               rf_str(rf_at(member->manifest, RF_RENDERED)));
        // refold adds this annotation after rendering, so it is left out of the comparison.
        all.now = rf_with(c->arena, all.now, RF_POLICY_PATCHES, NULL);
        const char *path = corrected_path(c->arena, all, "", untouched);
        if (!path)
            continue;
        const char *key = member->resource->key;
        c->holds_back_change = true;
        return rf_compose_hold(c, key, true, RF_CAUSE_HARMFUL_UPDATE,
                               "%s of %s would change, as its patch now gives what Crossplane's "
                               "does; compare with `refold render`, then edit it or run `%s`",
                               path, rf_compose_label(c, key),
                               rf_approval_command(c->arena, c->view, c->resource->key));
    }
    return true;
}
