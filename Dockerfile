FROM node:24-slim AS build
WORKDIR /opt/plan-council
COPY package.json package-lock.json .npmrc tsconfig.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY scripts scripts
COPY templates templates
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
# tini passes SIGTERM on, and reaps what git leaves behind.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates git tini \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/plan-council
COPY --from=build /opt/plan-council/node_modules node_modules
COPY --from=build /opt/plan-council/dist dist
COPY package.json app.yml ./
COPY templates templates
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000
USER node
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/healthz`).then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "node", "dist/doors/cli/main.js", "serve"]
