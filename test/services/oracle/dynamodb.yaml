dynamodb.Table:
  differences:
    ttl.attribute_name: >-
      DynamoDB needs the attribute's name to turn expiry off, and moto goes on showing it.
      Crossplane ignores this difference while expiry is off.
