route53.Record:
  type: aws_route53_record
  needs: [ttl, records, weightedRoutingPolicy]
  respell:
    - {if: {ttl: 0}, then: {ttl: null}}
route53.Zone: {type: aws_route53_zone}
