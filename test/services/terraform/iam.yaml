iam.AccessKey: {type: aws_iam_access_key}
iam.Group: {type: aws_iam_group, name: name}
iam.InstanceProfile: {type: aws_iam_instance_profile, name: name}
iam.OpenIDConnectProvider: {type: aws_iam_openid_connect_provider, needs: [thumbprintList]}
iam.Policy:
  type: aws_iam_policy
  name: name
  import: "arn:aws:iam::{account}:policy{path}{id}"
  needs: [path]
iam.Role: {type: aws_iam_role, name: name}
iam.RolePolicy: {type: aws_iam_role_policy, name: name, import: "{role}:{id}"}
iam.RolePolicyAttachment: {type: aws_iam_role_policy_attachment, import: "{role}/{policyArn}"}
iam.User: {type: aws_iam_user, name: name}
iam.UserPolicyAttachment: {type: aws_iam_user_policy_attachment, import: "{user}/{policyArn}"}
iam.GroupPolicyAttachment: {type: aws_iam_group_policy_attachment, import: "{group}/{policyArn}"}
iam.ServiceLinkedRole: {type: aws_iam_service_linked_role}
iam.UserGroupMembership: {type: aws_iam_user_group_membership, import: "{user}/{groups}", joint: /}
