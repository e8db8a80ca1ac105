sqs.Queue:
  differences:
    atProvider.id: moto's queue URLs have its own address, and the provider imports only AWS's.
