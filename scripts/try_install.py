"""Installs Sabatier as a user would, and runs it outside the checkout.

python scripts/try_install.py [wheel] [git] [zip]

`wheel` and `git` each fill a new environment, then run `init`, `dvc repro` and `analyze`.
`zip` unpacks the last commit with no git folder and runs `python run.py`.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
WAYS = ("wheel", "git", "zip")


def run(*command: object, cwd: Path, scripts: Path | None = None) -> None:
    path = os.pathsep.join(map(str, filter(None, [scripts, os.environ["PATH"]])))
    program, *arguments = map(str, command)
    start = time.perf_counter()
    done = subprocess.run(
        [shutil.which(program, path=path) or program, *arguments],
        cwd=cwd,
        env=os.environ | {"PATH": path, "PYTHONPATH": ""},
        capture_output=True,
        errors="replace",
    )
    print(f"{time.perf_counter() - start:6.0f} s  {program} {' '.join(arguments)}", flush=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def require(*files: Path) -> None:
    for file in files:
        if not file.is_file():
            sys.exit(f"{file} was not written.")


def try_package(way: str, folder: Path) -> None:
    venv.create(folder / "env", with_pip=True)
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")

    def call(*command: object, cwd: Path = folder) -> None:
        run(*command, cwd=cwd, scripts=scripts)

    package = f"git+{CHECKOUT.as_uri()}"
    if way == "wheel":
        call("python", "-m", "pip", "wheel", "--no-deps", CHECKOUT)
        package = str(next(folder.glob("sabatier-*.whl")))
    call("python", "-m", "pip", "install", "-c", CHECKOUT / "constraints.txt", package)
    call("sabatier", "init", "project")
    call("dvc", "repro", cwd=folder / "project")
    table = shutil.copy(folder / "project" / "data" / "segregation.csv", folder / "lab.csv")
    call("sabatier", "analyze", table, "--target", "Segregation energy (eV)", "--minimize")
    require(
        folder / "project" / "results" / "segregation" / "report.html",
        folder / "project" / "mlruns" / "mlflow.db",
        folder / "lab-report" / "report.html",
    )


def try_zip(folder: Path) -> None:
    run("git", "archive", "--output", folder / "source.zip", "HEAD", cwd=CHECKOUT)
    shutil.unpack_archive(folder / "source.zip", folder / "source")
    run(sys.executable, "run.py", cwd=folder / "source")
    require(folder / "source" / "results" / "segregation" / "report.html")


def main(ways: list[str]) -> None:
    if set(ways) - set(WAYS):
        sys.exit(__doc__)
    for way in ways or WAYS:
        print(f"From a {way}:", flush=True)
        with tempfile.TemporaryDirectory(prefix="catalyse hétérogène ") as folder:
            if way == "zip":
                try_zip(Path(folder))
            else:
                try_package(way, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
