# Postgres, a server and two workers. See docs/deploy.md.
x-blindread: &blindread
  build: .
  restart: unless-stopped
  init: true
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    BLINDREAD_STORE: postgresql://blindread@postgres/blindread
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env}
  env_file: .env
  volumes:
    - data:/data

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    user: postgres
    environment:
      POSTGRES_USER: blindread
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, blindread]
      interval: 5s

  server:
    <<: *blindread
    ports:
      - 127.0.0.1:8350:8350
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8350/api/v1/health')"]

  worker:
    <<: *blindread
    command: [worker]
    stop_grace_period: 10m
    deploy:
      replicas: 2

volumes:
  postgres:
  data:
