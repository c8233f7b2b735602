"""The address guard: a crawl reaches no private address unless the operator named it."""

import errno
import socket
from contextvars import ContextVar
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any, NamedTuple

from anchorline.urls.sites import CACHED_HOSTS

# `is_global` passes some of these, although they lead to addresses that it does not look at.
_TUNNELS = tuple(map(ip_network, ("64:ff9b::/96", "64:ff9b:1::/48", "2002::/16", "2001::/32", "::/96", "fec0::/10")))
# Cloud metadata services that are not link-local. Like those that are, no seed opens them.
_METADATA = tuple(map(ip_network, ("fd00:ec2::/64", "100.100.100.200/32")))


class Permit(NamedTuple):
    networks: tuple[str, ...] = ()
    exempt: bool = False
    """The operator gave this very host as a seed."""


PERMIT: ContextVar[Permit] = ContextVar("permit")
"""What the current request may connect to."""


@lru_cache(CACHED_HOSTS)
def permits(permit: Permit, text: str) -> bool:
    address: IPv4Address | IPv6Address = ip_address(text)
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if any(address in ip_network(network) for network in permit.networks):
        return True
    if address.is_link_local or address.is_multicast or any(address in network for network in _METADATA):
        return False
    return permit.exempt or (address.is_global and not any(address in network for network in _TUNNELS))


def guarded_socket(address_info: tuple[Any, ...]) -> socket.socket:
    """Every connection is made here, so neither a literal address nor a changed DNS answer gets round the guard."""
    family, kind, protocol, _, address = address_info
    if not permits(PERMIT.get(), address[0]):
        raise PermissionError(errno.EACCES, f"{address[0]} is a private address")
    return socket.socket(family, kind, protocol)
