# Airflow with ned-ops and its DAGs. From the repository's root:
#     docker build -f infra/Dockerfile -t ned-ops .
FROM apache/airflow:3.4.1-python3.14

# pycld2 has no wheel for Python 3.14.
USER root
RUN apt-get update && apt-get install -y --no-install-recommends g++ && rm -r /var/lib/apt/lists/*
USER airflow

COPY --chown=airflow:0 pyproject.toml requirements.lock README.md LICENSE /opt/ned-ops/
COPY --chown=airflow:0 ned_ops /opt/ned-ops/ned_ops
COPY --chown=airflow:0 dags /opt/ned-ops/dags
COPY --chown=airflow:0 sql /opt/ned-ops/sql
COPY --chown=airflow:0 expectations /opt/ned-ops/expectations

RUN pip install --no-cache-dir --constraint /opt/ned-ops/requirements.lock "/opt/ned-ops[s3,celery]"

ENV OMP_NUM_THREADS=1 \
    AIRFLOW__CORE__LOAD_EXAMPLES=false \
    AIRFLOW__CELERY__EXTRA_CELERY_CONFIG='{"imports": ["ned_ops.orchestration.preload"]}' \
    AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST='[{"name": "ned-ops", "classpath": "ned_ops.orchestration.bundle.Bundle", "kwargs": {}}]'

# Compile the kernels now. A worker with another model of processor compiles them again.
RUN ned-ops run /opt/ned-ops/ned_ops/sample/crawls --lake /tmp/lake --workers 1 --set part_size=10 \
    && rm -r /tmp/lake
