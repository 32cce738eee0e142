import pytest

from gates.rules import filetypes


@pytest.mark.parametrize(
    "path",
    [
        "pay.py",
        "src/Latest.java",
        "src/contest.ts",
        "src/app/app.config.ts",
        "src/docs/render.go",
        "db/001.sql",
        "A.PY",
    ],
)
def test_source(path):
    assert filetypes.is_source(path)


@pytest.mark.parametrize(
    "path",
    [
        *["tests/helpers.py", "pay_test.go", "src/pay.spec.ts", "src/PayTest.java", "Shop.Tests/Pay.cs", "conftest.py"],
        *["README.md", "docs/conf.py", "package.json", "Dockerfile", "vite.config.ts", ".eslintrc.js", "logo.png"],
    ],
)
def test_not_source(path):
    assert not filetypes.is_source(path)


def test_a_package_called_example_is_no_sample():
    assert not filetypes.is_sample("src/main/java/com/example/demo/Pay.java")
    assert filetypes.is_sample("examples/src/main/java/Pay.java")
    assert filetypes.is_sample(".env.example")
