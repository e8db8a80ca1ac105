calls:
  tags:
    {read: "TagDescriptions[0].Tags", with: {ResourceArns: [$id]}, set: AddTags, remove: RemoveTags, keys: TagKeys, listed: true}

errors:
  # A write may name a parent or a target group that is too new to be seen.
  - codes: [LoadBalancerNotFound, ListenerNotFound, TargetGroupNotFound]
    calls: [Create*, RegisterTargets]
    is: not yet
    advice: &exists if this lasts, check that it exists in this account and region
  - {codes: [TargetGroupNotFound], calls: [ModifyListener, ModifyRule], is: not yet, advice: *exists}
  - {codes: [LoadBalancerNotFound, ListenerNotFound, RuleNotFound, TargetGroupNotFound], is: absent}
  - codes: [InvalidTarget]
    calls: [RegisterTargets]
    is: not yet
    advice: if this lasts, check that the target is running, and is in the group's VPC
  - {codes: [InvalidTarget], is: absent}
  - {codes: [DuplicateLoadBalancerName, DuplicateTargetGroupName, DuplicateListener], calls: [Create*], is: conflict}
  - {codes: [PriorityInUse], is: not yet, advice: "if this lasts, give the rule a priority that no other rule of the listener has"}
  - {codes: [UnsupportedCertificate], is: not yet, advice: "if this lasts, check that the certificate has been issued"}
  - {codes: [ResourceInUse, PriorRequestNotComplete, CapacityReservationPending, TrustStoreNotReady], is: not yet}
  - {codes: [SSLPolicyNotFound, ALPNPolicyNotFound], is: invalid}
  # The bucket's policy may be on its way.
  - codes: [InvalidConfigurationRequest]
    saying: Access Denied for bucket
    is: not yet
    advice: if this lasts, let Elastic Load Balancing write to the bucket

permissions:
  - {calls: [Create*], also: [elasticloadbalancing:AddTags]}
  - {calls: [CreateLoadBalancer], also: [iam:CreateServiceLinkedRole], to: [elasticloadbalancing.amazonaws.com]}
  - calls: [CreateLoadBalancer, SetSubnets, SetSecurityGroups]
    also:
      [ec2:DescribeAccountAttributes, ec2:DescribeAddresses, ec2:DescribeInternetGateways, ec2:DescribeSecurityGroups,
       ec2:DescribeSubnets, ec2:DescribeVpcs, ec2:GetSecurityGroupsForVpc]
  - {calls: [CreateLoadBalancer, ModifyIpPools], for: [ipamPools], also: [ec2:DescribeIpamPools]}
  - {calls: [CreateTargetGroup], also: [ec2:DescribeInternetGateways, ec2:DescribeVpcs]}
  - {calls: [RegisterTargets], also: [ec2:DescribeInstances, ec2:DescribeSubnets, ec2:DescribeVpcs]}
  - calls: [CreateListener, ModifyListener, CreateRule, ModifyRule]
    for: [authenticateCognito]
    also: [cognito-idp:DescribeUserPoolClient]
