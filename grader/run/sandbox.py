"""Confining a student's process with Landlock (files) and seccomp (everything else)."""

import ctypes
import errno
import mimetypes
import os
import platform
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

SYSTEM_FILES = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts /usr/share/zoneinfo "
    "/etc/ld.so.cache /etc/localtime /dev/urandom /sys/devices/system/cpu /sys/fs/cgroup "
    "/etc/os-release /etc/timezone /usr/share/locale /usr/share/terminfo"
)
# Everything not listed fails. Nothing here reaches a socket, another process or a file's owner.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    sendto recvfrom sendfile fsync fdatasync ftruncate fadvise64 poll ppoll select pselect6
    epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat
    renameat2 mmap munmap mremap mprotect madvise brk mbind futex set_robust_list rseq membarrier
    set_tid_address arch_prctl sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall pause
    alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    time times getrusage getrlimit getrandom uname sysinfo getpid getppid gettid getpgrp getuid
    geteuid getgid getegid getgroups getpgid getresuid getresgid umask flock copy_file_range msync
    getpriority wait4 waitid exit exit_group
"""
# Landlock does not guard these. They report success and do nothing, so that shutil.copy works.
IGNORED_CALLS = "chmod fchmod fchmodat fchown utimensat"
PROGRAMS = ("/usr/bin", "/bin", sys.executable, f"{sys.prefix}/pyvenv.cfg")
SYSTEM_FACTS = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat")
OWN_FACTS = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status")
NO_LANDLOCK = {
    errno.ENOSYS: "This kernel ({}) has no Landlock. Grade on a kernel built with it, which needs "
    "Linux 5.13 or later and no gVisor",
    errno.EOPNOTSUPP: "This kernel ({}) has Landlock, but it is turned off. Add `landlock` to the "
    "`lsm=` boot option",
    errno.EPERM: "This kernel ({}) is not allowed to use Landlock here. Allow the landlock system "
    "calls in the container's seccomp profile",
}
# With CLONE_PARENT, which would make a child that is not its own.
CLONE_NAMESPACES = 0x7E028000
PR_SET_SECCOMP, SECCOMP_MODE_FILTER, INSTRUCTION_BYTES = 22, 2, 8


class Sandbox:
    """Prepared once in the warm parent; `confine` is called in each fork."""

    def __init__(
        self, readable: Iterable[Path], secret: Iterable[Path], scratch_root: Path
    ) -> None:
        _require_support()
        from landlock import FSAccess, Ruleset

        prefixes = {Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)}
        roots = {*readable, *prefixes, *map(Path, [*SYSTEM_FILES.split(), *mimetypes.knownfiles])}
        roots = {root.resolve() for root in roots if root.exists()}
        hidden = {path.resolve() for path in (*secret, *_installed_courses(roots))}
        self._read = FSAccess.READ_FILE | FSAccess.EXECUTE
        self._write = FSAccess.all() & ~(
            FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.EXECUTE
        )
        # Landlock only allows, so a secret inside an allowed folder means one rule for each of its
        # neighbours. That long ruleset is built once; each fork narrows it with a short one.
        self._shared = Ruleset()
        for root in roots:
            self._shared.allow(root, rules=FSAccess.READ_DIR if root.is_dir() else self._read)
            self._shared.allow(*_without(root, hidden), rules=self._read)
        self._allow_extras(self._shared, scratch_root, ["/proc", *PROGRAMS])
        # Worked out once, before any fork.
        outermost = [root for root in roots if roots.isdisjoint(root.parents)]
        self._folders = [str(root) for root in outermost if root.is_dir()]
        self._files = [str(root) for root in outermost if not root.is_dir()]
        self._filters = [_Program(_filter(may_execute)) for may_execute in (False, True)]

    def confine(self, scratch: Path, may_execute: bool) -> None:
        from landlock import FSAccess, Ruleset

        own = Ruleset(self._shared.restrict_rules)
        own.allow(*self._folders, rules=self._read | FSAccess.READ_DIR)
        own.allow(*self._files, rules=self._read)
        extras = [*SYSTEM_FACTS, *OWN_FACTS, *(PROGRAMS if may_execute else ())]
        self._allow_extras(own, scratch, extras)
        # Their descriptors stay open, but the filter allows no call that could use them.
        for ruleset in (self._shared, own):
            ruleset.apply()
        self._filters[may_execute].load()

    def _allow_extras(self, ruleset: Any, writable: Path, readable: Iterable[str]) -> None:
        from landlock import FSAccess

        ruleset.allow(writable, rules=self._write)
        ruleset.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
        ruleset.allow(*filter(os.path.exists, readable), rules=self._read)


class _Program(ctypes.Structure):
    """A filter as the kernel takes it. libseccomp's own `load` would compile it in every fork."""

    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))

    def __init__(self, rules: Any) -> None:
        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            code = file.read()
        super().__init__(len(code) // INSTRUCTION_BYTES, code)
        self._prctl = ctypes.CDLL(None, use_errno=True).prctl
        self._prctl.argtypes = ctypes.c_int, ctypes.c_ulong, ctypes.c_void_p

    def load(self) -> None:
        if self._prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.byref(self)):
            raise OSError(ctypes.get_errno(), "The kernel refused the seccomp filter")


def _require_support() -> None:
    """Raise an OSError that says what this machine lacks, and what to do about it."""
    try:
        from landlock import landlock_abi_version

        ctypes.set_errno(0)
        landlock_abi_version()
    except ImportError as error:
        raise OSError("The Python package `landlock` is missing. Install it") from error
    except (OSError, ValueError) as error:
        # The library's own message fails on a kernel with a name such as 6.6.105+.
        advice = NO_LANDLOCK.get(ctypes.get_errno(), NO_LANDLOCK[errno.ENOSYS])
        raise OSError(advice.format(platform.release())) from error
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError) as error:
        raise OSError("libseccomp cannot be loaded. Install the system's package of it") from error


def _installed_courses(roots: Iterable[Path]) -> Iterator[Path]:
    for root in roots:
        for folder in (root, *root.glob("*-packages"), *root.glob("python*/*-packages")):
            yield from filter(Path.exists, (folder / "solutions_lib", folder / "grader"))


def _without(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """The fewest paths that cover `path` and none of the hidden ones."""
    if path in hidden:
        return
    if not any(path in secret.parents for secret in hidden):
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _without(child, hidden)


def _filter(may_execute: bool) -> Any:
    import fcntl
    import termios

    import pyseccomp as seccomp
    from pyseccomp import ALLOW, EQ, MASKED_EQ, Arg

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(action: int, names: str, *conditions: Any) -> None:
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name, *conditions)

    add(ALLOW, SYSTEM_CALLS)
    add(seccomp.ERRNO(0), IGNORED_CALLS)
    add(seccomp.ERRNO(errno.ENOTSUP), "listxattr llistxattr flistxattr")
    # Its flags cannot be inspected; on this answer the C library falls back to clone.
    add(seccomp.ERRNO(errno.ENOSYS), "clone3")
    add(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_NAMESPACES, 0))
    if may_execute:
        add(ALLOW, "fork vfork execve")
    add(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    # Before Linux 6.2, Landlock lets a file opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    commands = "DUPFD DUPFD_CLOEXEC GETFD SETFD GETFL SETFL GETLK SETLK SETLKW"
    for command in commands.split():
        add(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, f"F_{command}")))
    for request in ("TCGETS", "FIONBIO", "FIOCLEX", "FIONCLEX"):
        add(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, request)))
    # asyncio's event loop needs a pair. A stream pair cannot be pointed anywhere else.
    add(ALLOW, "socketpair", Arg(0, EQ, 1), Arg(1, MASKED_EQ, 0xF, 1))
    add(ALLOW, "getsockname")
    return rules
