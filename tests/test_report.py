"""The page of `bench --report`: its structure, and what it may overwrite. No test looks at a speed."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import LIMBSMITH, attempt, needs_adx, run, sample

SVG = "{http://www.w3.org/2000/svg}"
CHARTS = ["representations", "counts", "roofline", "progress"]
QUICK = ["--functions", "basic", "--budget", "0.3s"]


def write_report(prime: str, folder: Path) -> str:
    result = json.loads(run(LIMBSMITH, "bench", prime, *QUICK, "--report", folder, "--json"))
    assert result["report"] == str(folder / "index.html")
    assert [path.name for path in folder.iterdir()] == ["index.html"]
    return (folder / "index.html").read_text()


def body(page: str) -> ElementTree.Element:
    """The body is well-formed XML, so a tag that is left open fails here."""
    return ElementTree.fromstring(page[page.index("<body>") : page.index("</html>")])


def table(page: str, caption: str) -> dict[str, list[str]]:
    """The cells of each row but the headings, by the row's name."""
    (found,) = [each for each in body(page).iter("table") if each.findtext("caption") == caption]
    return {row[0].text or "": [cell.text or "" for cell in row[1:]] for row in found.findall("tr")[1:]}


def texts(chart: ElementTree.Element) -> set[str]:
    return {(text.text or "").strip() for text in chart.iter(f"{SVG}text")}


@needs_adx
@pytest.mark.parametrize(
    "prime", sample(["3", "2^127 - 1"], ["goldilocks", "secp256k1", "bn254", "2^1024 - 105", "3^646 + 314"])
)
def test_the_page_is_complete_and_stands_alone(tmp_path: Path, prime: str) -> None:
    page = write_report(prime, tmp_path / "new" / "folder")
    assert not re.search(r"<script|<link|<img|href=|src=|url\(|@import|NaN|\binf\b", page)
    assert 'name="viewport"' in page

    sections = list(body(page).iter("section"))
    charts = {chart.get("id"): chart for section in sections for chart in section.iter(f"{SVG}svg")}
    assert list(charts) == CHARTS
    assert all(section.find(".//table") is not None for section in sections)
    for chart in charts.values():
        assert chart.findtext(f"{SVG}title")
        assert "prefers-color-scheme" in chart.findtext(f"{SVG}style", "")
    for each in body(page).iter("table"):
        assert len({len(row) for row in each.findall("tr")}) == 1

    names = list(table(page, "Cycles per mul"))
    assert any(name.startswith("Montgomery") for name in names)
    assert list(table(page, "Instructions of square")) == names
    assert all(set(names) <= texts(charts[chart]) for chart in CHARTS[:3])
    assert "could not be proved" not in page
    tuned = set(table(page, "Latency, as confirmed"))
    assert {"mul", "square"} <= tuned <= texts(charts["progress"])


@needs_adx
def test_the_counts_are_those_of_the_generated_code(tmp_path: Path) -> None:
    rows = table(write_report("2^127 - 1", tmp_path), "Instructions of mul")
    for name, flags in [
        (next(iter(rows)), []),
        ("Unsaturated 3×42.3", ["--limbs", "3"]),  # noqa: RUF001
        ("Unsaturated 9×14.1", ["--limbs", "9"]),  # noqa: RUF001
    ]:
        explained = json.loads(run(LIMBSMITH, "explain", "2^127 - 1", *QUICK[:2], *flags, "--json"))
        (mul,) = [each["machine"] for each in explained["functions"] if each["operation"] == "mul"]
        counts = [int(cell) for cell in rows[name][:4]]
        assert (counts[0], sum(counts)) == (mul["multiplications"], mul["instructions"])


@needs_adx
def test_x25519_has_every_radix_on_one_roofline(tmp_path: Path) -> None:
    page = write_report("2^255 - 19", tmp_path)
    rows = table(page, "One X25519 key")
    kinds = ["scalar", "AVX2"] if "avx2" in Path("/proc/cpuinfo").read_text().split() else ["scalar"]
    radices = ["2^51", "2^25.5", "2^17"]
    names = [f"Radix {radix}, {kind}" for kind in kinds for radix in radices]
    assert list(rows) == ["Radix 2^64, scalar", *names, "GMP"]
    operations = [int(cells[2]) for cells in rows.values()]
    assert operations[:4] == sorted(operations[:4])
    # A key takes over 2,500 multiplications and squarings, each of at least 10 products.
    assert min(operations) > 25_000
    (chart,) = [chart for chart in body(page).iter(f"{SVG}svg") if chart.get("id") == "x25519"]
    assert {*radices, "GMP", "Scalar"} <= texts(chart)


@needs_adx
def test_a_page_replaces_the_one_before(tmp_path: Path) -> None:
    assert "p = 5<" in write_report("5", tmp_path)
    assert "p = 11<" in write_report("11", tmp_path)


@pytest.mark.parametrize(("folder", "cause"), [(".", "will not overwrite"), ("index.html", "cannot use")])
def test_no_other_file_is_replaced(tmp_path: Path, folder: str, cause: str) -> None:
    (tmp_path / "index.html").write_text("mine")
    done = attempt(LIMBSMITH, "bench", "7", "--report", folder, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
