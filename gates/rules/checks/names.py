"""What a name says about the value that is assigned to it."""

from enum import Enum
from functools import lru_cache

from gates.rules.checks.values import word_set, words


class Holds(Enum):
    """From the most to the least telling. The less a name tells, the more the value has to."""

    PASSWORD = 1  # anything that a person could choose
    SIGNING_SECRET = 2  # the same, but for a program
    TOKEN = 3  # issued by a service
    MAYBE = 4  # some key: only a long random value counts


_PASSWORD_WORDS = word_set("pass pwd pw passcode requirepass masterauth storepass keypass dbpass sshpass 암호")
_PASSWORD_ENDS = ("password", "passwd", "passphrase", "비밀번호", "패스워드")
_TOKEN_ENDS = ("token", "secret", "apikey", "accesskey", "secretkey", "privatekey", "appkey", "authkey", "pepper")
_CREDENTIALS = word_set("credential credentials creds cred")
_KEY_KINDS = word_set("api access private auth app client consumer license licence account service subscription admin")
_SIGNING_KINDS = word_set("secret jwt signing sign encryption encrypt hmac aes master crypto cipher")
_SECRET_KINDS = _SIGNING_KINDS | word_set(
    "session cookie client app api webhook token auth nextauth consumer shared refresh access"
)
# These may follow the telling word and change nothing: DB_PASSWORD_PROD, secret_key_base.
_QUALIFIERS = word_set(
    "prod production dev development staging stage live test local default value val str string raw plain plaintext "
    "b base hex bytes v old new current primary secondary backup admin root confirmation confirm again"
)
# Next to the telling word, these say that the value is about a secret, or is meant to be seen.
_NOT_SECRET = word_set(
    "public pub publishable pubkey anon hash hashed digest checksum fingerprint sha md etag salt encrypted "
    "csrf xsrf authenticity verification idempotency continuation cursor pagination page cancellation sync resume "
    "example sample dummy fake mock placeholder regex pattern chars charset alphabet characters contract address design"
)
# Keys that look something up.
_OTHER_KEYS = word_set(
    "cache foreign partition sort row routing lookup translation i storage object dedup unique search gpg host site "
    "commit s file blob build artifact model document doc item entity record node trace message template lock"
)
_ABOUT_ENDS = word_set(
    "id ids name names file path dir url uri endpoint type field label header prefix suffix length len size format "
    "version arn ref param policy algorithm alg mode method class message msg text error hint title code time at by"
)
# Before "password", these make it the name of an action, a field or a message.
_INTERFACE_WORDS = word_set(
    "reset forgot forgotten change update show hide toggle enter confirm invalid incorrect wrong missing empty bad "
    "require required validate verify check is has use no ask prompt label lbl field input param parameter attr prop "
    "property key header column col type error err msg message text title hint route path url event action option "
    "env name icon btn button first second render shadow compiler by one single multi existing pull get with for"
)


@lru_cache(maxsize=4096)
def holds(name: bytes) -> Holds | None:
    parts = [word for word in words(name) if not word.isdigit()]
    while len(parts) > 1 and parts[-1] in _QUALIFIERS:
        parts.pop()
    if not parts or parts[-1] in _ABOUT_ENDS:
        return None
    *lead, last = parts
    # Only the nearest words count: in `cache.redis.password`, the password is still one.
    is_password = last in _PASSWORD_WORDS or last.endswith(_PASSWORD_ENDS)
    if not _NOT_SECRET.isdisjoint(lead[-1:]):
        return None
    before = lead[-1] if lead else ""
    if is_password:
        return Holds.TOKEN if not _INTERFACE_WORDS.isdisjoint(set(lead[-2:]) - {"key"}) else Holds.PASSWORD
    if (before, last) == ("session", "key") or "public" in lead or "publishable" in lead:
        return None
    if (last == "key" and before in _SIGNING_KINDS) or (last == "secret" and before in _SECRET_KINDS):
        return Holds.SIGNING_SECRET
    if last == "secretkey":
        return Holds.SIGNING_SECRET
    if last.endswith(_TOKEN_ENDS) or last in _CREDENTIALS or (last == "key" and before in _KEY_KINDS):
        return Holds.TOKEN
    telling = last in ("key", "auth", "authorization", "secrets", "passwords") or "".join(parts).count("apikey")
    telling = telling or any(word.endswith((*_TOKEN_ENDS, *_PASSWORD_ENDS)) for word in lead)
    return Holds.MAYBE if telling and (_NOT_SECRET | _OTHER_KEYS).isdisjoint(parts) else None
