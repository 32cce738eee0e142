"""Weighs a value against what its name promises: no secret, a weak one, or a real one."""

from collections.abc import Iterator
from functools import lru_cache

from gates.model import Severity
from gates.rules import catalogue, filetypes
from gates.rules.checks.names import Holds
from gates.rules.checks.values import is_placeholder, is_random, is_typed_out, is_words, word_set, words
from gates.rules.confirm import linear
from gates.rules.source import Source, Spot, regex

_REAL_LOOKING = 20  # from this length, a random value can be an error even in a test
_LONGEST = 4096

_REFERENCE = (
    r"\$\{[\w.{ ].*\}|\{\{.*\}\}|\{%|#\{[@\w].*\}|<%.*%>|<\?(?:php|= )|\$\([\w.-]+[ )]|%\(\w+\)s|%[sdv](?:\W|\Z)"
    r"|\{(?!noop)[a-zA-Z_][a-z_.A-Z\[\]()]*\}|\{\d?\}|\A(?:\{[a-z_.]+[!:]|[$#]\{|\$\(|\{\{|\{\$|%[-+]?\w\Z|[@:?&*!][a-z_A-Z./]+\d?\Z)"
    r"|\A\\?\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*\d?|\d)(?:\Z|[/.:;,)-])"
    r"|\A(?:[a-z]+\([\w, .%-]*\)|<.*>|\[[\w -]*\]|\[[A-Z]+|%\w+%|@[\w.]+@|__\w+__|%env\(.*|\(\(.*\)\)|\{\w*\})\Z"
)
_ENCRYPTED_OR_HASHED = (
    r"\$(?:\d\w?|y|argon2\w*|apr1|scrypt|pbkdf2[\w-]*|[PHS]|ANSIBLE_VAULT)[$;]|\{(?!noop)[\w-]{3,12}\}"
    r"|(?:pbkdf2|bcrypt|argon2|scrypt|sha\d|md5)\w*[$:-]|ENC[(\[]|encrypted:|SCRAM-|\*[0-9A-F]{40}\Z"
    r"|Ag[A-D][\w+/]{200}|AQICAH|md5[0-9a-f]{32}\Z"
)
_PUBLIC = (
    r"pk_(?:live|test)_|(?:live|test)_g?ck_|pk\.eyJ|phc_|sb_publishable_|ssh-|ecdsa-|age1|MI[IG]\w{1,3}(?:AN|MA0)"
    r"|0x[0-9a-fA-F]{40}\Z|-----"
)
_LOCATION = (
    r"[a-z][\w+.-]*://|(?:arn|urn|vault|env|file|classpath|secret\w*|ssm|ref\+\w+):|projects/|[A-Z]:\\"
    r"|(?:~|\.\.?)?/[\w.@-]+(?:/[\w.@-]*)*\Z|[\w.+-]+@[a-z0-9-]+(?:\.[a-z]{2,})+\Z"
    r"|[\w./\\-]+\.(?:pem|key|json|txt|crt|p12|pfx|jks|ya?ml|env|gpg|html?|php|js|ts|py|xml|png|svg|conf)\Z"
)
_NOTATION = (
    r"[\^~<>=v]*\d+\.[\d.x*]+(?:[-+][\w.]+)?\Z|\d{4}-\d\d-\d\d|\d+(?:px|ms|[smhd])\Z"
    r"|(?:#|0x)[0-9a-fA-F]{3,8}\Z|--?[a-z-]+\Z"
    r"|\^.*\$\Z|.*(?:a-zA-Z|A-Za-z|\[a-z|\[A-Z|\[0-9|\\[dws][+*{]|\(\?[:=!i]|\.[*+]\))|\w+(?::\w+)?(?:\|[a-z_]+(?::[\w,]+)?)+\Z"
    r"|[#.][a-z][a-z_-]+\d?\Z|\w+\[[\w=\"'\\]+\]\Z"
)
# Words with a number among them, such as s3-bucket or oauth2_token, are still a name.
_NAME = r"[A-Za-z]+\d{0,3}(?:[_./:-]+(?:[A-Za-z]+(?:256|512|\d{0,2})[a-z]*|\d{1,2}))+|[A-Za-z]+[12]"
_WORD_THEN_ID = r"[a-z]{4,}[/:]|(?:\w+-){3}"
_CALLS_ITSELF_SECRET = r"(?i:(?:my)?[_-]?(?:super|top|very)[_-]?(?:secret|secure|strong))|hard[_-]?coded|Password1\Z"
_KEYBOARD_ROW = r"qwert[yz]|azerty|asdfgh|zxcvbn"
_KEYWORDS = word_set(
    "true false none null nil undefined string text required optional empty default boolean object number varchar "
    "hashed encrypted plain plaintext disabled enabled include omit always never auto unknown error write read "
    "password passwd secret token pass pwd key value bytes char email user username same origin prompt input "
    "wachtwoord passwort kennwort senha parola salasana adgangskode passord heslo haslo lozinka contrasena "
    "sensitive generated random inherit confirmed nullable mandatory yes basic bearer"
)
# What development set-ups everywhere use for a throw-away service.
_STOCK_WORDS = word_set(
    "postgres postgresql mysql mariadb root admin guest test testing redis rabbitmq minioadmin elastic keycloak "
    "grafana mongo oracle tiger docker vagrant dev development local localstack"
)
_PROSE = word_set(
    "a an the is are be to of for in on or and not no must should please this that with you your my enter new old "
    "password passwords secret token key de la le der die das el"
)


def judge(source: Source, spot: Spot, kind: Holds) -> Iterator[Spot]:
    if spot.value.decode(errors="replace").lower() in _KEYWORDS:
        if spot.value == b"secret" and kind is Holds.PASSWORD and not source.illustrative:
            yield spot._replace(ceiling="warning")
    elif ceiling := _rate(source, spot, kind):
        yield spot._replace(rule=_vendor(spot) or spot.rule, ceiling=ceiling)
    elif kind is not Holds.MAYBE and is_worth_masking(spot.value):
        yield spot._replace(reported=False)


def is_worth_masking(value: bytes) -> bool:
    """Masking a harmless value costs little, so nearly anything under a telling name is masked."""
    keyword = value.decode(errors="replace").lower() in _KEYWORDS
    return len(value) >= 4 and not keyword and not regex(_REFERENCE).search(value[:300])


def _rate(source: Source, spot: Spot, kind: Holds) -> Severity | None:
    value = spot.value
    if not 4 <= len(value) <= _LONGEST or filetypes.is_lock_file(source.path) or not _could_be_secret(value):
        return None
    unbroken = len(value) >= _REAL_LOOKING and value.isalnum() and not is_words(value) and not value.isalpha()
    spaced = b" " in value and len(value) < 20 * value.count(b" ")
    if (unbroken or is_random(value)) and not spaced and not is_typed_out(value):
        return _rate_random(source, spot, kind)
    ceiling = None if filetypes.is_translation(source.path) else _rate_chosen(source, spot, kind)
    # A weak password in a comment documents an interface.
    weak = ceiling == "error" and regex(r"[\w%-]+").fullmatch(value)
    return "warning" if weak and source.syntax.in_prose(spot.start) else ceiling


@lru_cache(maxsize=1024)
def _could_be_secret(value: bytes) -> bool:
    head = value[:300]
    if regex(_REFERENCE).search(head) or is_placeholder(value):
        return False
    if regex(_LOCATION).match(head) and not (head.startswith(b"/") and len(head) >= _REAL_LOOKING and is_random(head)):
        return False
    # A JSON Web Token has a rule of its own, which knows the public ones.
    return not (regex(f"{_ENCRYPTED_OR_HASHED}|{_PUBLIC}|{_NOTATION}|eyJ[\\w-]+\\.eyJ").match(head))


def _rate_random(source: Source, spot: Spot, kind: Holds) -> Severity | None:
    value = spot.value
    if is_wordy(value) and (len(value) < 8 or regex(r"[_./-]" if len(value) < 16 else r"[_.-].*[_.-]").search(value)):
        return _rate_chosen(source, spot, kind)  # abbreviations look random too
    if kind is Holds.MAYBE:
        if len(value) < 16 or not regex(r"[\w+/=-]+").fullmatch(value) or regex(_WORD_THEN_ID).match(value):
            return None
        # Data is full of ids under the bare name "key".
        if len(words(spot.label)) == 1 and spot.label.lower() == b"key":
            assigned = regex(r"(?i)key\b[^=\n]*\s:?=\s").search(source.before(spot.start, 40))
            return source.lenience if assigned else None
        return source.lenience
    if kind is not Holds.PASSWORD and len(value) < 8:
        return _rate_chosen(source, spot, Holds.TOKEN)
    return "error" if _looks_issued(spot) else source.lenience


def _looks_issued(spot: Spot) -> bool:
    """As against a value drawn for a test, which is mostly hex, or under a name that says so."""
    name = "_".join(words(spot.label)).encode()
    if len(spot.value) < _REAL_LOOKING or regex(r"test|signing|key_base").search(name):
        return False
    mixed = all(regex(kind).search(spot.value) for kind in ("[a-z]", "[A-Z]", "[0-9]", "[g-zG-Z]"))
    issued = regex(r"api_?key|access_key|(?:api|access|auth|bearer)_token|(?:api|client)_secret").search(name)
    return bool(issued) or (mixed and len(spot.value) >= 32)


def _rate_chosen(source: Source, spot: Spot, kind: Holds) -> Severity | None:
    """For a value that a person thought up, or that is no secret at all but a name or a label."""
    value, parts = spot.value, words(spot.value)
    if kind is Holds.MAYBE or not parts:
        return None
    if b" " in value:
        phrase = kind is not Holds.TOKEN and regex(r"[a-z0-9]+(?: [a-z0-9]+){3,}").fullmatch(value)
        spiced = kind is Holds.PASSWORD and regex(r"[A-Za-z](?:\d\d|[\d#@$!][a-z])").search(value) and value.isascii()
        is_sentence = not _PROSE.isdisjoint(set(parts) - ({"my", "secret"} if spiced else set())) or len(parts) > 8
        in_fours = regex(r"(?:[a-z0-9]{4} ){3}[a-z0-9]{4}").fullmatch(value) and is_random(value)  # an app password
        return source.lenience if in_fours or ((phrase or spiced) and not is_sentence) else None
    if (not value.isascii() or _KEYWORDS.issuperset(parts)) and not regex(r"\d").search(value):
        return None
    if not is_wordy(value):
        name_like = regex(_NAME).fullmatch(value)
        if kind is Holds.TOKEN:
            enough = len(value) >= 10 and regex(r"\d.*[\d#!@*]|[#!@*].*\d").search(value)
            made_up = value.isalnum() and regex(r"(?i)(?=.{8}).*123|s3cr[e3]t|secr3t").match(value)
            return source.lenience if (enough or made_up) and not name_like else None
        # `secret: shop-db-01` names a Kubernetes object.
        resource = name_like and kind is Holds.SIGNING_SECRET and b"-" in value
        if not resource and (not name_like or _KEYWORDS.isdisjoint(parts)):
            return source.lenience if len(value) >= 6 else "warning"
    if set(parts) <= set(words(spot.label)) - {"admin", "root"}:
        return None
    if regex(_CALLS_ITSELF_SECRET).match(value) or (kind is Holds.PASSWORD and regex(_KEYBOARD_ROW).match(value)):
        return source.lenience
    if kind is Holds.TOKEN:
        return "warning" if regex(r"my[_-]?[sS]ecret").match(value) else None
    # A capital suggests a label and several words an identifier, and `pass` may be the opposite of `fail`.
    identifier = (
        value.istitle()
        or (regex(r"[a-z0-9_-]+|[a-z]+(?:[A-Z][a-z]+)+").fullmatch(value) and len(parts) > 1)
        or spot.label == b"pass"
    )
    # A constant's name, a dotted key.
    if value.isupper() or regex(r"[./:]").search(value):
        return None
    if regex(r"(?i)pass|pwd|secret|key|token").search(value):
        return "warning" if regex(r"(?i)(?:my|dev|test|insecure)").match(value) else None
    return source.lenience if len(value) >= 7 and _STOCK_WORDS.isdisjoint(parts) and not identifier else "warning"


def is_wordy(value: bytes) -> bool:
    """Letters and separators only, and not in a jumble of cases."""
    jumbled = len(value) >= 10 and len(regex(r"[a-z][A-Z]").findall(value)) >= 2 and is_random(value)
    return bool(regex(r"[A-Za-z_./:\x80-\xff -]*").fullmatch(value)) and not jumbled


def _vendor(spot: Spot) -> str | None:
    """The rule for a token that has no mark of its own, but the right shape under its vendor's name."""
    return next((form.rule for form in _named_forms(spot.label) if linear(form.pattern).fullmatch(spot.value)), None)


@lru_cache(maxsize=1024)
def _named_forms(label: bytes) -> list[catalogue.Form]:
    spellings = b"%s\n%s" % ("_".join(words(label)).encode(), label.lower())
    return [form for form in catalogue.forms() if form.label and linear(f"(?m){form.label}").search(spellings)]
