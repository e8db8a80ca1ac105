// Kinds that are made on demand, and the patterns that delegate them.
#include "engine/catalog/cluster_kinds.h"

#include "engine/catalog/cluster_groups.h"
#include "engine/catalog/upstream.h"
#include "refold/cloud.h"
#include "test/support/journal.h"

TEST(a_star_stands_for_any_characters) {
    CHECK(rf_group_matches("*", "v1"));
    CHECK(rf_group_matches("*.aws.*.io", "ec2.aws.m.upbound.io"));
    CHECK(rf_group_matches("a*ab", "aaab"));
    CHECK(!rf_group_matches("*.aws.upbound.io", "aws.upbound.io"));
    CHECK(!rf_group_matches("*.aws.upbound.io", "ec2.aws.m.upbound.io"));
    CHECK(!rf_group_matches("helm.crossplane.io", "helm.crossplane.iox"));
}

TEST(a_kind_in_the_log_outlasts_its_delegation) {
    rf_catalog *catalog = rf_catalog_builtin(rf_rules_named);
    const char *helm = "helm.crossplane.io/v1beta1";
    size_t size = rf_catalog_size(catalog);
    CHECK(!rf_kind_of_manifest(catalog, helm, "Release"));
    rf_catalog_delegate(catalog, "flag", "*");
    const rf_kind *release = rf_kind_of_manifest(catalog, helm, "Release");
    CHECK(release && release->in_cluster && rf_kind_of_manifest(catalog, helm, "Chart"));
    CHECK(!rf_kind_of_manifest(catalog, "apiextensions.crossplane.io/v1", "Compositon"));
    CHECK(rf_catalog_size(catalog) == size);
    rf_catalog_learn_cluster_kind(catalog, helm, "Release");
    rf_catalog_delegate(catalog, "flag", NULL);
    CHECK(rf_kind_of_manifest(catalog, helm, "Release") == release);
    CHECK(!rf_kind_of_manifest(catalog, helm, "Chart"));
    CHECK(rf_catalog_size(catalog) == size + 1);
    rf_catalog_free(catalog);
}

TEST(every_listed_reference_names_one_of_refolds_kinds) {
    rf_catalog *catalog = rf_catalog_builtin(rf_rules_named);
    size_t count = 0;
    for (const rf_kind_name *name = rf_upstream_kinds(arena); name->name; name++) {
        rf_field all = rf_upstream_references(arena, name->group, name->name);
        for (size_t i = 0; i < all.field_count; i++, count++) {
            const rf_reference *reference = all.fields[i].reference;
            CHECK(rf_kind_of_reference(catalog, &(rf_kind){.group = name->group}, reference->to));
            CHECK(!reference->path || rf_path_valid(reference->path));
        }
    }
    CHECK(count > 500);
    rf_catalog_free(catalog);
}

TEST(a_kind_in_the_log_is_still_spelt_only_one_way) {
    rf_catalog *catalog = rf_catalog_builtin(rf_rules_named);
    rf_catalog_learn_cluster_kind(catalog, "v1", "ConfigMap");
    CHECK(rf_kind_of_manifest(catalog, "v1", "ConfigMap"));
    CHECK(!rf_kind_of_manifest(catalog, "v1", "Configmap"));
    // Only the cluster knows how a CRD's kind is spelt, so a mistake in the log can be corrected.
    rf_catalog_learn_cluster_kind(catalog, "certs.test/v1", "Clusterissuer");
    CHECK(rf_kind_of_manifest(catalog, "certs.test/v1", "ClusterIssuer"));
    rf_catalog_free(catalog);
}
