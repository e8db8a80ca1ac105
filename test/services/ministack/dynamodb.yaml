dynamodb.Table: {because: forgets an update of WarmThroughput, without: [warmThroughput]}
