# Any Debian image with Node 24 and npm on its PATH.
ARG BASE=docker.io/library/node:24-bookworm-slim

FROM ${BASE} AS build
# SQLite's addon is compiled here when no prebuilt one can be fetched.
RUN command -v g++ || (apt-get update && apt-get install -y --no-install-recommends g++ make python3)
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts && npm rebuild better-sqlite3
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts \
  && cd node_modules/better-sqlite3 \
  && find deps src build -type f ! -path build/Release/better_sqlite3.node -delete

FROM ${BASE}
WORKDIR /app
COPY --from=build /app/package.json /app/openapi.yaml /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/src/cli/main.js /usr/local/bin/mullion && install -d -o 1000 -g 1000 /data

ENV NODE_ENV=production MULLION_HOST=0.0.0.0 MULLION_PORT=4141 MULLION_DB=/data/mullion.db
# A number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 4141
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.MULLION_PORT}/readyz`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
# No shell in between, so that SIGTERM reaches the server and it drains.
ENTRYPOINT ["mullion"]
CMD ["serve"]
