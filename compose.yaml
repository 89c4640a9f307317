# Countersign on PostgreSQL. Put the two secrets in a file named .env, as docs/operations/containers.md shows.
name: countersign

services:
  countersign:
    build: .
    environment:
      DATABASE_URL: postgresql://countersign:${POSTGRES_PASSWORD}@postgres/countersign
      COUNTERSIGN_SECRET: ${COUNTERSIGN_SECRET:?Make one with openssl rand -hex 32}
      COUNTERSIGN_URL: ${COUNTERSIGN_URL:-http://127.0.0.1:3000}
    # Any other setting goes in the same file.
    env_file:
      - path: .env
        required: false
    # It speaks plain HTTP, so others reach it through a reverse proxy on this machine.
    ports:
      - 127.0.0.1:3000:3000
    depends_on:
      postgres:
        condition: service_healthy
    volumes:
      - data:/data
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    # Running Steps end first.
    stop_grace_period: 90s

  postgres:
    image: docker.io/library/postgres:17
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Make one with openssl rand -hex 32}
    healthcheck:
      # Over TCP, because the server that sets a new database up listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, countersign]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped

volumes:
  data:
  postgres:
