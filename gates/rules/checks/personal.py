"""Numbers that identify a person or an account. Importing stdnum is slow, so the cheap tests come first."""

from collections.abc import Iterator
from functools import lru_cache

from gates.model import Severity
from gates.rules.source import Source, Spot, regex

_TABLES = (".csv", ".tsv")
_RESIDENT_LABEL = r"(?i)주민|외국인|rrn|resident|jumin|foreigner|alien|ssn|national.?id|personal.?(?:id|n)"
_OTHER_NUMBER_LABEL = r"(?i)법인|사업자|주문|송장|order|invoice|tracking|serial|isbn|barcode|ean|corp|ticket|build"
_ACCOUNT_LABEL = (
    r"(?i)(?:(?:account|acct|acnt)[ _.-]?(?:n(?:o|r|br|um|umber)(?![a-z])|#)|bank[ _.-]?(?:account|acct)|계좌)"
    r"(?: is |\W{1,4}(?:str|string|value)\W{1,5}|[^\da-z;]{0,40})\Z"
)
_BANK_LABEL = r"(?i)(?:accounts?|acct|\bacc|bank|은행|뱅크|농협|국민|신한|우리|하나|기업|우체국|새마을금고)\W*\Z"
# Shinhan, Woori, Kakao Bank, KB and NongHyup: a product code and a grouping that need no label.
_BANK_FORMATS = (
    r"1[0-4]0-\d{3}-\d{6}|100[25]-\d{3}-\d{6}|3333-\d\d-\d{7}|\d{6}-0[124]-\d{6}|3[015][126]-\d{4}-\d{4}-\d\d"
)
_BANK_GROUPING = r"(?!(?:19|20)\d\d)\d{3,4}-\d{2,4}-\d{6}"
_CARD_LABEL = r"(?i)card|카드|\bpan\b|\bcc|_cc\b|credit|visa|master|amex"
_CARD_BRANDS = r"4\d{15}|4\d{12}|4\d{18}|(?:5[1-5]|2[2-7]|35|62|6[45])\d{14}|6011\d{12}|3[47]\d{13}|3[068]\d{12}"
# Those that payment providers publish and that do not give themselves away by repeating digits.
_TEST_CARDS = frozenset(
    b"378282246310005 371449635398431 378734493671000 30569309025904 38520000023237 6011000990139424 "
    b"3566002020360505 5610591081018250 4012888888881881 5200828282828210 4000056655665556 3056930009020004 "
    b"36227206271667 6011981111111113 2223003122003222 4917610000000000 4988438843884305 4166676667666746 "
    b"5425233430109903 4263982640269299 374245455400126 4917484589897107 4001919257537193 4007702835532454 "
    b"2222420000001113 2223000048410010 2223000048400011 4009348888881881 4012000033330026 4012000077777777 "
    b"4217651111111119 4500600000000061 4005519200000004 5577000055770004 5555341244441115 6011601160116611 "
    b"6759649826438453 5019717010103742 6331101999990016 343434343434343 36259600000004 3569990010095841".split()
)
# How the samples in everyone's documentation begin.
_SAMPLE_IBANS = r"DE8937040044|GB82WEST|GB29NWBK|GB33BUKB|FR1420041010|NL91ABNA0417|BE6853900754|ES9121000418"


def resident_number(source: Source, spot: Spot) -> Iterator[Spot]:
    digits = _digits(spot)
    if not regex(r"\d\d[01]\d[0-3]\d[1-8]\d{6}").fullmatch(digits) or not _stands_alone(source, spot):
        return
    label = _label(source, spot)
    named = regex(_RESIDENT_LABEL).search(label)
    hyphenated = bool(spot.value.strip(b"0123456789 "))
    if not named and regex(_OTHER_NUMBER_LABEL).search(label[-30:]):
        return
    # Thirteen bare digits that begin with 1 are a time in milliseconds, and with 880 a Korean barcode.
    if not (named or hyphenated) and (digits.startswith((b"1", b"880")) or b" " in spot.value):
        return
    from stdnum.exceptions import ValidationError
    from stdnum.kr import rrn

    try:
        rrn.get_birth_date(digits.decode())
    except ValidationError:
        return
    # Numbers issued since October 2020 have no checksum.
    if named or hyphenated or rrn.is_valid(digits.decode()):
        masked = digits.endswith(b"000000")
        yield spot._replace(value=digits, ceiling="warning" if masked else "error")


def account_number(source: Source, spot: Spot) -> Iterator[Spot]:
    digits, label = _digits(spot), _label(source, spot)
    if not 8 <= len(digits) <= 17 or len(set(digits)) <= 2 or not _stands_alone(source, spot):
        return
    if regex(r"0000|(?:19|20)\d\d-\d\d-\d\d|0(?:1\d|2|[3-7]\d)-\d{3,4}-\d{4}\Z").match(spot.value):
        return  # a counter, a date, a telephone number
    if b"aws" in label.lower():
        return
    grouped = spot.value.count(b"-") >= 2 and len(digits) >= 11
    if regex(r"\d{3}-\d\d-\d{5}").fullmatch(spot.value):  # also the shape of a business registration number
        named = regex(r"(?i)(?:account(?:[ _]?n(?:o|umber))?|계좌(?:번호)?)\W*\Z").search(label)
    else:
        bank = regex(_BANK_LABEL if grouped else r"(?:은행|뱅크|농협) \Z").search(label) if len(digits) >= 11 else None
        named = bank or regex(_ACCOUNT_LABEL).search(label)
    if named:
        # No checksum tells a made-up one from a real one, except that few people make up a bank's grouping.
        made_up = not grouped or _counts_up(digits)
        yield spot._replace(value=digits, ceiling=_lenient_if(made_up, source))
    elif grouped and not regex(rf"{_OTHER_NUMBER_LABEL}|(?:id|sku|code|ref|part|tel|phone)\W*\Z").search(label[-30:]):
        if regex(_BANK_FORMATS).fullmatch(spot.value):
            yield spot._replace(value=digits, ceiling=source.lenience)
        elif regex(_BANK_GROUPING).fullmatch(spot.value):
            yield spot._replace(value=digits, ceiling="warning")


def card_number(source: Source, spot: Spot) -> Iterator[Spot]:
    digits = _digits(spot)
    if not regex(_CARD_BRANDS).fullmatch(digits) or not _stands_alone(source, spot):
        return
    if digits in _TEST_CARDS or regex(r"^400000|(\d)\1{5}|(\d\d)\2{3}|(\d{3,4})\3\3|(?:(\d)\4{3}){2}").search(digits):
        return
    label = _label(source, spot)
    if not regex(_CARD_LABEL).search(label):
        # One long number in ten passes the check, so it must also be set out as a card is.
        around = source.data[max(0, spot.start - 1) : spot.start] + source.data[spot.end : spot.end + 1]
        in_a_row = regex(r"\d \Z").search(label) or regex(r" \d{4}").match(source.data, spot.end)
        other = regex(rf"{_OTHER_NUMBER_LABEL}|(?:id|key|no|number|seed|hash|nonce)s?\W*\Z").search(label[-30:])
        if other or in_a_row or len(digits) < 15:
            return
        in_sentence = source.language == "text" and regex(r"[a-z\x80-\xff] \Z").search(label)
        spot = spot._replace(reported=bool(digits != spot.value or around in (b'""', b"''") or in_sentence))
    from stdnum import luhn

    if luhn.is_valid(digits.decode()):
        yield spot._replace(value=digits, ceiling=_lenient_if(_counts_up(digits), source))


def iban(source: Source, spot: Spot) -> Iterator[Spot]:
    if not _stands_alone(source, spot):
        return
    from stdnum import iban as ibans

    # A short word in capitals after a spaced number reads as its last group.
    for written in (spot.value, spot.value.rpartition(b" ")[0]):
        compact = written.replace(b" ", b"")
        if compact and ibans.is_valid(compact.decode(), check_country=False):
            made_up = bool(regex(_SAMPLE_IBANS).match(compact)) or _counts_up(compact)
            yield spot._replace(end=spot.start + len(written), value=compact, ceiling=_lenient_if(made_up, source))
            return


def social_security_number(source: Source, spot: Spot) -> Iterator[Spot]:
    digits, label = _digits(spot), _label(source, spot)
    named = regex(r"(?:\b|_)(?i:ssn)|S[Ss][Nn]|(?i:social.?sec|tax.?(?:payer.?)?id)").search(label)
    hyphenated = spot.value.count(b"-") == 2 and not regex(_OTHER_NUMBER_LABEL).search(label[-30:])
    if not (named or hyphenated) or len(set(digits)) <= 2 or not _stands_alone(source, spot):
        return
    from stdnum.us import ssn

    if ssn.is_valid(digits.decode()):
        ceiling = _lenient_if(_counts_up(digits) or not named, source)
        yield spot._replace(
            value=digits, ceiling=ceiling if named or not source.syntax.in_prose(spot.start) else "warning"
        )


def _digits(spot: Spot) -> bytes:
    return regex(r"\D").sub(b"", spot.value)


def _counts_up(digits: bytes) -> bool:
    return b"123456" in digits or b"987654" in digits


def _lenient_if(made_up: bool, source: Source) -> Severity:
    return source.lenience if made_up else "error"


def _stands_alone(source: Source, spot: Spot) -> bool:
    """Not part of a longer number, a float, a hash or an id."""
    joined = regex(r"(?:(?<!\\)[A-Za-z]|\d|\d\.|[A-Za-z0-9]-)\Z").search(source.before(spot.start, 2))
    # A data frame exports whole numbers with ".0".
    return not joined and not regex(r"[A-Za-z0-9*]|\.(?!0\b)\d|-[A-Za-z0-9*]").match(source.data, spot.end)


def _label(source: Source, spot: Spot) -> bytes:
    """The words that lead up to a number: in a table or an INSERT, the name of its column."""
    if source.path.lower().endswith(_TABLES):
        row = regex(r'"[^"]*"').sub(b"", source.before(spot.start, 2000))
        separator, headings = _headings(source.data[:2000])
        return b" ".join(cells[row.count(separator)] for cells in headings if row.count(separator) < len(cells))
    above = source.data[max(0, spot.start - 1500) : spot.start]
    if (values := above.upper().rfind(b") VALUES")) > 0 and b";" not in above[values:]:
        row = regex(r"'[^']*'|\w\([^()]*\)").sub(b"", above[values:]).rpartition(b"(")[2]
        return b"".join(above[:values].rpartition(b"(")[2].split(b",")[row.count(b",") :][:1])
    before = source.before(spot.start, 80)
    if regex(r"""[\s"'(=:-]*(?:(?i:number|no)[\s"':=]+)?""").fullmatch(before):  # its name is on the line above
        return source.before(max(0, spot.start - len(before) - 1), 80) + before.strip()
    return before


@lru_cache(maxsize=1)
def _headings(head: bytes) -> tuple[bytes, list[list[bytes]]]:
    """A table's separator, and the rows of words at its top. A title above them has no separator."""
    separator = max((b",", b"\t", b";", b"|"), key=head.count)
    rows = [row for row in head.split(b"\n")[:8] if separator in row and not regex(r"\d{4}").search(row)]
    return separator, [row.split(separator) for row in rows]
