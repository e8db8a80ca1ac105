dynamodb.Table: {waiters: [TableExists]}
