# POSTGRES_PASSWORD=$(openssl rand -hex 16) must be set, or stand in a file named .env.
# "docker compose logs sitelens" shows the first key.
services:
  sitelens:
    build: .
    restart: unless-stopped
    stop_grace_period: 35s # calls in progress take up to 30 s
    ports: ["127.0.0.1:8080:8080"]
    environment:
      SITELENS_DATABASE: postgres://sitelens:${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}@postgres/sitelens?sslmode=disable
    volumes: ["sitelens:/data"]
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sitelens
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "sitelens"]
      interval: 2s
      retries: 30

volumes:
  sitelens:
  postgres:
