"""Secrets with a format of their own."""

import binascii
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from gates.rules import catalogue, triggers
from gates.rules.checks.values import is_placeholder, is_random, is_typed_out, is_words
from gates.rules.confirm import confirmed
from gates.rules.source import Source, Spot, regex

_BASE62 = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_LONGEST_KEY = 20_000
_SHORTEST_KEY = 40
_ENCODED_TRIGGER = 24  # how many characters of base64 the trigger takes


def token(source: Source, spot: Spot) -> Iterator[Spot]:
    if _stands_alone(source, spot) and not is_placeholder(spot.value):
        if is_typed_out(spot.value):
            yield spot._replace(ceiling=source.lenience)
        elif not is_words(spot.value[-40:]):
            yield spot


def checksummed(source: Source, spot: Spot) -> Iterator[Spot]:
    """GitHub and npm end a token with the CRC-32 of its 30 random characters, in base 62."""
    checksum = zlib.crc32(spot.value[-36:-6])
    holds = spot.value[-6:] == bytes(_BASE62[checksum // 62**place % 62] for place in range(5, -1, -1))
    for found in token(source, spot):
        # It was never issued as written, but one slip of the hand away there may be a token that was.
        yield found if holds else found._replace(rule=catalogue.GENERIC_SECRET, ceiling="warning")


def json_web_token(source: Source, spot: Spot) -> Iterator[Spot]:
    _, claims, signature = spot.value.split(b".")
    claims = decoded(claims)
    # The sample of jwt.io, and Supabase's key for browsers.
    public = regex(r'"sub": ?"1234567890"|"role": ?"anon"|"supabase-demo"').search(claims)
    if claims.rstrip().endswith(b"}") and not public and not is_placeholder(signature):
        made_up = regex(r"(?i)example|test|localhost").search(claims)
        yield spot._replace(ceiling=source.lenience if made_up else "error")


def private_key(source: Source, spot: Spot) -> Iterator[Spot]:
    """A header alone is no key: code that reads keys holds one too."""
    stop = min(len(source.data), spot.end + _LONGEST_KEY)
    next_mark = regex(r"-{4,5} ?(?:(END)|BEGIN)[A-Z0-9 ]*-*|Private-(?:MAC|Lines)").search(source.data, spot.end, stop)
    body = source.data[spot.end : next_mark.start() if next_mark else stop]
    # Blanked at the same length, so that offsets hold: escaped line ends, and the headers of an encrypted key.
    body = regex(r"\\+[nr]|%0A|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*").sub(lambda m: b" " * len(m[0]), body)
    closed = bool(next_mark and next_mark[1])
    rows, end = [], 0
    for row in regex(r"(?:[A-Za-z0-9+/]|\\/){16,}=*").finditer(body):
        # Between rows there may be quotes, a call such as append or a log's time stamp, but not a paragraph.
        if len(body[end : row.start()].translate(None, b" \t\r\n")) > (120 if closed else 30):
            break
        rows.append(row[0].replace(b"\\", b""))
        end = row.end()
    key = b"".join(rows)
    if len(key) >= _SHORTEST_KEY and is_random(key) and not regex(r"(?i)x{12}|example").search(key[:200]):
        last_row = regex(r"\s*[A-Za-z0-9+/]*=*").match(body, end)
        assert last_row
        closed = closed and len(body) - end < 300
        yield spot._replace(end=next_mark.end() if next_mark and closed else spot.end + last_row.end(), value=key)


def json_web_key(source: Source, spot: Spot) -> Iterator[Spot]:
    if b'"kty"' in source.data[max(0, spot.start - 2000) : spot.end + 4000] and is_random(spot.value):
        yield spot


def encoded(source: Source, spot: Spot) -> Iterator[Spot]:
    """Scans what a run of base64 decodes to. Each secret is placed at the characters that encode it."""
    start = spot.end - _ENCODED_TRIGGER
    if start < source.read_until["base64"]:
        return
    run = regex(r"(?:(?:[A-Za-z0-9+/]{4}){15,19}+\r?\n[ \t]*+)*+[A-Za-z0-9+/]*+").match(source.data, start)
    assert run
    source.read_until["base64"] = run.end()
    rows = list(regex(r"\S++").finditer(source.data, start, run.end()))
    row_offsets = [0, *accumulate(row.end() - row.start() for row in rows)]

    def place(offset: int) -> int:
        index = min(bisect_right(row_offsets, offset), len(rows)) - 1
        return rows[index].start() + offset - row_offsets[index]

    inner = Source(decoded(b"".join(row[0] for row in rows)), None)
    inner.lenience = source.lenience
    for found in confirmed(inner, triggers.fired(inner.data, inner.language != "text")).spots:
        if found.reported and found.ceiling == "error" and catalogue.rule(found.rule).category == "secret":
            yield found._replace(start=place(found.start * 4 // 3), end=place((found.end * 4 - 1) // 3) + 1)


def decoded(text: bytes) -> bytes:
    """Base64 in either alphabet, with or without its padding; empty if it is neither."""
    try:
        return binascii.a2b_base64(text.translate(bytes.maketrans(b"-_", b"+/")) + b"==")
    except binascii.Error:
        return b""


def _stands_alone(source: Source, spot: Spot) -> bool:
    """A prefix turns up by chance inside longer words and encoded data."""
    before, after = source.before(spot.start, 40), source.after(spot.end, 40)
    escaped = regex(r"(?:\\[nrt]|%[0-9A-F]{2}|\\u00\w\w|/bot|\[\d*m)\Z").search(before)
    if after[:1].isalnum() or (before[-1:].isalnum() and not escaped):
        return False
    blob = regex(r"[\w+/-]{40}")
    return not ((blob.match(before) and is_random(before)) or (blob.match(after) and is_random(after)))
