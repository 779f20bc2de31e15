"""Starting JupyterLab on the loopback address, and working a notebook in it."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

PROGRAMS = Path(sys.executable).parent
TOKEN = "test"
SETTINGS = {
    # Every cell stays in the page, so that a test can find it without scrolling.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "apputils-extension/themes": {"adaptive-theme": True},
}


def write_settings(config):
    for name, values in SETTINGS.items():
        path = config / "lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))


@contextmanager
def jupyterlab(folder, home, *command):
    """Yield the server's address. `home` takes all that Jupyter would keep for the user."""
    write_settings(home / "config")
    environment = os.environ | {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--IdentityProvider.token={TOKEN}",
    ]
    options += ["--LabApp.extension_manager=readonly", "--LabApp.expose_app_in_browser=True"]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [PROGRAMS / command[0], *command[1:], *options],
            cwd=folder,
            env=environment,
            stdout=log,
            stderr=log,
        )
    try:
        while "is running at" not in (home / "log").read_text() or not (
            found := list(home.glob("runtime/jpserver-*.html"))
        ):
            assert server.poll() is None, (home / "log").read_text()
            time.sleep(0.1)
        yield json.loads(next(found[0].parent.glob("jpserver-*.json")).read_text())["url"]
    finally:
        server.terminate()
        server.wait()


def command(page, name, **arguments):
    page.evaluate(
        "([name, given]) => jupyterapp.commands.execute(name, given).then(() => {})",
        [name, arguments],
    )


def cell_with(page, text):
    return page.locator(".jp-NotebookPanel:visible .jp-Cell").filter(has_text=text).first


def retype(page, old, new):
    """Replace the text in the open editor that holds `old`."""
    editors = page.locator(".jp-NotebookPanel:visible .cm-content:visible")
    editors.filter(has_text=old).first.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(new)


def run_all(page):
    page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.ready")
    command(page, "notebook:run-all-cells")
