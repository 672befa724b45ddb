# Build from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim AS wheel
WORKDIR /source
COPY . .
RUN pip wheel --no-cache-dir --no-deps --wheel-dir /wheels .

FROM python:3.11-slim
# For the deep recipe: --build-arg EXTRAS=[deep]
ARG EXTRAS=
RUN --mount=from=wheel,source=/wheels,target=/wheels pip install --no-cache-dir "$(echo /wheels/*.whl)$EXTRAS"
RUN useradd --uid 10001 --create-home rubricate && install -d -o rubricate -m 700 /data /cache
USER 10001
WORKDIR /data
VOLUME /data /cache
ENV RUBRICATE_HOME=/data RUBRICATE_CACHE=/cache PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["rubricate"]
CMD ["start", "--host=0.0.0.0"]
