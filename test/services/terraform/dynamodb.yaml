dynamodb.Table:
  type: aws_dynamodb_table
  name: name
  needs: [hashKey, rangeKey, attribute, localSecondaryIndex, readCapacity, writeCapacity]
  respell:
    - {if: {billingMode: PAY_PER_REQUEST}, then: {readCapacity: null, writeCapacity: null}}
