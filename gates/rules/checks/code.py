"""Unsafe constructs, which count only where they are code."""

from collections.abc import Iterator

from gates.rules.source import Source, Spot, regex

_DEFINITION = (
    r"\b(?:def|function|func|fn|fun|class|void|String|string|byte\[\]|import|use|using)\s+[\w.:]*\Z"
    r"|\bfunc \([^()]*\) \Z"
)


def construct(source: Source, spot: Spot) -> Iterator[Spot]:
    if source.syntax.in_code(spot.start) and not regex(_DEFINITION).search(source.before(spot.start, 60)):
        yield expression(source, spot)


def weak_hash(source: Source, spot: Spot) -> Iterator[Spot]:
    before = source.before(spot.start)
    # A method or a function of the program's own may have any name; what it calls is found where it is defined.
    own = regex(r"(?i)(?:md5|sha1)\w*\(").fullmatch(spot.value) and before.endswith((b".", b"->", b"::", b"$"))
    if own and regex(r"\.(?:hex)?digest\(").search(source.after(spot.end)):
        own = False  # hashlib under another name
    if own or (source.language == "python" and spot.value.startswith((b"MD5(", b"SHA1("))):
        return
    for found in construct(source, spot):
        if not regex(r"usedforsecurity=False").search(found.value):
            # No practical attack is known on an HMAC with either hash, and many protocols prescribe one.
            keyed = regex(r"(?i)hmac|pbkdf2").search(before[-80:] + spot.value)
            yield found._replace(ceiling="warning") if keyed else found


def setting(source: Source, spot: Spot) -> Iterator[Spot]:
    """A switch. As the default of a parameter or field, it sets nothing yet."""
    before = source.before(spot.start)
    declared = regex(r"\b(?:def|function|fun) [^{]*\([^)]*\Z|\b(?:bool|boolean|Boolean|let|var) +\Z").search(before)
    # smtp.auth=false is about this program's login to another.
    outgoing = regex(r"(?i)(?:smtp|mail|proxy)\w*\.\Z").search(before) and spot.value.startswith(b"auth")
    if not outgoing and not (declared and regex(r"(?i)false\Z").search(spot.value) and spot.value[:1].islower()):
        yield from construct(source, spot)


def tls_setting(source: Source, spot: Spot) -> Iterator[Spot]:
    if regex(r"verify\s*[=:]").match(spot.value):
        # Many functions take `verify`; it is about TLS only in a request.
        around = source.data[max(0, spot.start - 400) : spot.end]
        client = r"(?i)request|http|session|client|url|ssl|tls|\.(?:get|post|put|patch|delete|head)\("
        if b"jwt." in source.before(spot.start) or not regex(client).search(around):
            return
    yield from setting(source, spot)


def expression(source: Source, spot: Spot) -> Spot:
    """The spot as a finding about code. Its value takes in the arguments, which tell one call from another."""
    end = spot.end
    if spot.value.count(b"(") > spot.value.count(b")"):
        end = max(source.syntax.closing(spot.start + at) for at in {spot.value.index(b"("), spot.value.rindex(b"(")})
    # createHash("md5").update(password)
    if chained := regex(r"\s*\.(?:update|digest|ComputeHash)\(").match(source.data, end, end + 100):
        end = source.syntax.closing(chained.end() - 1)
    return about_code(source, spot._replace(value=source.data[spot.start : end]))


def about_code(source: Source, spot: Spot) -> Spot:
    """Whatever a formatter may change is left out of the value: spacing, the kind of quote, a trailing comma."""
    value = b"".join(spot.value.split()).replace(b"'", b'"').replace(b",)", b")")
    ceiling = source.lenience if spot.ceiling == "error" else spot.ceiling
    return spot._replace(value=value, ceiling=ceiling)
