# The Hub's settings for the course. install.sh replaces this file, so put your own settings in
# jupyterhub_config.py.
import os
import pwd
import subprocess
from pathlib import Path

from jupyterhub.spawner import SpawnException

TOP = Path(__file__).resolve().parents[1]
COURSE, STAFF, STUDENTS = TOP / "course", TOP / "staff", TOP / "students"
INSTRUCTOR = COURSE.owner()
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


def answers_open_to(account):
    """Asks the system as that account, so that groups and access lists count too."""
    installed = "lib/python*/site-packages/grader/bundled"
    folders = [COURSE, *STAFF.glob(installed), *STUDENTS.glob(installed)]
    groups = os.getgrouplist(account.pw_name, account.pw_gid)
    identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": groups}
    return [
        str(each)
        for each in folders
        if subprocess.run(["test", "-x", each], cwd="/", **identity).returncode == 0
    ]


def prepare_server(spawner):
    name = spawner.user.name
    try:
        account = pwd.getpwnam(name)
    except KeyError:
        refusal = "You have no account for notebooks. Ask the administrator."
        raise SpawnException(refusal, reason="no_account") from None
    # Many systems let every account read a home folder, and so a classmate's work.
    home = Path(account.pw_dir)
    if home.stat().st_uid == account.pw_uid:
        home.chmod(0o700)
    if name == INSTRUCTOR:
        # Formgrader reads the settings in the folder where its server starts.
        spawner.cmd = ["env", f"--chdir={COURSE}", str(STAFF / "bin/jupyterhub-singleuser")]
        spawner.notebook_dir = str(COURSE)
        spawner.environment |= {"PATH": f"{STAFF}/bin:{SYSTEM_PATH}", "PYTHONPATH": str(COURSE)}
    elif folders := answers_open_to(account):
        # Only the log names the folders.
        spawner.log.error(
            "%s could read the answers in %s, so their server was not started. "
            "See “Who can read what” in docs/jupyterhub.md.",
            name,
            " and ".join(folders),
        )
        refusal = "The course is not ready. Ask the administrator to read the Hub's log."
        raise SpawnException(refusal, reason="open_answers")


def first_page(handler):
    user = handler.current_user
    is_marker = user and user.name != INSTRUCTOR and any(g.name == "markers" for g in user.groups)
    return f"{handler.base_url}services/desk/" if is_marker else f"{handler.hub.base_url}spawn"


def service(name, *options, **settings):
    return {
        "name": name,
        "command": [str(STAFF / "bin/workbook"), name, *options],
        "user": INSTRUCTOR,
        "cwd": str(COURSE),
        "environment": {"PATH": f"{STAFF}/bin:{SYSTEM_PATH}"},
        **settings,
    }


c = get_config()

c.ConfigurableHTTPProxy.command = [str(TOP / "hub/node_modules/.bin/configurable-http-proxy")]
c.JupyterHub.default_url = first_page

c.JupyterHub.spawner_class = "localprocess"
c.Spawner.cmd = [str(STUDENTS / "bin/jupyterhub-singleuser")]
c.Spawner.environment = {"PATH": f"{STUDENTS}/bin:{SYSTEM_PATH}"}
c.Spawner.pre_spawn_hook = prepare_server
# A whole class may start its servers in one minute.
c.Spawner.http_timeout = 120

c.JupyterHub.services = [
    service("desk", "--hub", url="http://127.0.0.1:8002", oauth_no_confirm=True),
    service("watch"),
]
c.JupyterHub.load_groups = {"instructors": {"users": [INSTRUCTOR]}, "markers": {"users": []}}
c.JupyterHub.load_roles = [
    {
        "name": "desk",
        "scopes": ["access:services!service=desk"],
        "groups": ["instructors", "markers"],
    }
]
