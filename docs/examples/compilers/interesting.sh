#!/bin/sh
# A test for llvm-reduce, which appends a file's name. It succeeds while the
# compiler in NEW makes that file over 50% slower than the one in OLD does.
exec jitbench "$@" --variant "old=$OLD" --variant "new=$NEW" \
  --fail-if-slower=50% --time-limit=100ms --timeout=1s --no-cache --exit-status=reduce
