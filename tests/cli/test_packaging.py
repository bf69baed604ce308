import ast
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import files
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_a_wheel_built_from_git_runs_the_main_job_outside_the_checkout(tmp_path, require):
    require((ROOT / ".git").exists(), "a git checkout")
    site = tmp_path / "site"
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", *install, f"git+{ROOT.as_uri()}"], check=True)
    script = (
        "import archivekg; report = archivekg.Archive('archive').demo();"
        "print(archivekg.__file__, report.ok, report.totals.inferred > 0, sep='\\n')"
    )
    # Run as a script with no __main__ guard, which worker processes must put up with.
    (tmp_path / "job.py").write_text(script)
    printed = subprocess.check_output(
        [sys.executable, "job.py"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        text=True,
    )
    assert printed.splitlines() == [str(site / "archivekg/__init__.py"), "True", "True"]


def test_everything_that_the_source_imports_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = [re.match(r"[\w.-]+", requirement)[0] for requirement in project["dependencies"]]
    provided = {file.parts[0].split(".")[0] for name in declared for file in files(name)}
    imported = set()
    for path in ROOT.glob("archivekg/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    assert imported - provided - sys.stdlib_module_names == {"archivekg"}


def test_shipped_weights_have_cards_and_fit_their_budget():
    folders = [path for path in (ROOT / "archivekg/models/weights").iterdir() if path.is_dir()]
    assert all((folder / "README.md").is_file() for folder in folders)
    assert 0 < sum(file.stat().st_size for folder in folders for file in folder.iterdir()) < 40e6
