"""--template: what it changes, and what it cannot reach."""

import re
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import auditor
from tests.tables import scored

OPTIONS = ("audit", "a.csv", "--target", "y", "--score", "p", "--template", "house")


@pytest.fixture(autouse=True)
def folder():
    scored(600).to_csv("a.csv", index=False)
    Path("house").mkdir()
    Image.new("RGB", (40, 20), "purple").save("house/our logo.png")
    Path("secret.txt").write_text("secret")


def test_it_changes_the_look_and_not_the_result(run):
    Path("house/cover.html").write_text('<img src="our%20logo.png" alt="Logo"><p>{{ title }} of {{ model_name }}</p>')
    Path("house/header.html").write_text('{% include "name.html" %}')
    Path("house/name.html").write_bytes("Klinikum Süd".encode("utf-8-sig"))
    Path("house/footer.html").write_text("Internal: {{ verdict }}")
    Path("house/style.css").write_text(":root { --accent: #ff00ff; --font: serif }")
    Path("audit.toml").write_text('title = "Yearly review"\nmodel_name = "<i>{{ 7 * 7 }}"\n')
    assert run(*OPTIONS, "--config", "audit.toml").returncode == 0

    pages = PdfReader("a-audit.pdf").pages
    cover, *rest = (" ".join(page.extract_text().split()) for page in pages)
    assert (cover, len(pages[0].images)) == ("Yearly review of <i>{{ 7 * 7 }}", 1)
    assert [text for text in rest if "Klinikum Süd" not in text or "Internal: Pass" not in text] == []
    drawn = b"".join(page.get_contents().get_data() for page in pages)
    assert (b"1 0 1 RG" in drawn, b"0.105882 0.309804" in drawn) == (True, False)  # our blue, in the charts too
    html = Path("a-audit.html").read_text()
    assert re.findall(r'id="house-(\w+)"', html) == ["header", "cover", "footer"]
    assert 'src="data:image/png;base64,' in html
    assert auditor.verify("a-audit.pdf", "a.csv", rerun=True).ok
    assert auditor.load("a-audit.pdf").save("again.html", template="house").read_text() == html


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cover.html", "{{ title.__class__.__mro__ }}", "unsafe"),
        ("cover.html", "{{ tilte }}", "'tilte' is undefined"),
        ("cover.html", "\n{% if %}", "cover.html, line 2"),
        ("cover.html", '{% include "../secret.txt" %}', "no file in its folder"),
        ("cover.html", '<img src="../secret.txt">', "no file in its folder"),
        ("cover.html", "<img src=link.png>", "no file in its folder"),
        ("cover.html", "<img src=\"{{ 'file:secret.txt' }}\">", "Nothing else is fetched"),
        ("cover.html", '<a rel="attachment" href="file:secret.txt">x</a>', "fetches nothing"),
        ("footer.html", "<script>1</script>", "fetches nothing"),
        ("style.css", "h1 { background: url('../secret.txt') }", "no file in its folder"),
        ("style.css", '@import "../secret.txt";', "fetches nothing"),
        ("covers.html", "", "cover.html, header.html, footer.html or style.css"),
    ],
)
def test_what_a_template_may_not_do(run, name, content, message):
    Path("house/link.png").symlink_to(Path("secret.txt").resolve())
    Path("house", name).write_text(content)
    done = run(*OPTIONS)
    assert (done.returncode, message in done.stderr, list(Path().glob("a-audit*"))) == (2, True, [])
