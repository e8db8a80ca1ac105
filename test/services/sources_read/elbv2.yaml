terraform-provider-aws 5.31: [elbv2.LB, elbv2.LBListener, elbv2.LBListenerRule, elbv2.LBTargetGroup, elbv2.LBTargetGroupAttachment]
