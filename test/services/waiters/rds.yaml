rds.Instance: {waiters: [DBInstanceAvailable]}
