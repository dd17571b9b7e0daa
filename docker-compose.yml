# Settings come from .env. Start with "docker compose up -d --build", and add workers with "--scale worker=3".
name: coterie

x-coterie: &coterie
  build:
    context: .
    args:
      LOCAL_MODELS: ${LOCAL_MODELS:-false}
  env_file: .env
  environment:
    MONGODB_URI: mongodb://mongo:27017/coterie
    REDIS_URL: redis://redis:6379
    HOST: 0.0.0.0
    PORT: 3000
  volumes:
    - data:/data
  networks: [default, storage]
  depends_on:
    mongo:
      condition: service_healthy
    redis:
      condition: service_healthy
  init: true
  restart: unless-stopped
  # Coterie takes up to 25 s to finish the turns in progress.
  stop_grace_period: 30s

services:
  # Both use the image's health check, which asks /readyz.
  bot:
    <<: *coterie
    command: [start, --role, gateway]
    ports:
      - 127.0.0.1:${PORT:-3000}:3000

  worker:
    <<: *coterie
    command: [start, --role, worker]

  mongo:
    image: mongo:8
    command: [--quiet]
    environment:
      # MongoDB 8 refuses to start on Linux 6.19 and some later kernels while its allocator uses per-CPU caches.
      # This switches them off. Moving to mongo:7 would strand the files that 8 has written.
      GLIBC_TUNABLES: glibc.pthread.rseq=1
    volumes:
      - mongo:/data/db
    networks: [storage]
    healthcheck:
      test: [CMD, mongosh, --quiet, --eval, "db.adminCommand('ping')"]
      interval: 10s
      timeout: 10s
      start_period: 1m
    restart: unless-stopped
    stop_grace_period: 1m

  redis:
    image: redis:8-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    networks: [storage]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
      timeout: 3s
    restart: unless-stopped

networks:
  # The databases have no password. They publish no port, and only these containers can reach them.
  storage:
    internal: true

volumes:
  data:
  mongo:
  redis:
