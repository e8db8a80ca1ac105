terraform-provider-aws 5.31: [ssm.Parameter]
