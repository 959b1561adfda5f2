import subprocess, sys  # noqa: E401
sys.path.append(subprocess.getoutput("jitbench --print-lit-dir"))
__import__("jitbench_lit").configure(config, lit_config)
