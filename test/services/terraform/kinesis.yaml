kinesis.Stream: {type: aws_kinesis_stream, name: name, needs: [shardCount]}
