import os

import lit.formats

config.name = "jitbench-unit"
config.test_source_root = os.path.join(config.build_folder, "test", "unit")
config.test_exec_root = config.test_source_root
config.test_format = lit.formats.GoogleTest(".", "Tests")
# LLVM's allocators poison memory only where their callers are instrumented.
config.environment["ASAN_OPTIONS"] = "allow_user_poisoning=0"
