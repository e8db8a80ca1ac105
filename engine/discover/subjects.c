// Chooses the kinds that a survey looks at.
#include "engine/discover/surveyor.h"

#include "refold/cluster_object.h"

const char *rf_kind_label(rf_arena *arena, const rf_kind *kind) {
    return rf_format(arena, "%s.%s", kind->service, kind->name);
}

rf_subject *rf_subject_of(rf_survey *survey, const rf_kind *kind) {
    rf_subject *subject = rf_map_get(&survey->by_kind, kind->id);
    if (subject)
        return subject;
    subject = RF_NEW(survey->arena, rf_subject, 1);
    subject->rules = rf_discovery_of(survey->arena, survey->terms.catalog, kind);
    subject->next = survey->subjects;
    survey->subjects = subject;
    rf_map_put(&survey->by_kind, kind->id, subject);
    RF_EACH(type, subject->rules.terraform)
        rf_map_put(&survey->by_type, rf_str(type->value), subject);
    return subject;
}

rf_subject *rf_subject_named(rf_survey *survey, const rf_kind *from, const char *to) {
    const rf_kind *kind = rf_kind_of_reference(survey->terms.catalog, from, to);
    return kind ? rf_subject_of(survey, kind) : NULL;
}

// A kind needs its parents, and the kinds that show whether the cloud made one of its objects.
static void seek(rf_survey *survey, rf_subject *subject) {
    if (!subject || subject->sought)
        return;
    subject->sought = true;
    const rf_discovery *rules = &subject->rules;
    if (rules->parent)
        seek(survey, rf_subject_of(survey, rules->parent));
    RF_EACH(tests, rules->stock_if)
        RF_EACH(test, tests->value) {
            const rf_field *field = rf_field_named(&rules->kind->for_provider, test->key);
            if (rf_eq(rf_str(test->value), RF_REFERS_TO_STOCK))
                seek(survey, rf_subject_named(survey, rules->kind, field->reference->to));
        }
    RF_EACH(cover, survey->terms.terraform ? rules->covered_by : NULL)
        seek(survey, rf_subject_named(survey, rules->kind, rf_get_str(cover->value, "kind")));
}

static void choose_additions(rf_survey *survey) {
    RF_EACH(key, survey->terms.parents) {
        const rf_kind *kind = rf_kind_of_key(survey->terms.catalog, rf_str(key->value));
        RF_EACH(name, rf_subject_of(survey, kind)->rules.additions) {
            rf_subject *child = rf_subject_named(survey, kind, rf_str(name->value));
            child->wanted = child->sought = true;
        }
    }
}

void rf_choose_subjects(rf_survey *survey) {
    const rf_survey_terms *terms = &survey->terms;
    if (terms->parents) {
        choose_additions(survey);
        return;
    }
    for (size_t i = 0; i < rf_catalog_size(terms->catalog); i++) {
        const rf_kind *kind = rf_catalog_at(terms->catalog, i);
        if (kind->local || rf_is_cluster_kind(kind))
            continue;
        rf_subject *subject = rf_subject_of(survey, kind);
        subject->wanted = terms->kinds ? rf_has_str(terms->kinds, kind->id)
                                       : terms->terraform || rf_eq(kind->cloud, terms->cloud);
        if (subject->wanted)
            seek(survey, subject);
    }
}

rf_buf rf_survey_uses(rf_arena *arena, const rf_survey_terms *terms) {
    rf_survey survey = {.arena = arena, .terms = *terms};
    rf_choose_subjects(&survey);
    rf_buf uses = {.arena = arena};
    for (const rf_subject *each = survey.subjects; each; each = each->next) {
        rf_kind_use use = {.kind = each->rules.kind, .read_only = true, .discovers = true};
        bool is_read = each->sought && (terms->terraform || !each->rules.unlisted);
        if (is_read && rf_eq(use.kind->cloud, terms->cloud))
            rf_buf_add(&uses, &use, sizeof use);
    }
    rf_survey_free(&survey);
    return uses;
}
