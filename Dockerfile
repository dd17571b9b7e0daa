FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY src src
COPY adapters adapters
COPY commands commands
COPY web web
RUN npm run build
# "true" keeps the packages that run the built-in model and local embeddings.
ARG LOCAL_MODELS=false
RUN if [ "$LOCAL_MODELS" = true ]; then npm pkg set 'dependencies.onnxruntime-node=*' 'dependencies.node-llama-cpp=*'; fi \
  && npm pkg delete devDependencies peerDependencies peerDependenciesMeta \
  && npm prune --omit=dev --ignore-scripts

FROM node:24-slim
ENV NODE_ENV=production HOST=0.0.0.0 XDG_CACHE_HOME=/data/cache
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY casts casts
COPY assets assets
RUN install -d -o node -g node -m 700 /data
USER node
VOLUME /data
# The embedded store and backups go to the working folder by default.
WORKDIR /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=5m \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/readyz`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/dist/src/cli/main.js"]
CMD ["start"]
