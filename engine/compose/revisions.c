// Chooses which revision of its Composition a composite follows, and records the choice.
#include "engine/compose/composer.h"

#include "engine/state/revisions.h"

#include <inttypes.h>

#define POLICY "compositionUpdatePolicy"
#define REFERENCE "compositionRevisionRef"
#define SELECTOR "compositionRevisionSelector"

enum { MOST_CHOICES_SHOWN = 4 };

static const char *name_of(const rf_composer *c, const rf_revision *revision) {
    return rf_revision_name(c->arena, c->composition, revision);
}

static const rf_revision *named(const rf_composer *c, const char *name) {
    const rf_revision *each = name ? c->composition->revisions : NULL;
    while (each && !rf_eq(name_of(c, each), name))
        each = each->older;
    return each;
}

static const rf_revision *newest_with(const rf_composer *c, const rf_value *labels) {
    const rf_revision *each = c->composition->revisions;
    while (each && rf_count(labels) &&
           !rf_has_labels(rf_revision_labels(c->arena, c->composition, each), labels))
        each = each->older;
    return each;
}

// NULL if the composite is new, or has just switched to this Composition.
static const rf_revision *in_use(const rf_composer *c) {
    const char *recorded = rf_get_str(rf_get(c->parent.status, REFERENCE), "name");
    if (recorded || !c->parent.status)
        return named(c, recorded);
    // Release 0.1 recorded no revision, and always followed the newest.
    const char *composition = rf_str(rf_at(c->parent.composition, "metadata.name"));
    const rf_revision *each = c->composition->revisions;
    while (each && !each->last_of_format_1)
        each = each->older;
    return rf_eq(rf_composition_in_use(c->resource), composition) ? each : NULL;
}

// Whether the composite's claim has other settings for revisions, which it has yet to pass on. One
// request may pin a claim and edit its Composition, and the edit must not get there first.
static bool awaits_settings(const rf_composer *c) {
    static const char *const settings[] = {POLICY, REFERENCE, SELECTOR};
    const rf_resource *claim = rf_parent_of(c->arena, c->view, c->resource);
    if (!claim || !rf_kind_of_key(c->view->catalog, claim->key)->claim)
        return false;
    const rf_value *manifest = rf_json_read(c->arena, rf_newest_manifest(claim));
    for (size_t i = 0; i < RF_COUNT(settings); i++)
        if (!rf_equal(rf_composite_setting(manifest, settings[i]),
                      rf_composite_setting(c->parent.manifest, settings[i])))
            return true;
    return false;
}

static const char *labels_text(rf_arena *arena, const rf_value *labels) {
    rf_buf text = {.arena = arena};
    RF_EACH(label, labels)
        rf_buf_format(&text, " %s=%s", label->key, rf_text_of(arena, label->value));
    return rf_buf_text(&text);
}

// The newest revisions, each with its number and its own labels.
static const char *choices(const rf_composer *c) {
    rf_buf text = {.arena = c->arena};
    const rf_revision *each = c->composition->revisions;
    for (int shown = 0; each && shown < MOST_CHOICES_SHOWN; shown++, each = each->older) {
        const rf_value *labels = rf_at(rf_json_read(c->arena, each->manifest), "metadata.labels");
        rf_buf_format(&text, "%s%s (%" PRId64 "%s%s)", shown ? ", " : "", name_of(c, each),
                      each->number, rf_count(labels) ? "," : "", labels_text(c->arena, labels));
    }
    rf_buf_str(&text, each ? " and more" : "");
    return rf_buf_text(&text);
}

static bool hold_for_revision(rf_composer *c, rf_revision_wish wish) {
    const char *lack = wish.name ? rf_format(c->arena, "%s; correct " REFERENCE, wish.name)
                                 : rf_format(c->arena, "with the labels%s; correct " SELECTOR,
                                             labels_text(c->arena, wish.labels));
    return rf_compose_hold(c, c->composition->key, true, RF_CAUSE_SOURCE_MISSING,
                           "%s has no revision %s: `refold get compositionrevisions` lists %s",
                           rf_compose_label(c, c->composition->key), lack, choices(c));
}

bool rf_choose_revision(rf_composer *c) {
    rf_revision_wish wish = rf_revision_wish_of(c->parent.kind, c->parent.manifest);
    const rf_revision *used = in_use(c);
    const rf_revision *chosen = wish.name             ? named(c, wish.name)
                                : wish.manual && used ? used
                                                      : newest_with(c, wish.labels);
    if (used && chosen && chosen != used && awaits_settings(c))
        chosen = used;
    // A deletion needs only the children's policies, which the revision in use has set.
    if (!chosen && c->resource->deleting)
        chosen = used ? used : c->composition->revisions;
    if (!chosen)
        return hold_for_revision(c, wish);
    c->followed = chosen;
    c->parent.revision = name_of(c, chosen);
    if (chosen != c->composition->revisions)
        c->parent.composition = rf_json_read(c->arena, chosen->manifest);
    return true;
}

void rf_set_revision(const rf_composer *c, rf_value *status) {
    if (c->followed)
        rf_set(c->arena, status, REFERENCE,
               rf_with(c->arena, NULL, "name", rf_string(c->arena, name_of(c, c->followed))));
}

const rf_value *rf_warnings_with_revision(const rf_composer *c) {
    const char *name = rf_get_str(rf_composite_setting(c->parent.manifest, REFERENCE), "name");
    if (!name || !c->followed || rf_revision_wish_of(c->parent.kind, c->parent.manifest).manual)
        return c->rendering.warnings;
    rf_value *all = rf_list(c->arena);
    RF_EACH(line, c->rendering.warnings)
        rf_push(c->arena, all, line->value);
    rf_push(c->arena, all,
            rf_string(c->arena, REFERENCE " has no effect unless " POLICY " is Manual"));
    return all;
}

bool rf_ensure_revision_recorded(rf_composer *c) {
    rf_value *status = rf_edit(c->arena, c->parent.status);
    rf_set_revision(c, status);
    if (rf_equal(rf_get(status, REFERENCE), rf_get(c->parent.status, REFERENCE)))
        return true;
    rf_compose_append(c, RF_OBSERVED)->observed.observation = (rf_observation){
        rf_current(c->resource)->observation.presence, .fields = rf_json(c->arena, status)};
    return false;
}
