# Rubricate for a district. The secrets have no defaults: docs/deployment.md says how to make them.

x-rubricate: &rubricate
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args: {EXTRAS: "${EXTRAS:-}"}
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    RUBRICATE_URL: ${RUBRICATE_URL:?the address that people open, such as https://scores.example.org}
    RUBRICATE_SECRET_KEY: ${RUBRICATE_SECRET_KEY:?at least 50 random characters}
    RUBRICATE_DATABASE_URL: postgresql://rubricate:${POSTGRES_PASSWORD:?random letters and digits}@postgres/rubricate
    RUBRICATE_REDIS_URL: redis://:${REDIS_PASSWORD:?random letters and digits}@redis/0
    RUBRICATE_EMAIL_URL: ${RUBRICATE_EMAIL_URL:-}
    RUBRICATE_EMAIL_FROM: ${RUBRICATE_EMAIL_FROM:-}
    RUBRICATE_OIDC_ISSUER: ${RUBRICATE_OIDC_ISSUER:-}
    RUBRICATE_OIDC_CLIENT_ID: ${RUBRICATE_OIDC_CLIENT_ID:-}
    RUBRICATE_OIDC_CLIENT_SECRET: ${RUBRICATE_OIDC_CLIENT_SECRET:-}
    RUBRICATE_OIDC_NAME: ${RUBRICATE_OIDC_NAME:-}
    RUBRICATE_OIDC_DOMAINS: ${RUBRICATE_OIDC_DOMAINS:-}
    RUBRICATE_JOB_TIMEOUT: ${RUBRICATE_JOB_TIMEOUT:-}
    RUBRICATE_JUDGE_URL: ${RUBRICATE_JUDGE_URL:-}
    RUBRICATE_JUDGE_MODEL: ${RUBRICATE_JUDGE_MODEL:-}
    RUBRICATE_JUDGE_KEY: ${RUBRICATE_JUDGE_KEY:-}
    RUBRICATE_ENCODER: ${RUBRICATE_ENCODER:-}
    RUBRICATE_INFERENCE: ${RUBRICATE_INFERENCE:-}
    RUBRICATE_CORPUS: ${RUBRICATE_CORPUS:-}
    RUBRICATE_BASE_MODEL: ${RUBRICATE_BASE_MODEL:-}

x-worker: &worker
  <<: *rubricate
  depends_on:
    web: {condition: service_healthy}
  healthcheck:
    test: [CMD, rubricate, worker, --check]
    interval: 60s
    timeout: 20s
    start_period: 30s

services:
  web:
    <<: *rubricate
    command: [web, --host=0.0.0.0]
    # For an HTTPS proxy on the same machine.
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
      interval: 10s
      timeout: 10s
      start_period: 60s

  long-worker:
    <<: *worker
    command: [worker, --queue=long]

  short-worker:
    <<: *worker
    command: [worker, --queue=short]

  postgres:
    image: postgres:15
    # Parallel queries fail once they outgrow Docker's 64 MB.
    shm_size: 256mb
    restart: unless-stopped
    # Otherwise a failed statement would put students' text in the log.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: rubricate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?random letters and digits}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rubricate]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only the ids of jobs, and those that it loses are sent again.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?random letters and digits}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?random letters and digits}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

volumes:
  database: {name: rubricate-database}
