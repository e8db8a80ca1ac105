rds.ClusterInstance: {because: ignores a change of PromotionTier, without: [promotionTier]}
rds.OptionGroup: {because: has no ModifyOptionGroup}
