"""Checks one setting's value, and puts it in its one spelling."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from ipaddress import ip_address, ip_network
from typing import Any

import msgspec
from msgspec import inspect, structs

from anchorline.config.declarations import Declaration
from anchorline.contracts.policy import SiteRule
from anchorline.contracts.settings import SECRETS
from anchorline.errors import InputError
from anchorline.formats.text import UNREADABLE
from anchorline.urls.normalise import from_typed
from anchorline.urls.sites import host_of, name_of, without_scheme

MAX_ENTRIES = 10_000
MAX_USER_AGENT_CHARS = 500


def checked(declaration: Declaration, value: object, source: str) -> Any:
    """`source` names the flag, variable or key in errors."""
    if declaration.name == "sites":
        return _sites(value, source)
    return _value(declaration.name, declaration.type, value, source)


def known_key(key: str, names: Iterable[str], source: str) -> str:
    """The setting that a file's key names. It may be written as the flag is."""
    name, names = key.replace("-", "_"), list(names)
    if name not in names:
        close = get_close_matches(name.lower(), names, 1)
        raise InputError(f"{source}: unknown setting {key!r}" + (f"; did you mean {close[0]!r}?" if close else ""))
    return name


def _value(name: str, kind: Any, value: object, source: str) -> Any:
    shape = _shape(inspect.type_info(kind))
    if isinstance(shape, inspect.VarTupleType):
        entries = [value] if isinstance(value, str) else value
        if isinstance(entries, list | tuple):
            if len(entries) > MAX_ENTRIES:
                raise InputError(f"{source}: there are more than {MAX_ENTRIES} entries")
            value = [entry for entry in entries if entry != ""]
    elif isinstance(value, str) and not isinstance(shape, inspect.StrType):
        value = _typed_value(value.strip().lower(), shape)
    try:
        converted = msgspec.convert(value, kind)
    except msgspec.ValidationError:
        given = "" if name in SECRETS else f", not {value!r:.100}"
        raise InputError(f"{source} must be {_expected(shape)}{given}") from None
    if converted is None or name not in _CHECKS:
        return converted
    try:
        check = _CHECKS[name]
        return tuple(map(check, converted)) if isinstance(converted, tuple) else check(converted)
    except ValueError as error:
        raise InputError(f"{source}: {error}") from None


def _typed_value(text: str, shape: inspect.Type) -> object:
    if text in ("", "none"):
        return None
    try:
        return int(text) if isinstance(shape, inspect.IntType) else float(text)
    except ValueError:
        return text


def _sites(tables: object, source: str) -> tuple[SiteRule, ...]:
    if not isinstance(tables, list | tuple) or not all(isinstance(table, Mapping | SiteRule) for table in tables):
        raise InputError(f"{source} must be tables, each under a line [[sites]]")
    if len(tables) > MAX_ENTRIES:
        raise InputError(f"{source}: there are more than {MAX_ENTRIES} entries")
    kinds = {field.name: field.type for field in structs.fields(SiteRule)}
    rules: dict[str, SiteRule] = {}
    for number, table in enumerate(tables, 1):
        place = f"{source} entry {number}"
        given = structs.asdict(table) if isinstance(table, SiteRule) else table
        fields = {known_key(key, kinds, place): value for key, value in given.items()}
        if "prefix" not in fields:
            raise InputError(f"{place} has no prefix")
        rule = SiteRule(
            **{name: _value(name, kinds[name], value, f"{place}: {name}") for name, value in fields.items()}
        )
        if rules.setdefault(without_scheme(rule.prefix), rule) is not rule:
            raise InputError(f"{place} repeats the prefix {rule.prefix}")
    return tuple(rules.values())


def _shape(kind: inspect.Type) -> inspect.Type:
    if isinstance(kind, inspect.Metadata):
        return _shape(kind.type)
    return _shape(kind.types[0]) if isinstance(kind, inspect.UnionType) else kind


def _expected(shape: inspect.Type) -> str:
    if isinstance(shape, inspect.LiteralType):
        return "one of " + ", ".join(map(str, shape.values))
    if isinstance(shape, inspect.IntType | inspect.FloatType):
        noun = "a whole number" if isinstance(shape, inspect.IntType) else "a number"
        low = f"above {shape.gt:g}" if shape.gt is not None else f"from {shape.ge:g}"
        return f"{noun} {low}" + (f" up to {shape.le:.0f}" if shape.le and shape.le < 2**53 else " up")
    return "a list of strings" if isinstance(shape, inspect.VarTupleType) else "a string"


def _readable(text: str) -> str:
    if UNREADABLE in text or not text.isprintable():
        raise ValueError(f"{text!a} has a character that is unprintable or not UTF-8")
    return text


def _pattern(text: str) -> str:
    try:
        re.compile(_readable(text))
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None
    return text


def _network(text: str) -> str:
    try:
        return str(ip_network(text.strip(), strict=False))
    except ValueError:
        raise ValueError(f"{text!r} is not a network such as 10.0.0.0/8") from None


def _override(text: str) -> str:
    name, _, address = (part.strip() for part in text.partition("="))
    try:
        host = host_of(from_typed(name.removeprefix("*.")))
        if host != name_of(host) or "/" in name:
            raise ValueError
        return f"{'*.' * name.startswith('*.')}{host}={ip_address(address.strip('[]'))}"
    except ValueError:
        raise ValueError(f"{text!r} is not like docs.example.org=192.0.2.1") from None


def _user_agent(text: str) -> str:
    text = text.strip()
    if not (text.isascii() and text.isprintable() and text[:1].isalpha() and len(text) <= MAX_USER_AGENT_CHARS):
        raise ValueError(f"it must start with a name, and be at most {MAX_USER_AGENT_CHARS} printable ASCII characters")
    return text


def _folder(text: str) -> str:
    if not text or "\0" in text or UNREADABLE in text:
        raise ValueError(f"{text!a} is not a folder's name")
    return text


def _name(text: str) -> str:
    if not re.fullmatch(r"[\w.-]{0,100}", text, re.ASCII):
        raise ValueError(f"{text!r} may have only letters, digits, '.', '_' and '-', and at most 100")
    return text


def _address(text: str) -> str:
    match = re.fullmatch(r"([\w.-]+|\[[\da-fA-F:]+\]):(\d{1,5})", text, re.ASCII)
    if text and not (match and int(match[2]) < 2**16):
        raise ValueError(f"{text!r} is not like 127.0.0.1:8700")
    return text


def _server(text: str) -> str:
    if text and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", text):
        raise ValueError("it must be a URL that starts with http:// or https://")
    return text.rstrip("/")


def _token(text: str) -> str:
    if not re.fullmatch(r"[!-~]*", text.strip()):
        raise ValueError("it may have only printable ASCII characters, and no spaces")
    return text.strip()


_CHECKS: dict[str, Callable[[str], str]] = {
    "include": _pattern,
    "exclude": _pattern,
    "allow_network": _network,
    "resolve": _override,
    "user_agent": _user_agent,
    "prefix": lambda text: from_typed(_readable(text)),
    "data": _folder,
    "kafka_prefix": _name,
    "instance": _name,
    "listen": _address,
    "advertise": _address,
    "gateway": _server,
    "registry": _server,
    "token": _token,
}
