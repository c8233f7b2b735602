"""A schema registry that speaks Confluent's API."""

import json
from typing import Any
from urllib.parse import quote, unquote

import urllib3

from anchorline.errors import AnchorlineError, Unavailable
from anchorline.runtime.kafka.connection import REQUEST_SECONDS


class Registry:
    def __init__(self, url: str) -> None:
        parts = urllib3.util.parse_url(url)
        self._url = parts._replace(auth=None).url
        self._headers = {"Content-Type": "application/vnd.schemaregistry.v1+json"}
        if parts.auth:
            self._headers |= urllib3.make_headers(basic_auth=unquote(parts.auth))
        # Registering is safe to repeat, and services that start together race to do it.
        retries = urllib3.Retry(
            5,
            redirect=False,
            allowed_methods=None,
            status_forcelist=(409, 500, 502, 503, 504),
            backoff_factor=0.1,
            raise_on_status=False,
        )
        self._pool = urllib3.PoolManager(timeout=REQUEST_SECONDS, retries=retries)

    def register(self, topic: str, schema: object) -> int:
        body = json.dumps({"schema": json.dumps(schema)})
        subject = f"/subjects/{quote(topic)}-value"
        answer = self._request("POST", subject, body) or self._request("POST", subject + "/versions", body)
        if answer is None:
            raise AnchorlineError(f"there is no schema registry at {self._url}")
        return int(answer["id"])

    def schema(self, id: int) -> str | None:
        answer = self._request("GET", f"/schemas/ids/{id}")
        return None if answer is None else str(answer["schema"])

    def _request(self, method: str, path: str, body: str | None = None) -> Any:
        """None for a 404."""
        try:
            response = self._pool.request(method, self._url + path, body=body, headers=self._headers)
        except urllib3.exceptions.HTTPError as error:
            raise Unavailable(f"the schema registry at {self._url} does not answer: {error.__cause__}") from None
        if response.status == 404:
            return None
        if response.status != 200:
            kind = Unavailable if response.status >= 500 else AnchorlineError
            said = response.data[:300].decode(errors="replace")
            raise kind(f"the schema registry answered {response.status} for {path}: {said}")
        return response.json()
