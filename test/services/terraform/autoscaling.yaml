autoscaling.AutoscalingGroup: {type: aws_autoscaling_group, name: name, needs: [launchTemplate, vpcZoneIdentifier]}
