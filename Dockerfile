FROM python:3.13-slim

COPY pyproject.toml README.md LICENSE /build/
COPY src /build/src
RUN pip install --no-cache-dir "/build[postgres]" \
    && rm -r /build \
    && useradd --create-home --uid 10001 blindread \
    && install --directory --owner blindread /data

USER 10001
WORKDIR /data
ENV BLINDREAD_STORE=/data/log.sqlite BLINDREAD_CACHE=/data/cache
EXPOSE 8350
ENTRYPOINT ["blindread"]
CMD ["serve", "--host", "0.0.0.0"]
