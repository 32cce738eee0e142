import base64
import codecs
import random
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.accuracy.fakes import fill
from gates.rules.model import Unscannable
from gates.rules.scanner import Scanner
from tests.sandbox import fake_token

TOKEN = fake_token()
PASSWORD = fill("<alnum:14>")


def scan(text, path="src/app.py", **options):
    return Scanner(**options).scan(text if isinstance(text, bytes) else text.encode(), path)


def found(text, path="src/app.py", **options):
    return [(hit.rule, hit.severity) for hit in scan(text, path, **options)]


KOREAN = f'# 결제 설정\n계좌번호 = "110-482-937561"\nnote = "고객"; key = connect("{TOKEN}")\n'
JAPANESE = f'# ソフトの設定\nnote = "表"; key = connect("{TOKEN}"); hashlib.md5(x)\n'
FRENCH = f'# créé à Besançon\nnote = "été"; password = "Noël{PASSWORD}"\n'


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(KOREAN, name) for name in ("utf-8-sig", "euc_kr", "cp949", "utf-16", "utf-16-le", "utf-16-be", "utf-32")],
        (KOREAN + "# 똠방각하\n", "cp949"),
        (JAPANESE, "shift_jis"),
        (FRENCH, "latin-1"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_encoding_and_line_end_gives_the_same_hits(text, encoding, line_end):
    assert scan(text)
    assert scan(text.replace("\n", line_end).encode(encoding)) == scan(text)


def test_one_damaged_byte_does_not_hide_korean_labels():
    assert scan(KOREAN.encode() + b"# \xff\n") == scan(KOREAN)


def test_columns_count_characters():
    assert [(hit.line, hit.column) for hit in scan(KOREAN)] == [(2, 9), (3, 29)]


@pytest.mark.parametrize("noise", [b"\0", b"\0" * 5000, b"\0\x01\n", b"a\0b\0c\0d\0e\0\n" + b"text " * 50])
def test_stray_bytes_do_not_hide_text(noise):
    assert found(noise + f'\nconnect("{TOKEN}")\n'.encode()) == [("SEC-GITHUB", "error")]


@pytest.mark.parametrize("head", [b"\x89PNG\r\n\x1a\n\0\0\0\r", codecs.BOM_UTF8 + b"\0"])
def test_binary_content_is_refused(head):
    with pytest.raises(Unscannable, match="binary"):
        scan(head + zlib.compress(random.Random(0).randbytes(3000)))


def test_an_empty_file_has_no_hits():
    assert scan(b"") == []


def test_free_text_has_only_secrets_and_personal_data():
    assert found(fill(f"Drop hashlib.md5(x), {TOKEN} and <rrn>"), None) == [
        ("SEC-GITHUB", "error"),
        ("PII-001", "error"),
    ]


def test_a_vendor_rule_beats_the_generic_one_even_when_it_is_off():
    assert found(f'api_token = "{TOKEN}"') == [("SEC-GITHUB", "error")]
    assert found(f'api_token = "{TOKEN}"', severity={"SEC-GITHUB": "off"}) == []
    assert found(fill('api_key = "sk_test_<alnum:24>"')) == [("SEC-STRIPE-TEST", "warning")]


def test_a_wrong_checksum_is_no_github_token_but_is_still_masked():
    mistyped = TOKEN[:-1] + ("a" if TOKEN[-1] != "a" else "b")
    assert found(f'connect("{mistyped}")') == [("CRY-002", "warning")]
    assert found(f'token = "{mistyped}"') == [("CRY-002", "error")]
    assert mistyped[8:] not in Scanner().mask(mistyped)


def test_two_tokens_in_one_wrapped_base64_block_are_two_hits():
    block = base64.encodebytes(f"user: deploy-account\nfirst: {TOKEN}\nsecond: {fake_token(1)}\n".encode())
    assert [hit.value.decode() for hit in scan(b"data: |\n" + block, "a.yaml")] == [TOKEN, fake_token(1)]


def test_categories_select_rules():
    text = f'password = "{PASSWORD}"\nhashlib.md5(x)\nconnect("{TOKEN}")\n'
    assert [rule for rule, _ in found(text, categories=["crypto"])] == ["CRY-002", "CRY-001"]
    assert [rule for rule, _ in found(text, categories=["secret"])] == ["CRY-002", "SEC-GITHUB"]


def test_the_policy_raises_and_lowers_severity():
    assert found("console.log(x)", "src/a.js", severity={"LOG-001": "error"}) == [("LOG-001", "error")]
    assert found("hashlib.md5(x)", severity={"CRY-001": "info"}) == [("CRY-001", "info")]


@pytest.mark.parametrize("path", ["tests/test_app.py", "docs/setup.py", "examples/app.py"])
def test_in_tests_and_docs_only_real_looking_tokens_are_errors(path):
    assert found('password = "hunter2hunter"\nhashlib.md5(x)', path) == [("CRY-002", "warning"), ("CRY-001", "warning")]
    assert found(fill(f'connect("{TOKEN}")\napi_key = "<alnum:32>"'), path) == [
        ("SEC-GITHUB", "error"),
        ("CRY-002", "error"),
    ]


@pytest.mark.parametrize(
    ("first", "same", "other"),
    [
        ("a = hashlib.md5(x, y)", "if z:\n    b = hashlib.md5(\n x,\n y,\n) # old", "a = hashlib.md5(x, z)"),
        (f'password = "{PASSWORD}"', f"    db_password='{PASSWORD}'; n = 2", f'password = "{PASSWORD}x"'),
        (
            'run(f"SELECT a FROM t WHERE b = {b}")',
            '    rows = run(f"SELECT a FROM t WHERE b = {b}", timeout=2)',
            'run(f"SELECT a FROM t WHERE b = {c}")',
        ),
    ],
)
def test_a_value_survives_edits_around_it_and_tells_findings_apart(first, same, other):
    (before,), (after,), (different,) = scan(first), scan(same), scan(other)
    assert before.value == after.value != different.value


def test_line_ids_are_equal_for_equal_lines():
    one, two, three = scan("a = md5(x)\n    a = md5(x)\nb = md5(x)\n")
    assert one.line_id == two.line_id != three.line_id


def test_an_excerpt_hides_everything_sensitive_on_its_line():
    number = fill("<rrn>")
    line = f'h = md5(x); f("{TOKEN}", password="{PASSWORD}", who="{number}", to="amy@shop.io")'
    (hit,) = scan(line, severity={"SEC-GITHUB": "off", "CRY-002": "off", "PII-001": "off"})
    assert hit.excerpt == 'h = md5(x); f("ghp_••••••••", password="••••••••", who="••••••••", to="••••••••")'


@pytest.mark.parametrize("padding", range(60, 130, 7))
def test_a_shortened_excerpt_shows_no_part_of_a_secret(padding):
    for hit in scan(f'x = "{TOKEN}{" " * padding}"; md5(x); y = "{"-" * padding} {fake_token(1)}"'):
        assert len(hit.excerpt) < 220
        assert not any(token[at : at + 6] in hit.excerpt for token in (TOKEN, fake_token(1)) for at in range(4, 34))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("md5(x)  # gates:allow CRY-001 cache key", "cache key"),
        ("# gates:allow cry-001: cache key\nmd5(x)", "cache key"),
        ("md5(x)  # gates:allow AUTH-002, CRY-001 캐시 키", "캐시 키"),
        ("md5(x)  # gates:allow CRY-001", None),
        ("md5(x)  # gates:allow CRY-001 --", None),
        ("md5(x)  # gates:allow CRY-002 another rule", None),
        ("# gates:allow CRY-001 too far\n\nmd5(x)", None),
        ("md5(x)\n# gates:allow CRY-001 below", None),
        ('md5("# gates:allow CRY-001 in a string")', None),
        ("md5(x)  # gitleaks:allow", None),
        (f'f("{TOKEN}")  # gitleaks:allow', "gitleaks:allow"),
        (f'f("{TOKEN}")  # pragma: allowlist secret', "pragma: allowlist secret"),
        (f'# pragma: allowlist nextline secret\nf("{TOKEN}")', "pragma: allowlist nextline secret"),
        (f'g()  # gitleaks:allow\nf("{TOKEN}")', None),
        ("md5(x)  # gates:allow CRY-001 ask amy@shop.io", "ask ••••••••"),
    ],
)
def test_waivers(text, reason):
    assert [hit.waiver for hit in scan(text)] == [reason]


@pytest.mark.parametrize(
    ("path", "comment"),
    [("a.js", "/* {} */"), ("a.md", "<!-- {} -->"), ("a.xml", "<!-- {} -->"), ("a.sql", "-- {}"), ("a.ini", "; {}")],
)
def test_a_waiver_in_each_kind_of_comment(path, comment):
    text = comment.format("gates:allow SEC-GITHUB revoked") + f'\n"{TOKEN}"'
    assert [hit.waiver for hit in scan(text, path)] == ["revoked"]


def test_a_token_is_whole_wherever_it_stands_on_a_long_line():
    tokens = [fake_token(seed) for seed in range(2000)]
    hits = scan(" ".join(tokens))
    assert [(hit.value.decode(), hit.column) for hit in hits] == [(token, 41 * n + 1) for n, token in enumerate(tokens)]


def test_threads_can_share_a_scanner():
    scanner, text = Scanner(), f'f("{TOKEN}")\n'.encode() * 300
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: len(scanner.scan(text, "a.py")), range(12))) == {300}


@pytest.mark.parametrize("top", ["", "Members, as of March\n\n", "sep=,\n"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_tables_heading_labels_its_column(top, separator):
    rows = [["name", "serial", "rrn"], *[["Kim", "2203153482913", "2203153482913.0"]] * 3]
    hits = scan(top + "\n".join(map(separator.join, rows)), "members.csv")
    assert [(hit.rule, hit.column) for hit in hits] == [("PII-001", 19)] * 3
