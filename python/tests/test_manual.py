"""The notebooks run, and the manual's Python prints what it shows. `REFRESH=1` saves the notebooks' new outputs."""

import doctest
import os
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import mexlab

ROOT = Path(__file__).parents[2]
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))] if b"```pycon" in page.read_bytes()]


def execute(notebook, folder, **options):
    NotebookClient(notebook, record_timing=False, resources={"metadata": {"path": folder}}, **options).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("name", ["games", "counting"])
def test_a_notebook_runs_and_shows_laws_and_charts(name, tmp_path):
    path = ROOT / "notebooks-data" / f"{name}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    shown = [output.get("data", {}) for output in execute(notebook, tmp_path)]
    assert any("\\begin{aligned}" in data.get("text/markdown", "") for data in shown)
    assert any("image/png" in data for data in shown)
    if "REFRESH" in os.environ:
        for cell in notebook.cells:
            if "outputs" in cell:
                cell.outputs = [output for output in cell.outputs if "\r" not in output.get("text", "")]
        nbformat.write(notebook, path)


def test_an_error_names_the_cell_and_its_line(tmp_path):
    cells = [
        "import math\nimport mexlab\n\ndef share(n):\n    return math.gcd(n, 4) // (n - 2)",
        "%time x = 1\nmexlab.function(lambda n: share(n)).table(3)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    assert "--> Cell In[1], line 5, column 12" in execute(notebook, tmp_path, allow_errors=True)[-1].evalue


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_real_output(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert attempted and not failed


def test_the_package_docstring_shows_real_output():
    failed, attempted = doctest.testmod(mexlab)
    assert attempted and not failed
