kinesis.Stream: {because: drops the tags of CreateStream}
