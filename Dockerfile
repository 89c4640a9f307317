# Any image with Node 24, npm and tar will do.
ARG BASE_IMAGE=docker.io/library/node:24-bookworm-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
# Packing builds the package, and the image gets just what a published one holds.
RUN npm pack --pack-destination /tmp --loglevel warn \
  && mkdir /app \
  && tar -xzf /tmp/countersign-*.tgz -C /app --strip-components 1 --no-same-owner \
  && cp package-lock.json /app
# The optional packages are compilers and test tools, which a built server never loads.
RUN cd /app && npm ci --omit dev --omit optional --ignore-scripts --no-audit --no-fund --prefer-offline

FROM ${BASE_IMAGE}
# Root owns the program, so the server can write nowhere but in /data.
COPY --from=build /app /app
RUN chmod +x /app/dist/cli.js \
  && ln -s /app/dist/cli.js /usr/local/bin/countersign \
  && mkdir -m 700 /data \
  && chown 1000:1000 /data
USER 1000:1000
# Every command looks for the embedded database in ./.countersign.
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=6s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["countersign"]
CMD ["serve", "--host", "0.0.0.0"]
