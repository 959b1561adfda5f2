"""Opens a report at a phone's width in Chromium, and prints what it finds."""

import html
import os
import subprocess
import sys
import tempfile
from pathlib import Path

FRAME = """<iframe width="375" srcdoc="%s" onload="
const page = this.contentDocument, root = page.documentElement;
document.body.textContent = `scripts ${page.scripts.length}, `
  + `plots ${page.querySelectorAll('svg').length}, `
  + `fits ${root.scrollWidth <= root.clientWidth}, `
  + `first heading ${page.querySelector('h2').textContent}`"></iframe>"""

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    frame = Path(folder, "frame.html")
    frame.write_text(FRAME % html.escape(Path(sys.argv[1]).read_text()))
    flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --dump-dom"""
    command = ["chromium", *flags.split(), f"--user-data-dir={folder}/profile"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    subprocess.run([*command, frame.as_uri()], check=True, timeout=120)
