"""Calls a shard or a gateway."""

from typing import Any

import urllib3
from msgspec import DecodeError, json

from anchorline.errors import AnchorlineError, InputError, Unavailable
from anchorline.runtime.remote.calls import MEDIA_TYPE, Function, pack_arguments, unpack_result

CONNECT_SECONDS = 2.0
KEPT_CONNECTIONS = 16


class Silent(Unavailable):
    """No answer came in time."""


class Caller:
    def __init__(self, token: str) -> None:
        headers = {"Content-Type": MEDIA_TYPE} | ({"Authorization": f"Bearer {token}"} if token else {})
        self._pools = urllib3.PoolManager(256, headers, maxsize=KEPT_CONNECTIONS, retries=False)

    def call(self, server: str, path: str, seconds: float, function: Function, /, *args: Any, **kwargs: Any) -> Any:
        timeout = urllib3.Timeout(connect=CONNECT_SECONDS, read=seconds)
        body = pack_arguments(function, *args, **kwargs)
        try:
            response = self._pools.request("POST", server + path, body=body, timeout=timeout)
        except urllib3.exceptions.NewConnectionError:
            raise Unavailable(f"nothing answers at {server}") from None
        except urllib3.exceptions.TimeoutError:
            raise Silent(f"{server} did not answer in time") from None
        except urllib3.exceptions.HTTPError as error:
            raise Unavailable(f"the connection to {server} failed: {error}") from None
        if response.status == 200 and response.headers.get("Content-Type") == MEDIA_TYPE:
            return unpack_result(function, response.data)
        kind = {400: InputError, 502: Unavailable, 503: Unavailable, 504: Unavailable}.get(
            response.status, AnchorlineError
        )
        try:
            message = json.decode(response.data, type=dict[str, str])["error"]
        except (DecodeError, KeyError):
            message = f"{server} answered {response.status}, and not as Anchorline does"
        raise kind(message)
