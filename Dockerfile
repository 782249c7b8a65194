FROM python:3.11-slim

RUN --mount=target=/source pip install --no-cache-dir /source \
    && useradd --uid 10001 --create-home oddsmith \
    && install -d -o oddsmith -g oddsmith -m 700 /data

USER 10001
ENV ODDSMITH_MODEL=/home/oddsmith/model
WORKDIR /home/oddsmith
RUN oddsmith fetch-model

WORKDIR /data
VOLUME /data

ENTRYPOINT ["oddsmith"]
# The address matters only over HTTP, and only if the port is published.
CMD ["serve", "--host", "0.0.0.0"]
