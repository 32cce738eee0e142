"""Fills templates such as `ghp_<crc32:36>` with made-up values, so that no file holds a real-looking credential."""

import base64
import json
import random
import re
import string
import uuid
import zlib

from stdnum import iban, luhn
from stdnum.kr import rrn

BASE62 = string.digits + string.ascii_uppercase + string.ascii_lowercase
ALPHABETS = {
    "alnum": BASE62,
    "alpha": string.ascii_letters,
    "b64": BASE62 + "+/",
    "url": BASE62 + "-_",
    "hex": "0123456789abcdef",
    "HEX": "0123456789ABCDEF",
    "upper": string.ascii_uppercase + "234567",
    "lower": string.ascii_lowercase + string.digits,
    "digits": string.digits,
    "punct": BASE62 + "!#$%&()*+,-./:;<=>?@[]^_{|}~",
}


def fill(template: str, seed: object = 0) -> str:
    """`<alphabet:length>`, `<kind>` for those in MAKERS, and `<base64>…</base64>` around anything."""
    chance = random.Random(f"{seed} {template}")

    def value(field: re.Match[str]) -> str:
        kind, length = field.groups()
        if kind in MAKERS:
            return MAKERS[kind](chance)
        return _draw(chance, kind, int(length)) if kind in ALPHABETS and length else field[0]

    text = re.sub(r"<(\w+)(?::(\d+))?>", value, template)
    return re.sub(r"(?s)<base64>(.*?)</base64>", lambda inner: base64.b64encode(inner[1].encode()).decode(), text)


def _draw(chance: random.Random, alphabet: str, length: int) -> str:
    return "".join(chance.choices(ALPHABETS[alphabet], k=length))


def _checksummed(chance: random.Random) -> str:
    body = _draw(chance, "alnum", 30)
    return body + "".join(BASE62[zlib.crc32(body.encode()) // 62**place % 62] for place in range(5, -1, -1))


def _jwt(chance: random.Random) -> str:
    parts = [{"alg": "HS256", "typ": "JWT"}, {"sub": _draw(chance, "hex", 12), "scope": "orders"}]
    encoded = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts]
    return ".".join([*encoded, _draw(chance, "url", 43)])


def _resident_digits(chance: random.Random) -> str:
    born = f"{chance.randint(50, 87)}{chance.randint(1, 12):02}{chance.randint(1, 28):02}"
    digits = f"{born}{chance.randint(1, 2)}{chance.randint(0, 95):02}{_draw(chance, 'digits', 3)}"
    return digits + rrn.calc_check_digit(digits)


def _card(chance: random.Random) -> str:
    digits = chance.choice(["4539", "4716", "5312", "5487"]) + _draw(chance, "digits", 11)
    return digits + luhn.calc_check_digit(digits)


def _iban(chance: random.Random) -> str:
    account = "50010517" + _draw(chance, "digits", 10)
    return "DE" + iban.calc_check_digits("DE00" + account) + account


MAKERS = {
    "crc32": _checksummed,
    "uuid": lambda chance: str(uuid.UUID(int=chance.getrandbits(128), version=4)),
    "jwt": _jwt,
    "rrn": lambda chance: rrn.format(_resident_digits(chance)),
    "rrn13": _resident_digits,
    "card": _card,
    "card4": lambda chance: " ".join(re.findall("....", _card(chance))),
    "iban": _iban,
    "iban4": lambda chance: iban.format(_iban(chance)),
    "ssn": lambda chance: f"{chance.randint(201, 599)}-{chance.randint(10, 99)}-{chance.randint(1000, 9999)}",
}
