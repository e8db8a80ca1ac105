ssm.Parameter: {type: aws_ssm_parameter, name: name, needs: [valueSecretRef]}
