User:
  names: {_name: UserName}
Role:
  names: {_name: RoleName}
InstanceProfile:
  names: {_name: InstanceProfileName}
Policy:
  type: AWS::IAM::ManagedPolicy
  names: {_name: ManagedPolicyName, policy: PolicyDocument}
RolePolicyAttachment: {type: null}
UserPolicyAttachment: {type: null}
Group:
  names: {_name: GroupName}
RolePolicy:
  names: {_name: PolicyName, role: RoleName}
OpenIDConnectProvider:
  type: AWS::IAM::OIDCProvider
AccessKey:
  names: {user: UserName}
  differs: {Serial: it is CloudFormation's own way to ask for a replacement}
GroupPolicyAttachment: {type: null}
UserGroupMembership: {type: null}
