Cluster: {type: "AWS::MSK::Cluster"}
