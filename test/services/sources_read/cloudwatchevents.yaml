terraform-provider-aws 5.31: [cloudwatchevents.Bus, cloudwatchevents.Rule, cloudwatchevents.Target]
