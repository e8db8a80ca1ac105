LB:
  type: AWS::ElasticLoadBalancingV2::LoadBalancer
  names: {loadBalancerType: Type, internal: Scheme}
  differs:
    customerOwnedIpv4Pool: CloudFormation lacks it
LBListener: {type: AWS::ElasticLoadBalancingV2::Listener}
LBListenerRule: {type: AWS::ElasticLoadBalancingV2::ListenerRule}
LBTargetGroup:
  type: AWS::ElasticLoadBalancingV2::TargetGroup
  differs:
    targetControlPort: only CreateTargetGroup takes it
LBTargetGroupAttachment: {type: null}
