# For the official Apache Airflow chart. It has no default secrets: docs/deploying.md lists the
# ones to create. Give images.airflow.repository, where you have pushed infra/Dockerfile's image.
executor: KubernetesExecutor
airflowVersion: "3.4.1"
images:
  airflow:
    tag: "0.1.0"

# The chart's own database and first user come with well-known passwords.
postgresql:
  enabled: false
createUserJob:
  enabled: false
data:
  metadataSecretName: ned-ops-database
fernetKeySecretName: ned-ops-fernet-key
apiSecretKeySecretName: ned-ops-api-secret-key
jwtSecretName: ned-ops-jwt-secret

# NED_OPS_LAKE, NED_OPS_INBOX and, unless the pods have a role, the AWS_ keys.
extraEnvFrom: |
  - secretRef:
      name: ned-ops

config:
  dag_processor:
    dag_bundle_config_list: '[{"name": "ned-ops", "classpath": "ned_ops.orchestration.bundle.Bundle", "kwargs": {}}]'

workers:
  kubernetes:
    resources:
      requests: {cpu: "1", memory: 2Gi}
      limits: {memory: 3Gi}
