"""A real JupyterHub on the loopback address, set up as docs/jupyterhub.md says. It needs root."""

import os
import pwd
import re
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.courses import UNIT
from tests.journeys.lab import write_settings

REPOSITORY = Path(__file__).parents[2]
# Ordinary accounts must reach it. The two environments stay there for the next run.
TOP = Path("/var/tmp/workbook-hub")
COURSE = TOP / "course"
TEACHER, STUDENT, CLASSMATE = ACCOUNTS = ("wbtest-teacher", "wbtest-student", "wbtest-classmate")
MARKER = "wbtest-marker"
PATIENCE_SECONDS = 180


def run_as(account, *command, cwd=None):
    """As in that person's terminal on the Hub."""
    home = pwd.getpwnam(account).pw_dir
    programs = TOP / ("staff" if account == TEACHER else "students") / "bin"
    return subprocess.run(
        list(map(str, command)),
        user=account,
        group=account,
        extra_groups=[],
        cwd=cwd or (COURSE if account == TEACHER else home),
        env={"HOME": home, "PATH": f"{programs}:/usr/bin:/bin", "JUPYTERHUB_USER": account},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def succeed_as(account, *command):
    ran = run_as(account, *command)
    assert ran.returncode == 0, ran.stdout
    return ran.stdout


@dataclass
class Hub:
    url: str
    password: str
    process: subprocess.Popen
    log: Path

    def wait_for(self, words, times=1):
        """Until the Hub or one of its services has logged them."""
        end = time.monotonic() + PATIENCE_SECONDS
        while (log := self.log.read_text()).count(words) < times:
            assert self.process.poll() is None and time.monotonic() < end, log[-5000:]
            time.sleep(0.2)


def _free_urls(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [f"http://127.0.0.1:{each.getsockname()[1]}" for each in held]


def _remove_records():
    for name in ("course", "exchange", "homes"):
        shutil.rmtree(TOP / name, ignore_errors=True)
    for path in TOP.glob("hub/jupyterhub*"):
        path.unlink()


def _stop(process):
    family = psutil.Process(process.pid).children(True) if process.poll() is None else []
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(60)
    process.kill()
    for each in psutil.wait_procs(family, timeout=10)[1]:
        with suppress(psutil.NoSuchProcess):
            each.kill()


@pytest.fixture(scope="session")
def hub(tmp_path_factory):
    assert os.geteuid() == 0, "Run `make hub` as root, on a machine where it may add accounts."
    with ExitStack() as stack:
        _remove_records()
        stack.callback(_remove_records)
        (TOP / "homes").mkdir(parents=True)
        for account in ACCOUNTS:
            # An interrupted run may have left it.
            subprocess.run(["userdel", account], capture_output=True)
            options = ["--create-home", "--user-group", "--base-dir", TOP / "homes"]
            subprocess.run(["useradd", *options, "--shell=/bin/bash", account], check=True)
            stack.callback(subprocess.run, ["userdel", "--force", account])
            (TOP / "homes" / account).chmod(0o755)
        subprocess.run([REPOSITORY / "jupyterhub/install.sh", TEACHER, TOP], check=True)

        (COURSE / "class.csv").write_text(f"id\n{STUDENT}\n{CLASSMATE}\n")
        with (COURSE / "nbgrader_config.py").open("a") as settings:
            settings.write(f"c.Syllabus.units = [{UNIT!r}]\n")
        succeed_as(TEACHER, "workbook", "roster", "class.csv")
        succeed_as(TEACHER, "workbook", "release", "04")
        succeed_as(TEACHER, "workbook", "due", "04", "2099-01-01 12:00")
        succeed_as(TEACHER, "nbgrader", "release_assignment", UNIT)

        (public, private, proxy, desk), password = _free_urls(4), secrets.token_hex()
        with (TOP / "hub/jupyterhub_config.py").open("a") as settings:
            settings.write(
                f"c.JupyterHub.load_groups['markers'] = {{'users': [{MARKER!r}]}}\n"
                f"c.JupyterHub.bind_url = {public!r}\n"
                f"c.JupyterHub.hub_bind_url = {private!r}\n"
                f"c.ConfigurableHTTPProxy.api_url = {proxy!r}\n"
                f"c.JupyterHub.services[0]['url'] = {desk!r}\n"
                "c.JupyterHub.authenticator_class = 'dummy'\n"
                f"c.DummyAuthenticator.password = {password!r}\n"
                "c.Spawner.args = ['--LabApp.expose_app_in_browser=True',"
                " '--LabApp.extension_manager=readonly']\n"
            )
        for account in ACCOUNTS:
            home = TOP / "homes" / account
            write_settings(home / ".jupyter")
            subprocess.run(["chown", "-R", f"{account}:", home], check=True)
        log = tmp_path_factory.mktemp("hub") / "log"
        process = subprocess.Popen(
            ["../staff/bin/jupyterhub"],
            cwd=TOP / "hub",
            env={"PATH": os.environ["PATH"]},
            stdout=stack.enter_context(log.open("w")),
            stderr=subprocess.STDOUT,
        )
        stack.callback(_stop, process)
        started = Hub(public, password, process, log)
        started.wait_for("JupyterHub is now running")
        yield started


@pytest.fixture
def sign_in(hub):
    """Gives each person a browser of their own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        expect.set_options(timeout=PATIENCE_SECONDS * 1000)

        def signed_in(name, then=""):
            context = browser.new_context(viewport={"width": 1280, "height": 900})
            context.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda call: call.abort())
            context.set_default_timeout(PATIENCE_SECONDS * 1000)
            page = context.new_page()
            page.goto(f"{hub.url}/hub/login?next={then}")
            page.get_by_label("Username").fill(name)
            page.get_by_label("Password").fill(hub.password)
            page.get_by_role("button", name="Sign in").click()
            return page

        yield signed_in
        browser.close()
