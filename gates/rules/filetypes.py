"""What a path says about its file. Paths are relative to the repository's root, with forward slashes."""

_EXTENSIONS = {
    "python": "py pyi pyw pyx",
    "javascript": "js jsx mjs cjs ts tsx mts cts vue svelte astro",
    "java": "java groovy scala sc",
    "kotlin": "kt kts",
    "go": "go",
    "csharp": "cs csx cshtml razor",
    "ruby": "rb rake gemspec ru",
    "php": "php phtml",
    "rust": "rs",
    "c": "c h cc cpp cxx hh hpp hxx m mm cu swift dart zig sol",
    "shell": "sh bash zsh ksh fish ps1 psm1 bat cmd",
    "sql": "sql psql pls",
    "other": "lua pl pm r jl ex exs erl hrl clj cljs hs ml fs fsx vb elm nim cr f90 cob cbl pas asm s jsp erb",
    "config": "json jsonc json5 yaml yml toml ini cfg conf cnf config properties env xml plist tf tfvars hcl gradle",
}
_LANGUAGES = {extension: name for name, extensions in _EXTENSIONS.items() for extension in extensions.split()}
_CONFIG_NAMES = ("dockerfile", "containerfile", "makefile", "jenkinsfile", "procfile", ".env")
# Configuration in which every literal is quoted, so that a bare word is a reference.
QUOTED_CONFIG = (".tf", ".tfvars", ".hcl", ".gradle")
# Written in a programming language, but they configure a tool.
_TOOL_SETTINGS = ("setup.py", "noxfile.py", "build.gradle.kts", "settings.gradle.kts")
_SCRIPT_SETTINGS = tuple(f"{kind}.{end}" for kind in (".config", ".conf") for end in ("js", "cjs", "mjs", "ts", "mts"))

_TEST_FOLDERS = frozenset(
    {"test", "tests", "testing", "spec", "specs", "e2e", "cypress", "fixture", "fixtures", "mock", "mocks"}
    | {"__tests__", "__test__", "__mocks__", "__fixtures__", "__snapshots__", "testdata", "test-data", "test_data"}
    | {"testutil", "testutils", "testfixtures", "testsuite", "unittest", "unittests", "androidtest", "benches"}
)
_TEST_FOLDER_ENDS = (".test", ".tests", "-test", "-tests", "_test", "_tests", ".unittests", ".integrationtests")
_TEST_STEM_ENDS = ("_test", "_tests", "-test", "_spec", ".test", ".spec", ".e2e-spec", ".cy", ".stories", ".test-d")
_DOC_FOLDERS = frozenset({"doc", "docs", "documentation"})
_SAMPLE_FOLDERS = frozenset({"example", "examples", "sample", "samples", "demo", "demos"})
_SAMPLE_WORDS = frozenset({"example", "sample", "template", "dist"})
_DOC_EXTENSIONS = frozenset({"md", "mdx", "markdown", "rst", "adoc", "asciidoc", "rdoc", "pod", "tex", "org"})
_DOC_NAMES = ("readme", "changelog", "changes", "contributing", "license", "notice", "authors", "history", "news")
_LOCK_ENDS = (".lock", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl", ".lockfile", "shrinkwrap.json", "go.sum")
_TRANSLATION_FOLDERS = frozenset({"locale", "locales", "i18n", "l10n", "lang", "langs", "languages", "translations"})
_TRANSLATION_ENDS = (".po", ".pot", ".xlf", ".xliff", ".strings", ".arb", ".ftl")
_TOOL_FOLDERS = frozenset({"script", "scripts", "bin", "tools", "cli", "build", "benchmark", "benchmarks", "bench"})
_VENDOR_FOLDERS = frozenset({"node_modules", "vendor", "vendored", "third_party", "third-party", "dist"})


def _parts(path: str) -> tuple[list[str], str, str]:
    """The folders, the file's name and its extension, in lower case."""
    *folders, name = path.lower().split("/")
    return folders, name, name.rpartition(".")[2] if "." in name else ""


def language(path: str) -> str | None:
    """A key of `_EXTENSIONS`. Languages that the rules read alike share one, as TypeScript does."""
    _, name, extension = _parts(path.rpartition("/")[2])
    return _LANGUAGES.get(extension) or ("config" if name.startswith(_CONFIG_NAMES) else None)


def is_source(path: str) -> bool:
    """Code, and not a test, a document or configuration."""
    _, name, _ = _parts(path)
    configures = name in _TOOL_SETTINGS or name.startswith(".") or (name.endswith(_SCRIPT_SETTINGS) and "/" not in path)
    return language(path) not in (None, "config") and not (configures or is_test(path) or is_doc(path))


def is_test(path: str) -> bool:
    folders, name, _ = _parts(path)
    stem = name.rpartition(".")[0]
    return (
        any(folder in _TEST_FOLDERS or folder.endswith(_TEST_FOLDER_ENDS) for folder in folders)
        or stem in ("test", "tests", "conftest")
        or name.startswith(("test_", "test-", ".env.test"))
        or stem.endswith(_TEST_STEM_ENDS)
        # The capital tells PaymentTest.java from latest.java.
        or path.rpartition(".")[0].endswith(("Test", "Tests", "TestCase"))
    )


def is_doc(path: str) -> bool:
    folders, name, extension = _parts(path)
    named_so = extension in ("", "txt") and name.startswith(_DOC_NAMES)
    # Deeper down, a folder of that name is as likely a feature that handles documents.
    telling = folders if language(path) in (None, "config") else folders[:1]
    in_doc_folder = any(folder in _DOC_FOLDERS or folder.endswith(("-docs", "_docs")) for folder in telling)
    return extension in _DOC_EXTENSIONS or named_so or in_doc_folder


def is_sample(path: str) -> bool:
    """An example to copy from, such as `examples/pay.py` or `.env.example`."""
    folders, name, _ = _parts(path)
    # On the JVM, folders spell the package, and `com.example` is where many real projects start.
    for root in ("java", "kotlin", "scala", "com", "org"):
        if root in folders:
            folders = folders[: folders.index(root)]
    return not (_SAMPLE_FOLDERS.isdisjoint(folders) and _SAMPLE_WORDS.isdisjoint(name.split(".")[1:]))


def is_lock_file(path: str) -> bool:
    return path.lower().endswith(_LOCK_ENDS)


def is_translation(path: str) -> bool:
    folders, name, _ = _parts(path)
    named_so = name.endswith(_TRANSLATION_ENDS) or (name.startswith("messages") and name.endswith(".properties"))
    return named_so or not _TRANSLATION_FOLDERS.isdisjoint(folders)


def is_shipped_code(path: str) -> bool:
    """The team's own production code: not a script, a sample, a bundle or a copy of a library."""
    folders, name, _ = _parts(path)
    aside = ".min." in name or any(folder in _TOOL_FOLDERS or folder in _VENDOR_FOLDERS for folder in folders)
    return is_source(path) and not (aside or is_sample(path))
