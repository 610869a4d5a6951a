# In this folder: docker compose up --detach --build
# Settings go in .env: see env.example.
#
# The first start makes the server's keys, in the volume `keys`. Keep a copy of them: see docs/hosts/backup.md.
name: rollkeeper

services:
  rollkeeper:
    build:
      context: ..
      target: service
    environment:
      ROLLKEEPER_REDIS_URL: redis://redis:6379
      # These pass through from the shell, or from deploy/.env, if they are set there.
      ROLLKEEPER_CORS_ORIGINS:
      ROLLKEEPER_LOG_LEVEL:
      ROLLKEEPER_PUBLIC_URL:
      ROLLKEEPER_REQUIRE_CLIENT_KEY:
      ROLLKEEPER_WEBHOOK_NETWORKS:
      ROLLKEEPER_WITNESS:
    ports:
      - ${PUBLISH:-127.0.0.1:8020}:8020
    networks: [default, store]
    volumes:
      - keys:/data
    depends_on:
      redis:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    mem_limit: 1g
    logging:
      driver: local

  # It starts only with COMPOSE_PROFILES=discord: see docs/hosts/discord.md.
  discord:
    profiles: [discord]
    build:
      context: ..
      target: service
    command: [discord]
    environment:
      ROLLKEEPER_SERVER: http://rollkeeper:8020
      ROLLKEEPER_PUBLIC_URL: ${ROLLKEEPER_PUBLIC_URL:-http://127.0.0.1:8020}
      ROLLKEEPER_CLIENT_KEY:
      ROLLKEEPER_DISCORD_TOKEN:
    depends_on:
      rollkeeper:
        condition: service_healthy
    healthcheck:
      disable: true
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    mem_limit: 512m
    logging:
      driver: local

  redis:
    build:
      context: ..
      dockerfile: deploy/redis/Dockerfile
    command: >-
      redis-server --appendonly yes --appendfsync always --aof-load-truncated no --save ""
      --maxmemory ${REDIS_MAXMEMORY:-1gb} --maxmemory-policy noeviction
    # It has no password, so only the service may share its network.
    networks: [store]
    volumes:
      - ledgers:/data
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 5m
    restart: unless-stopped
    stop_grace_period: 30s

networks:
  store:
    internal: true

volumes:
  keys:
  ledgers:
