elbv2.LB: {type: aws_lb, needs: [name, subnets]}
elbv2.LBListener: {type: aws_lb_listener, needs: [port, protocol]}
elbv2.LBListenerRule: {type: aws_lb_listener_rule, needs: [priority]}
elbv2.LBTargetGroup: {type: aws_lb_target_group, needs: [name, port, protocol, vpcId]}
elbv2.LBTargetGroupAttachment: {type: aws_lb_target_group_attachment}
