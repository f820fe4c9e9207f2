# From the repository's root: docker build --file deploy/Dockerfile --tag testworth .
FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt ./
COPY bot bot
COPY handlers handlers
COPY scoring scoring
COPY docs/rules docs/rules
# Build with --build-arg PACKAGE='.[judge]' for the second judge.
ARG PACKAGE=.
RUN python -m venv /opt/testworth \
    && /opt/testworth/bin/pip install --no-cache-dir --constraint constraints.txt "$PACKAGE"

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin testworth \
    && install --directory --owner testworth --group testworth --mode 700 /data
COPY --from=build /opt/testworth /opt/testworth
ENV PATH=/opt/testworth/bin:$PATH TESTWORTH_DATA_DIR=/data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz', timeout=5)"]
ENTRYPOINT ["testworth"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
