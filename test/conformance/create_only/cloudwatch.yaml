MetricAlarm: {type: "AWS::CloudWatch::Alarm", names: {_name: AlarmName}}
