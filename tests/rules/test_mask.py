import subprocess
from functools import partial

import pytest

from benchmarks.accuracy import cases
from benchmarks.accuracy.fakes import fill
from gates.rules.scanner import Scanner
from gates.rules.stream import masked
from tests.sandbox import GATES, fake_token

DOTS = "•" * 8
KEY = fill("-----BEGIN RSA PRIVATE KEY-----\n<b64:64>\n<b64:64>\n<b64:10>==\n-----END RSA PRIVATE KEY-----\n")
LOG = f"start\nlogin amy@shop.io {fake_token()}\n{KEY}- name: DB_PASSWORD\n  value: Orchid2291\n계좌 110-482-937561"
MASKED = f"start\nlogin {DOTS} ghp_{DOTS}\n----{DOTS}\n\n\n\n\n- name: DB_PASSWORD\n  value: {DOTS}\n계좌 {DOTS}"


def through(data, size):
    chunks = (data[at : at + size] for at in range(0, len(data), size))
    return b"".join(masked(chunks, partial(Scanner().mask, emails=True)))


@pytest.mark.parametrize(
    "text",
    [
        "mysql -u root -p{} shop",
        "deploy --password {} --force",
        "PGPASSWORD={} psql",
        "GET /login?user=amy&password={}&next=/ 200",
        "git clone https://amy:{}@git.shop.io/a.git",
        '{{"password": "{}"}}',
        "\ufeffpassword: {}\r\n",
    ],
)
@pytest.mark.parametrize("secret", ["Orchid2291", "sunflower"])
def test_passwords_in_commands_and_logs_are_masked(text, secret):
    assert Scanner().mask(text.format(secret)) == text.format(DOTS)


@pytest.mark.parametrize(
    "text",
    [
        "curl -H 'X-Api-Key: {}' https://shop.example",
        "npm config set //registry.example/:_authToken={}",
        "npm config set //registry.example/:_authToken {}",
        "gh secret set DEPLOY --body {}",
        "echo {} | docker login --password-stdin",
    ],
)
def test_a_credential_that_its_place_gives_away_is_masked_in_a_stream_and_a_quoted_line(repo, text):
    command = text.format("orchid" + "7tree")
    assert repo.gates("mask", input=command).stdout == text.format(DOTS)
    hits = Scanner().scan(f"{command} # {fake_token()}".encode(), "run.sh")
    assert hits and not any("orchid" in hit.excerpt for hit in hits)


@pytest.mark.parametrize("text", ["", "Fix the password reset flow", "token: $TOKEN", "amy@shop.io", "\udcff \ud800"])
def test_harmless_text_is_unchanged(text):
    assert Scanner().mask(text) == text


def test_masking_ignores_severity_and_waivers():
    scanner = Scanner(severity={"SEC-GITHUB": "off"}, categories=["auth"])
    assert scanner.mask(f"{fake_token()} # gitleaks:allow") == f"ghp_{DOTS} # gitleaks:allow"


@pytest.mark.parametrize("size", [1, 7, 64, 10_000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "cp949"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_stream_is_masked_alike_however_it_is_cut(size, encoding, line_end):
    output = through(LOG.replace("\n", line_end).encode(encoding), size)
    assert output.decode(encoding, "replace").split(line_end)[-1].replace("*", "•") == f"계좌 {DOTS}"
    if encoding != "cp949":
        assert output.decode(encoding) == MASKED.replace("\n", line_end)


def test_a_key_in_a_log_with_time_stamps_is_masked_to_its_last_row():
    log = "".join(f"2027-01-04T10:00:00.000Z INFO [worker-1] shop.keys: {row}\n" for row in KEY.splitlines())
    assert not any(row.encode() in through(log.encode(), 50) for row in KEY.splitlines()[1:4])


def test_other_bytes_pass_unchanged():
    data = bytes(range(256)) * 4
    assert through(data, 100) == data


def test_the_command_uses_the_teams_rules(repo):
    rule = r"{id: HR-1, name: Staff id, category: pii, severity: error, pattern: 'EMP-\d+', message: m, suggestion: s}"
    repo.write({".gates.yaml": f"scan:\n  rules:\n    - {rule}\n"})
    done = repo.gates("mask", input=f"EMP-4821\n{LOG}")
    assert (done.returncode, done.stdout) == (0, f"{DOTS}\n{MASKED}")


def test_the_command_answers_each_line_before_the_next_comes(sandbox):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([GATES, "mask"], cwd=sandbox.home, env=sandbox.env, bufsize=0, **pipes) as process:
        for _ in range(2):
            process.stdin.write(b"to amy@shop.io\n")
            assert process.stdout.readline().decode() == f"to {DOTS}\n"
    assert process.returncode == 0


def test_no_text_that_is_called_harmless_in_bulk_has_a_hit_or_gets_masked():
    contents = [case.content.decode() for path in cases.FOLDER.glob("*.cases") for case in cases.read(path.stem)]
    texts = [part for text in sorted(contents) for part in (text, text.strip(), *text.split())]
    scanner = Scanner()
    harmless = scanner.plainly_harmless(texts)
    assert 1000 < len(harmless) < len(set(texts)) - 500
    assert [text for text in harmless if scanner.mask(text) != text or scanner.scan(text.encode(), None)] == []
