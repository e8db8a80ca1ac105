elbv2.LB: {waiters: [LoadBalancerAvailable]}
