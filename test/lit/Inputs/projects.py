"""Makes small CMake projects with mixes of odd features, and gates each twice.

With nothing changed the two sides must be identical, and a planted slowdown
must fail the gate. Usage: projects.py SEED COUNT
"""

import json
import os
import pathlib
import random
import subprocess
import sys

FEATURES = ["unity", "toolchain", "preset", "precompiled", "symlink", "worktree",
            "file-macro", "subfolder", "werror", "make", "clang"]
# Where the number of rounds comes from, which is where the slowdown is planted.
PLACES = ["source", "header", "template", "option", "preset", "generated", "flags"]


def run(*words, **more):
    return subprocess.run(words, check=True, capture_output=True, text=True, **more)


def files_of(features, place, rounds):
    """The rounds are a product, of which only one factor is not 1."""
    def at(name):
        return rounds if name == place else 1

    library = f"""add_library(p src/work.cpp src/other.cpp)
target_include_directories(p PUBLIC ${{PROJECT_SOURCE_DIR}}/include
  PRIVATE ${{PROJECT_BINARY_DIR}})
target_compile_definitions(p PRIVATE FLAGS={at("flags")} OPTION=${{OPTION}})
"""
    if place == "generated":
        library += """add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/made.h
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/made.txt
          ${PROJECT_BINARY_DIR}/made.h
  DEPENDS ${PROJECT_SOURCE_DIR}/made.txt)
target_sources(p PRIVATE ${PROJECT_BINARY_DIR}/made.h)
"""
    if "precompiled" in features:
        library += """target_precompile_headers(p PRIVATE
  ${PROJECT_SOURCE_DIR}/include/work.h)
"""
    if "werror" in features:
        library += """target_compile_options(p PRIVATE
  -Wall -Wmissing-declarations -Werror)
"""
    folder = "lib/" if "subfolder" in features else ""
    where = "__FILE__" if "file-macro" in features else '""'
    cache = {"CMAKE_CXX_FLAGS": f"-DPRESET={at('preset')}"}
    return {
        "CMakeLists.txt": f"""cmake_minimum_required(VERSION 3.21)
project(p CXX)
set(OPTION {at("option")} CACHE STRING "")
configure_file(config.h.in config.h)
""" + ("add_subdirectory(lib)\n" if folder else library),
        **({"lib/CMakeLists.txt": library} if folder else {}),
        "CMakePresets.json": json.dumps({"version": 3, "configurePresets": [
            {"name": "r", "binaryDir": "build", "cacheVariables": cache}]}),
        ".gitignore": "build\n",
        "config.h.in": f"#define TEMPLATE {at('template')}\n",
        "made.txt": f"#define GENERATED {at('generated')}\n",
        "include/work.h": f"#pragma once\nconstexpr int Header = {at('header')};\n"
                          "void work();\nconst char *where();\n",
        folder + "src/other.cpp": f"""#include "work.h"
const char *where() {{ return {where}; }}
""",
        folder + "src/work.cpp": f"""#include "work.h"
#include "config.h"
{'#include "made.h"' if place == "generated" else "#define GENERATED 1"}
#ifndef PRESET
#define PRESET 1
#endif
#ifndef TOOLCHAIN
#define TOOLCHAIN 1
#endif
void work() {{
  int n = {at("source")} * Header * TEMPLATE * OPTION * PRESET
    * GENERATED * FLAGS * TOOLCHAIN;
  for (volatile int i = 0; i < n; i = i + 1) {{}}
}}
""",
        "bench.cpp": '#include "work.h"\nchar bench() { work(); return *where(); }\n',
    }


def write(files):
    for name, text in files.items():
        pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
        pathlib.Path(name).write_text(text)


def enter(folder):
    os.chdir(folder)
    os.environ["PWD"] = folder


def configure(features, place):
    run("rm", "-rf", "build")
    words = ["cmake", "-DCMAKE_BUILD_TYPE=Release",
             "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
             "-G", "Unix Makefiles" if "make" in features else "Ninja",
             "-DCMAKE_CXX_COMPILER=" + ("clang++" if "clang" in features else "g++")]
    words += ["--preset", "r"] if "preset" in features else ["-B", "build"]
    if "unity" in features:
        words.append("-DCMAKE_UNITY_BUILD=ON")
    if "toolchain" in features:
        write({"build/toolchain.cmake": "add_compile_definitions(TOOLCHAIN=2)\n"})
        toolchain = os.environ["PWD"] + "/build/toolchain.cmake"
        words.append(f"-DCMAKE_TOOLCHAIN_FILE={toolchain}")
    run(*words)
    if place == "generated":
        run("cmake", "--build", "build")


def gate(features):
    hook = {"GIT_DIR": run("git", "rev-parse", "--absolute-git-dir").stdout.strip()}
    done = subprocess.run(
        ["jitbench", "bench.cpp", "-p", "build", "--against=git:HEAD", "--noise=20%",
         "--fail-if-slower=50%", "--check-results=off"],
        capture_output=True, text=True,
        env={**os.environ, **(hook if "worktree" in features else {})})
    return done.returncode, done.stdout + done.stderr


def check(top, features, place):
    os.makedirs(top + "/main")
    enter(top + "/main")
    write(files_of(features, place, 100))
    run("git", "init", "-q")
    run("git", "add", ".")
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org",
        "commit", "-m", "first")
    if "worktree" in features:
        run("git", "worktree", "add", "../topic")
        enter(top + "/topic")
    if "symlink" in features:
        os.symlink(os.getcwd(), top + "/link")
        enter(top + "/link")

    with open("CMakeLists.txt", "a") as file:
        file.write("# Only a comment.\n")
    configure(features, place)
    status, text = gate(features)
    assert status == 0 and "is identical" in text, text
    write(files_of(features, place, 800))
    configure(features, place)
    status, text = gate(features)
    assert status == 1 and "is slower" in text, text


def main(seed, count):
    rng, top = random.Random(seed), os.getcwd()
    for index in range(count):
        place = PLACES[index % len(PLACES)]
        features = {f for f in FEATURES if rng.random() < 0.4 or f == place}
        print(index, place, *sorted(features), flush=True)
        check(f"{top}/{index}", features, place)
    print(count, "projects hold")


main(int(sys.argv[1]), int(sys.argv[2]))
