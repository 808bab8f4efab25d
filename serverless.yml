# Inquest on AWS. `npm run deploy` builds and deploys this; docs/aws.md is the manual.
service: inquest
configValidationMode: error
useDotenv: true

provider:
  name: aws
  runtime: nodejs24.x
  architecture: arm64
  stage: ${opt:stage, 'prod'}
  region: ${opt:region, env:AWS_REGION, 'us-east-1'}
  logRetentionInDays: 30
  versionFunctions: false
  environment:
    LOG_LEVEL: ${env:LOG_LEVEL, 'info'}
  deploymentBucket:
    blockPublicAccess: true

# Each function is a zip that scripts/build-lambda.mjs makes, so nothing else in this folder can be uploaded.
package:
  individually: true

custom:
  secretsPath: /${self:service}/${sls:stage}
  parameters: arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter${self:custom.secretsPath}
  alarmEmail: ${env:INQUEST_ALARM_EMAIL, ''}
  alarmTopic: ${env:INQUEST_ALARM_TOPIC, ''}
  alarmActions:
    - Ref: AlarmTopic
    - Fn::If: [HasOwnAlarmTopic, "${self:custom.alarmTopic}", Ref: AWS::NoValue]
  lambdaTrust:
    Version: "2012-10-17"
    Statement:
      - Effect: Allow
        Principal: { Service: lambda.amazonaws.com }
        Action: sts:AssumeRole
  writeLogs: [logs:CreateLogStream, logs:PutLogEvents]
  # Lambda polls a queue with the function's role.
  consume: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]

functions:
  webhook:
    description: Checks a webhook's signature and queues its jobs
    handler: index.handler
    package: { artifact: .lambda/webhook.zip }
    role: WebhookRole
    # Memory buys processor time, which a cold start needs.
    memorySize: 512
    # GitHub stops waiting after this long.
    timeout: 10
    url: true
    environment:
      INQUEST_SECRETS_PATH: ${self:custom.secretsPath}
      INQUEST_JOBS_QUEUE: { Ref: JobsQueue }

  worker:
    description: Runs jobs
    handler: index.handler
    package: { artifact: .lambda/worker.zip }
    role: WorkerRole
    # Folding an index of 100,000 issues takes about 1 GB.
    memorySize: 2048
    # The longest job is a step of an import: about 2 minutes, and 1 more to read a log.
    timeout: 300
    # An import is a chain of jobs, and Lambda would otherwise cut it at the 16th.
    recursiveLoop: Allow
    events:
      - sqs:
          arn: { Fn::GetAtt: [JobsQueue, Arn] }
          # A job that kills its worker then uses up no other job's attempts.
          batchSize: 1
          maximumConcurrency: ${env:INQUEST_WORKERS, 4}
          functionResponseType: ReportBatchItemFailures
    environment:
      INQUEST_SECRETS_PATH: ${self:custom.secretsPath}
      INQUEST_JOBS_QUEUE: { Ref: JobsQueue }
      INQUEST_DELAYS_QUEUE: { Ref: DelaysQueue }
      INQUEST_STORE: { Fn::Join: ["", ["s3://", Ref: StoreBucket]] }
      GHE_HOST: ${env:GHE_HOST, ''}
      GHE_PROTOCOL: ${env:GHE_PROTOCOL, ''}
      INQUEST_HOSTS: ${env:INQUEST_HOSTS, ''}
      INQUEST_MAX_LINKS: ${env:INQUEST_MAX_LINKS, ''}
      INQUEST_MAX_DOWNLOAD_MB: ${env:INQUEST_MAX_DOWNLOAD_MB, ''}
      INQUEST_MAX_REDIRECTS: ${env:INQUEST_MAX_REDIRECTS, ''}
      INQUEST_MAX_DOWNLOAD_SECONDS: ${env:INQUEST_MAX_DOWNLOAD_SECONDS, ''}
      INQUEST_MAX_UNPACKED_MB: ${env:INQUEST_MAX_UNPACKED_MB, ''}
      INQUEST_MAX_FILES: ${env:INQUEST_MAX_FILES, ''}
      INQUEST_MAX_ARCHIVE_DEPTH: ${env:INQUEST_MAX_ARCHIVE_DEPTH, ''}
      INQUEST_MAX_LINE_MB: ${env:INQUEST_MAX_LINE_MB, ''}
      INQUEST_MAX_READING_SECONDS: ${env:INQUEST_MAX_READING_SECONDS, ''}

  timer:
    description: Hands delayed jobs to the workers when they are due
    handler: index.handler
    package: { artifact: .lambda/timer.zip }
    role: TimerRole
    memorySize: 256
    timeout: 20
    # A long wait goes round the delay queue once every 15 minutes.
    recursiveLoop: Allow
    events:
      - sqs:
          arn: { Fn::GetAtt: [DelaysQueue, Arn] }
          batchSize: 10
          maximumConcurrency: 2
          functionResponseType: ReportBatchItemFailures
    environment:
      INQUEST_JOBS_QUEUE: { Ref: JobsQueue }
      INQUEST_DELAYS_QUEUE: { Ref: DelaysQueue }

  redeliver:
    description: Asks GitHub again for webhooks that never arrived
    handler: index.handler
    package: { artifact: .lambda/redeliver.zip }
    role: RedeliverRole
    memorySize: 256
    timeout: 300
    # The next run is the retry.
    maximumRetryAttempts: 0
    events:
      - schedule: rate(15 minutes)
    environment:
      INQUEST_SECRETS_PATH: ${self:custom.secretsPath}
      GHE_HOST: ${env:GHE_HOST, ''}
      GHE_PROTOCOL: ${env:GHE_PROTOCOL, ''}

  schedule:
    description: Has the workers queue each repository's periodic jobs
    handler: index.handler
    package: { artifact: .lambda/schedule.zip }
    role: ScheduleRole
    memorySize: 256
    timeout: 20
    events:
      - schedule: rate(1 hour)
    environment:
      INQUEST_JOBS_QUEUE: { Ref: JobsQueue }

  revive:
    description: Runs the dead letters again, when invoked by hand
    handler: index.handler
    package: { artifact: .lambda/revive.zip }
    role: ReviveRole
    memorySize: 256
    timeout: 100
    recursiveLoop: Allow
    environment:
      INQUEST_JOBS_QUEUE: { Ref: JobsQueue }
      INQUEST_DEAD_LETTERS_QUEUE: { Ref: DeadLettersQueue }

resources:
  Conditions:
    HasAlarmEmail: { Fn::Not: [Fn::Equals: ["${self:custom.alarmEmail}", ""]] }
    HasOwnAlarmTopic: { Fn::Not: [Fn::Equals: ["${self:custom.alarmTopic}", ""]] }

  Resources:
    JobsQueue:
      Type: AWS::SQS::Queue
      Properties:
        QueueName: ${self:service}-${sls:stage}-jobs.fifo
        FifoQueue: true
        SqsManagedSseEnabled: true
        MessageRetentionPeriod: 1209600 # 14 days, the most that SQS allows
        # Six times the worker's timeout, as AWS advises. A worker shortens it for each message that it takes up.
        VisibilityTimeout: 1800
        RedrivePolicy:
          deadLetterTargetArn: { Fn::GetAtt: [DeadLettersQueue, Arn] }
          maxReceiveCount: 6

    # It needs no dead-letter queue: the timer passes on even what it cannot read.
    DelaysQueue:
      Type: AWS::SQS::Queue
      Properties:
        QueueName: ${self:service}-${sls:stage}-delays
        SqsManagedSseEnabled: true
        MessageRetentionPeriod: 1209600
        VisibilityTimeout: 120

    DeadLettersQueue:
      Type: AWS::SQS::Queue
      Properties:
        QueueName: ${self:service}-${sls:stage}-dead-letters.fifo
        FifoQueue: true
        SqsManagedSseEnabled: true
        MessageRetentionPeriod: 1209600
        VisibilityTimeout: 120

    StoreBucket:
      Type: AWS::S3::Bucket
      DeletionPolicy: Retain
      UpdateReplacePolicy: Retain
      Properties:
        BucketEncryption:
          ServerSideEncryptionConfiguration:
            - ServerSideEncryptionByDefault: { SSEAlgorithm: AES256 }
        PublicAccessBlockConfiguration:
          BlockPublicAcls: true
          BlockPublicPolicy: true
          IgnorePublicAcls: true
          RestrictPublicBuckets: true
        OwnershipControls:
          Rules:
            - ObjectOwnership: BucketOwnerEnforced
        VersioningConfiguration: { Status: Enabled }
        LifecycleConfiguration:
          Rules:
            # This is also how long an erased repository's data stays.
            - Id: ExpireOldVersions
              Status: Enabled
              NoncurrentVersionExpiration: { NoncurrentDays: 7 }
              ExpiredObjectDeleteMarker: true
              AbortIncompleteMultipartUpload: { DaysAfterInitiation: 1 }

    StoreBucketPolicy:
      Type: AWS::S3::BucketPolicy
      DeletionPolicy: Retain
      UpdateReplacePolicy: Retain
      Properties:
        Bucket: { Ref: StoreBucket }
        PolicyDocument:
          Version: "2012-10-17"
          Statement:
            - Sid: TlsOnly
              Effect: Deny
              Principal: "*"
              Action: s3:*
              Resource:
                - Fn::GetAtt: [StoreBucket, Arn]
                - Fn::Sub: ${StoreBucket.Arn}/*
              Condition:
                Bool: { aws:SecureTransport: "false" }

    AlarmTopic:
      Type: AWS::SNS::Topic

    AlarmSubscription:
      Type: AWS::SNS::Subscription
      Condition: HasAlarmEmail
      Properties:
        TopicArn: { Ref: AlarmTopic }
        Protocol: email
        Endpoint: ${self:custom.alarmEmail}

    DeadLettersAlarm:
      Type: AWS::CloudWatch::Alarm
      Properties:
        AlarmDescription: A job failed every attempt. Find why in the worker's log, then invoke the revive function.
        Namespace: AWS/SQS
        MetricName: ApproximateNumberOfMessagesVisible
        Dimensions:
          - Name: QueueName
            Value: { Fn::GetAtt: [DeadLettersQueue, QueueName] }
        Statistic: Maximum
        Period: 300
        EvaluationPeriods: 1
        ComparisonOperator: GreaterThanThreshold
        Threshold: 0
        # SQS stops reporting on a queue that nobody has touched for six hours, whatever it holds.
        TreatMissingData: ignore
        AlarmActions: ${self:custom.alarmActions}

    RedeliverAlarm:
      Type: AWS::CloudWatch::Alarm
      Properties:
        AlarmDescription: For an hour GitHub's deliveries could not be listed. The app's id or key may be wrong.
        Namespace: AWS/Lambda
        MetricName: Errors
        Dimensions:
          - Name: FunctionName
            Value: { Ref: RedeliverLambdaFunction }
        Statistic: Sum
        Period: 3600
        EvaluationPeriods: 1
        ComparisonOperator: GreaterThanOrEqualToThreshold
        Threshold: 4
        TreatMissingData: notBreaching
        AlarmActions: ${self:custom.alarmActions}

    WebhookRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.lambdaTrust}
        Policies:
          - PolicyName: webhook
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: ${self:custom.writeLogs}
                  Resource: { Fn::GetAtt: [WebhookLogGroup, Arn] }
                - Effect: Allow
                  Action: ssm:GetParameters
                  Resource:
                    - Fn::Sub: ${self:custom.parameters}/webhook-secret
                - Effect: Allow
                  Action: sqs:SendMessage
                  Resource: { Fn::GetAtt: [JobsQueue, Arn] }

    WorkerRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.lambdaTrust}
        Policies:
          - PolicyName: worker
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: ${self:custom.writeLogs}
                  Resource: { Fn::GetAtt: [WorkerLogGroup, Arn] }
                - Effect: Allow
                  Action: ssm:GetParameters
                  Resource:
                    - Fn::Sub: ${self:custom.parameters}/app-id
                    - Fn::Sub: ${self:custom.parameters}/private-key
                    - Fn::Sub: ${self:custom.parameters}/gist-token
                - Effect: Allow
                  Action: ${self:custom.consume}
                  Resource: { Fn::GetAtt: [JobsQueue, Arn] }
                - Effect: Allow
                  Action: sqs:ChangeMessageVisibility
                  Resource: { Fn::GetAtt: [JobsQueue, Arn] }
                - Effect: Allow
                  Action: sqs:SendMessage
                  Resource:
                    - Fn::GetAtt: [JobsQueue, Arn]
                    - Fn::GetAtt: [DelaysQueue, Arn]
                - Effect: Allow
                  Action: [s3:GetObject, s3:PutObject, s3:DeleteObject]
                  Resource: { Fn::Sub: "${StoreBucket.Arn}/*" }
                # Without it, S3 also answers 403 and not 404 for a missing key.
                - Effect: Allow
                  Action: s3:ListBucket
                  Resource: { Fn::GetAtt: [StoreBucket, Arn] }

    TimerRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.lambdaTrust}
        Policies:
          - PolicyName: timer
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: ${self:custom.writeLogs}
                  Resource: { Fn::GetAtt: [TimerLogGroup, Arn] }
                - Effect: Allow
                  Action: ${self:custom.consume}
                  Resource: { Fn::GetAtt: [DelaysQueue, Arn] }
                - Effect: Allow
                  Action: sqs:SendMessage
                  Resource:
                    - Fn::GetAtt: [JobsQueue, Arn]
                    - Fn::GetAtt: [DelaysQueue, Arn]

    RedeliverRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.lambdaTrust}
        Policies:
          - PolicyName: redeliver
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: ${self:custom.writeLogs}
                  Resource: { Fn::GetAtt: [RedeliverLogGroup, Arn] }
                - Effect: Allow
                  Action: ssm:GetParameters
                  Resource:
                    - Fn::Sub: ${self:custom.parameters}/app-id
                    - Fn::Sub: ${self:custom.parameters}/private-key

    ScheduleRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.lambdaTrust}
        Policies:
          - PolicyName: schedule
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: ${self:custom.writeLogs}
                  Resource: { Fn::GetAtt: [ScheduleLogGroup, Arn] }
                - Effect: Allow
                  Action: sqs:SendMessage
                  Resource: { Fn::GetAtt: [JobsQueue, Arn] }

    ReviveRole:
      Type: AWS::IAM::Role
      Properties:
        AssumeRolePolicyDocument: ${self:custom.lambdaTrust}
        Policies:
          - PolicyName: revive
            PolicyDocument:
              Version: "2012-10-17"
              Statement:
                - Effect: Allow
                  Action: ${self:custom.writeLogs}
                  Resource: { Fn::GetAtt: [ReviveLogGroup, Arn] }
                - Effect: Allow
                  Action: [sqs:ReceiveMessage, sqs:DeleteMessage]
                  Resource: { Fn::GetAtt: [DeadLettersQueue, Arn] }
                - Effect: Allow
                  Action: sqs:SendMessage
                  Resource: { Fn::GetAtt: [JobsQueue, Arn] }

  Outputs:
    WebhookUrl:
      Description: The GitHub App's webhook URL
      Value: { Fn::GetAtt: [WebhookLambdaFunctionUrl, FunctionUrl] }
    Store:
      Description: The database, for the --store option
      Value: { Fn::Join: ["", ["s3://", Ref: StoreBucket]] }
