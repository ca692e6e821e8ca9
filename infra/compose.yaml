# A Celery cluster with two workers that share no disk. The lake and inbox are in your S3 store.
# It has no default secrets: docs/deploying.md lists what to put in .env.
name: ned-ops

x-airflow: &airflow
  image: ned-ops
  build: {context: .., dockerfile: infra/Dockerfile}
  restart: unless-stopped
  environment: &environment
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CORE__AUTH_MANAGER: airflow.providers.fab.auth_manager.fab_auth_manager.FabAuthManager
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__FERNET_KEY: ${FERNET_KEY:?}
    AIRFLOW__API__SECRET_KEY: ${API_SECRET:?}
    AIRFLOW__API_AUTH__JWT_SECRET: ${JWT_SECRET:?}
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://airflow:${POSTGRES_PASSWORD:?}@postgres/airflow
    AIRFLOW__CELERY__RESULT_BACKEND: db+postgresql://airflow:${POSTGRES_PASSWORD:?}@postgres/airflow
    AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
    AIRFLOW__CELERY__WORKER_CONCURRENCY: ${WORKER_SLOTS:-2}
    NED_OPS_LAKE: ${NED_OPS_LAKE:?an s3:// URL}
    NED_OPS_INBOX: ${NED_OPS_INBOX:?an s3:// URL}
    AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:?}
    AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:?}
    AWS_ENDPOINT_URL:  # passed on only if it is set
  depends_on:
    init: {condition: service_completed_successfully}

services:
  postgres:
    image: postgres:16
    restart: unless-stopped
    environment:
      POSTGRES_USER: airflow
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: {test: [CMD, pg_isready, -U, airflow], interval: 5s, retries: 20}

  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?}"]

  init:
    <<: *airflow
    restart: "no"
    command: version
    environment:
      <<: *environment
      _AIRFLOW_DB_MIGRATE: "true"
      _AIRFLOW_WWW_USER_CREATE: "true"
      _AIRFLOW_WWW_USER_USERNAME: admin
      _AIRFLOW_WWW_USER_PASSWORD: ${ADMIN_PASSWORD:?}
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}

  api-server:
    <<: *airflow
    command: api-server
    ports: ["127.0.0.1:8080:8080"]

  scheduler: {<<: *airflow, command: scheduler}
  dag-processor: {<<: *airflow, command: dag-processor}
  triggerer: {<<: *airflow, command: triggerer}

  worker:
    <<: *airflow
    command: celery worker
    deploy: {replicas: 2}

volumes:
  postgres:
