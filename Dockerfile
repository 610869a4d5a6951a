# Any Debian or Ubuntu image with Python 3.11 or later, and its venv module, will do.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/rollkeeper \
 && /opt/rollkeeper/bin/pip install --no-cache-dir --disable-pip-version-check --constraint constraints.txt '.[discord]'

FROM ${BASE} AS runtime
# Redis is for `rollkeeper demo`, and for a container that is given no ROLLKEEPER_REDIS_URL.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends redis-server \
 && rm -rf /var/lib/apt/lists/* \
 && groupadd --gid 10001 rollkeeper \
 && useradd --uid 10001 --gid 10001 --home-dir /data --shell /usr/sbin/nologin rollkeeper \
 && install --directory --owner 10001 --group 10001 --mode 700 /data
COPY --from=build /opt/rollkeeper /opt/rollkeeper
ENV PATH=/opt/rollkeeper/bin:/usr/local/bin:/usr/bin:/bin \
    ROLLKEEPER_HOST=0.0.0.0 \
    ROLLKEEPER_PORT=8020 \
    ROLLKEEPER_DATA_DIR=/data
USER 10001:10001
WORKDIR /data

# `--target demo` builds only if the image can play a whole fight and verify it.
FROM runtime AS demo
RUN rollkeeper demo

FROM runtime AS service
VOLUME /data
EXPOSE 8020
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["python3", "-c", "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['ROLLKEEPER_PORT']), timeout=4); c.request('GET', '/readyz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["rollkeeper"]
CMD ["serve", "--json"]
