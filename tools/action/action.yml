name: jitbench
description: Compares a pull request's speed with that of its merge base.
inputs:
  snippets:
    description: The file of benchmarks, or a folder of them.
    required: true
  build:
    description: A configured build folder, from which the compiler, flags and sources come.
    default: ''
  fail-if-slower:
    description: The slowdown beyond which the job fails. Leave it empty for a report alone.
    default: 2%
  options:
    description: Further options of jitbench's, one a line or separated by spaces.
    default: ''
  against:
    description: The revision to compare with. The default is the pull request's merge base.
    default: ''
  archive:
    description: The path of a jitbench archive. The default is that of this action's release.
    default: ''
  token:
    description: For fetching that release, and for the comment.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/run" install'
      env:
        GH_TOKEN: ${{ inputs.token }}
        INPUT_ARCHIVE: ${{ inputs.archive }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    - uses: actions/cache/restore@v4
      with:
        path: ~/.cache/jitbench
        key: jitbench-${{ runner.arch }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: jitbench-${{ runner.arch }}-${{ github.job }}-
    # This step runs the pull request's code, so it is not given the token.
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/run" measure'
      env:
        INPUT_SNIPPETS: ${{ inputs.snippets }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_FAIL_IF_SLOWER: ${{ inputs.fail-if-slower }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_AGAINST: ${{ inputs.against }}
    - uses: actions/cache/save@v4
      with:
        path: ~/.cache/jitbench
        key: jitbench-${{ runner.arch }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/run" report'
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
