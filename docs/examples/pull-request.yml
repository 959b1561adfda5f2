name: speed
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  speed:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cmake -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: OWNER/jitbench/tools/action@TAG
        with:
          snippets: bench
          build: build
