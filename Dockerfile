FROM python:3.11-slim
COPY pyproject.toml README.md /source/
COPY services /source/services
RUN pip install --no-cache-dir '/source[kafka]' && rm -r /source \
    && useradd --uid 10001 anchorline && install -d -o anchorline /data
USER 10001
ENV ANCHORLINE_DATA=/data
ENTRYPOINT ["anchorline"]
