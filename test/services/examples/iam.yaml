listings:
  list_groups: "Groups[].Arn"
  list_policies: "Policies[].Arn"
  list_roles: "Roles[].Arn"
  list_users: "Users[].Arn"
