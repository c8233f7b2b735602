"""Runs the `anchorline` command as a user does."""

import json
import signal
import subprocess
import sys

ANCHORLINE = [sys.executable, "-m", "anchorline"]


def run(*arguments, status=0, **options):
    done = subprocess.run([*ANCHORLINE, *map(str, arguments)], capture_output=True, text=True, timeout=200, **options)
    assert done.returncode == status, done.stderr
    return done


def start(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*ANCHORLINE, *map(str, arguments)], preexec_fn=_heed_ctrl_c, **pipes | options)


def _heed_ctrl_c():
    """A shell's background job ignores SIGINT, and its children would inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def rows(*arguments):
    return [json.loads(line) for line in run(*arguments).stdout.split("\n") if line]
