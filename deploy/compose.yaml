# Mullion on PostgreSQL. See docs/deployment.md.
name: mullion

services:
  mullion:
    build: ..
    environment:
      MULLION_ADMIN_KEY: ${MULLION_ADMIN_KEY:?Set it to a long random key, such as from openssl rand -hex 32}
      MULLION_DB: postgres://mullion:${POSTGRES_PASSWORD}@postgres/mullion
    ports:
      - 127.0.0.1:4141:4141
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped
    # Longer than the 20 seconds that requests in flight are given.
    stop_grace_period: 30s

  postgres:
    image: docker.io/library/postgres:17
    environment:
      POSTGRES_USER: mullion
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to letters and digits, since it goes into a URL}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it creates the database, the server answers on its socket and then restarts.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mullion]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
