kafka.Cluster: {type: aws_msk_cluster}
