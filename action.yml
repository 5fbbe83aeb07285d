name: Waypost
description: Report the records that a change touches, and fail if it brings a dead end back.
inputs:
  since:
    description: The revision to compare with. By default the pull request's base, or the commit before the push.
    default: ""
  fail-on-needs-review:
    description: Also fail if a record that the change touches needs review.
    default: "false"
  command:
    description: A `waypost` that is installed already. By default this version of it is installed, which needs Python 3.11.
    default: ""
outputs:
  report:
    description: The path of the report, in Markdown.
    value: ${{ steps.impact.outputs.report }}
runs:
  using: composite
  steps:
    - id: base
      name: Find the base
      shell: bash
      env:
        SINCE: ${{ inputs.since }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          echo "::error title=Waypost::The checkout is shallow. Give actions/checkout fetch-depth: 0."
          exit 2
        fi
        if [ -n "$SINCE" ]; then
          base=$SINCE
        elif [ -n "${GITHUB_BASE_REF:-}" ]; then
          base=origin/$GITHUB_BASE_REF
        elif git cat-file -e "$BEFORE^{commit}" 2>/dev/null; then
          base=$BEFORE
        else
          base=origin/$DEFAULT_BRANCH
        fi
        echo "revision=$base" >>"$GITHUB_OUTPUT"
    - id: install
      name: Install Waypost
      shell: bash
      env:
        WAYPOST: ${{ inputs.command }}
      run: |
        if [ -z "$WAYPOST" ]; then
          python3 -I -m venv "$RUNNER_TEMP/waypost"
          bin=$RUNNER_TEMP/waypost/bin
          [ -d "$bin" ] || bin=$RUNNER_TEMP/waypost/Scripts
          "$bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
          WAYPOST=$bin/waypost
        fi
        echo "command=$WAYPOST" >>"$GITHUB_OUTPUT"
    - id: impact
      name: Report the impact
      shell: bash
      env:
        WAYPOST: ${{ steps.install.outputs.command }}
        BASE: ${{ steps.base.outputs.revision }}
      run: |
        report=$RUNNER_TEMP/waypost-impact.md
        "$WAYPOST" impact --since="$BASE" --format markdown >"$report"
        cat "$report" >>"$GITHUB_STEP_SUMMARY"
        echo "report=$report" >>"$GITHUB_OUTPUT"
    - id: check
      name: Check the change
      shell: bash
      env:
        WAYPOST: ${{ steps.install.outputs.command }}
        BASE: ${{ steps.base.outputs.revision }}
        STRICT: ${{ inputs.fail-on-needs-review }}
      run: |
        options=(--since="$BASE" --format github)
        if [ "$STRICT" = true ]; then
          options+=(--fail-on needs-review)
        fi
        "$WAYPOST" check "${options[@]}"
