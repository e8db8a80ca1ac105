// Lists the hooks and rules that AWS kinds can name in their files.
#include "adapters/aws/provider.h"

extern const rf_hooks rf_certificate_hooks;
extern const rf_hooks rf_certificate_validation_hooks;
extern const rf_hooks rf_autoscaling_group_hooks;
extern const rf_hooks rf_distribution_hooks;
extern const rf_hooks rf_listener_hooks;
extern const rf_hooks rf_listener_rule_hooks;
extern const rf_hooks rf_table_hooks;
extern const rf_hooks rf_address_hooks;
extern const rf_hooks rf_instance_hooks;
extern const rf_hooks rf_main_association_hooks;
extern const rf_hooks rf_nat_gateway_hooks;
extern const rf_hooks rf_network_acl_hooks;
extern const rf_hooks rf_security_group_hooks;
extern const rf_hooks rf_subnet_hooks;
extern const rf_hooks rf_security_group_rule_hooks;
extern const rf_hooks rf_single_rule_hooks;
extern const rf_hooks rf_vpc_hooks;
extern const rf_hooks rf_default_group_hooks;
extern const rf_hooks rf_launch_template_hooks;
extern const rf_hooks rf_prefix_list_hooks;
extern const rf_hooks rf_transit_attachment_hooks;
extern const rf_hooks rf_volume_hooks;
extern const rf_hooks rf_vpc_endpoint_hooks;
extern const rf_hooks rf_cluster_hooks;
extern const rf_hooks rf_node_group_hooks;
extern const rf_hooks rf_cluster_auth_hooks;
extern const rf_hooks rf_service_hooks;
extern const rf_hooks rf_task_definition_hooks;
extern const rf_hooks rf_policy_hooks;
extern const rf_hooks rf_role_hooks;
extern const rf_hooks rf_membership_hooks;
extern const rf_hooks rf_kms_key_hooks;
extern const rf_hooks rf_cache_cluster_hooks;
extern const rf_hooks rf_replication_group_hooks;
extern const rf_hooks rf_cache_user_hooks;
extern const rf_hooks rf_kafka_cluster_hooks;
extern const rf_hooks rf_function_hooks;
extern const rf_hooks rf_permission_hooks;
extern const rf_hooks rf_db_cluster_hooks;
extern const rf_hooks rf_function_url_hooks;
extern const rf_hooks rf_db_instance_hooks;
extern const rf_hooks rf_option_group_hooks;
extern const rf_hooks rf_record_hooks;
extern const rf_hooks rf_zone_hooks;
extern const rf_hooks rf_bucket_hooks;
extern const rf_hooks rf_lifecycle_hooks;
extern const rf_hooks rf_encryption_hooks;
extern const rf_hooks rf_versioning_hooks;
extern const rf_hooks rf_bucket_acl_hooks;
extern const rf_hooks rf_s3_object_hooks;
extern const rf_hooks rf_secretsmanager_secret_hooks;
extern const rf_hooks rf_secretsmanager_version_hooks;
extern const rf_hooks rf_subscription_hooks;
extern const rf_hooks rf_queue_hooks;
extern const rf_hooks rf_ssm_parameter_hooks;

static const rf_hooks *const all_hooks[] = {
    &rf_certificate_hooks,
    &rf_certificate_validation_hooks,
    &rf_autoscaling_group_hooks,
    &rf_distribution_hooks,
    &rf_listener_hooks,
    &rf_listener_rule_hooks,
    &rf_table_hooks,
    &rf_address_hooks,
    &rf_instance_hooks,
    &rf_main_association_hooks,
    &rf_nat_gateway_hooks,
    &rf_network_acl_hooks,
    &rf_security_group_hooks,
    &rf_subnet_hooks,
    &rf_security_group_rule_hooks,
    &rf_single_rule_hooks,
    &rf_vpc_hooks,
    &rf_default_group_hooks,
    &rf_launch_template_hooks,
    &rf_prefix_list_hooks,
    &rf_transit_attachment_hooks,
    &rf_volume_hooks,
    &rf_vpc_endpoint_hooks,
    &rf_cluster_hooks,
    &rf_node_group_hooks,
    &rf_cluster_auth_hooks,
    &rf_service_hooks,
    &rf_task_definition_hooks,
    &rf_policy_hooks,
    &rf_role_hooks,
    &rf_membership_hooks,
    &rf_kms_key_hooks,
    &rf_cache_cluster_hooks,
    &rf_replication_group_hooks,
    &rf_cache_user_hooks,
    &rf_kafka_cluster_hooks,
    &rf_function_hooks,
    &rf_permission_hooks,
    &rf_db_cluster_hooks,
    &rf_function_url_hooks,
    &rf_db_instance_hooks,
    &rf_option_group_hooks,
    &rf_record_hooks,
    &rf_zone_hooks,
    &rf_bucket_hooks,
    &rf_lifecycle_hooks,
    &rf_encryption_hooks,
    &rf_versioning_hooks,
    &rf_bucket_acl_hooks,
    &rf_s3_object_hooks,
    &rf_secretsmanager_secret_hooks,
    &rf_secretsmanager_version_hooks,
    &rf_subscription_hooks,
    &rf_queue_hooks,
    &rf_ssm_parameter_hooks,
};

extern const rf_rules rf_certificate_rules;
extern const rf_rules rf_distribution_rules;
extern const rf_rules rf_balancer_rules;
extern const rf_rules rf_listener_rules;
extern const rf_rules rf_listener_rule_rules;
extern const rf_rules rf_table_rules;
extern const rf_rules rf_instance_rules;
extern const rf_rules rf_default_group_rules;
extern const rf_rules rf_prefix_list_rules;
extern const rf_rules rf_group_rule_rules;
extern const rf_rules rf_single_rule_rules;
extern const rf_rules rf_replication_group_rules;
extern const rf_rules rf_cache_user_rules;
extern const rf_rules rf_kafka_cluster_rules;
extern const rf_rules rf_cluster_auth_rules;
extern const rf_rules rf_role_rules;
extern const rf_rules rf_service_rules;
extern const rf_rules rf_task_definition_rules;
extern const rf_rules rf_lifecycle_rules;
extern const rf_rules rf_encryption_rules;
extern const rf_rules rf_s3_object_rules;

static const rf_rules *const all_rules[] = {
    &rf_certificate_rules, &rf_distribution_rules,  &rf_balancer_rules,
    &rf_listener_rules,    &rf_listener_rule_rules, &rf_table_rules,
    &rf_group_rule_rules,  &rf_single_rule_rules,   &rf_replication_group_rules,
    &rf_cache_user_rules,  &rf_kafka_cluster_rules, &rf_role_rules,
    &rf_lifecycle_rules,   &rf_encryption_rules,    &rf_cluster_auth_rules,
    &rf_s3_object_rules,   &rf_instance_rules,      &rf_default_group_rules,
    &rf_prefix_list_rules, &rf_service_rules,       &rf_task_definition_rules,
};

const rf_hooks *rf_aws_hooks_named(const char *name) {
    for (size_t i = 0; i < RF_COUNT(all_hooks); i++)
        if (rf_eq(all_hooks[i]->name, name))
            return all_hooks[i];
    return NULL;
}

const rf_rules *rf_aws_rules_named(const char *name) {
    for (size_t i = 0; i < RF_COUNT(all_rules); i++)
        if (rf_eq(all_rules[i]->name, name))
            return all_rules[i];
    return NULL;
}
