terraform-provider-aws 5.31:
  [iam.AccessKey, iam.Group, iam.InstanceProfile, iam.OpenIDConnectProvider, iam.Policy, iam.Role,
   iam.RolePolicy, iam.RolePolicyAttachment, iam.ServiceLinkedRole, iam.User, iam.UserGroupMembership,
   iam.UserPolicyAttachment]
