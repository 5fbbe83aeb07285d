name: Waypost
description: Report the records that a change touches, and fail if it brings a dead end back.
inputs:
  since:
    description: The revision to compare with. By default it follows from the event.
    default: ""
  path:
    description: The folder of the checkout, as given to actions/checkout.
    default: "."
  fail-on-needs-review:
    description: Also fail if the change gives a record a reason for review.
    default: "false"
  command:
    description: A `waypost` that is installed already. By default this version of it is installed.
    default: ""
outputs:
  report:
    description: The path of the report, in Markdown.
    value: ${{ steps.impact.outputs.report }}
runs:
  using: composite
  steps:
    - id: history
      name: Fetch the history
      shell: bash
      env:
        CHECKOUT: ${{ inputs.path }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        if ! cd -- "$CHECKOUT" || ! git rev-parse --quiet --verify HEAD >/dev/null; then
          echo "::error title=Waypost::There is no checkout here. Run actions/checkout first, and give both the same path."
          exit 2
        fi
        lacking=()
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          lacking+=(--unshallow)
        fi
        fetch() {
          git fetch --quiet --no-tags --no-recurse-submodules "$@" origin \
            '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)" ||
            git fetch --quiet --no-tags --no-recurse-submodules "$@" origin '+refs/heads/*:refs/remotes/origin/*'
        }
        if [ "$(git config --bool remote.origin.promisor)" = true ]; then
          lacking+=(--refetch --no-filter)
        fi
        if [ ${#lacking[@]} = 0 ]; then
          fetch || true # what is here may do
        elif ! fetch "${lacking[@]}"; then
          echo "::error title=Waypost::\`git fetch ${lacking[*]}\` failed. Let actions/checkout keep its credentials, or give it fetch-depth: 0 and no filter."
          exit 2
        fi
        if git show-ref --quiet --verify "refs/remotes/origin/$DEFAULT_BRANCH"; then
          git remote set-head origin "$DEFAULT_BRANCH" >/dev/null
        fi
    - id: change
      name: Find the change
      shell: bash
      env:
        CHECKOUT: ${{ inputs.path }}
        SINCE: ${{ inputs.since }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PULL: ${{ github.event.pull_request.number }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}
      run: |
        cd -- "$CHECKOUT" || exit
        export GIT_AUTHOR_NAME=Waypost GIT_AUTHOR_EMAIL=waypost@localhost GIT_LFS_SKIP_SMUDGE=1
        export GIT_COMMITTER_NAME=Waypost GIT_COMMITTER_EMAIL=waypost@localhost
        fail() {
          echo "::error title=Waypost::$1"
          exit 2
        }
        id_of() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
        get() {
          id_of "$1" >/dev/null ||
            { git fetch --quiet --no-tags --no-recurse-submodules origin "${2:-$1}" && id_of "$1" >/dev/null; }
        }
        has() { git merge-base --is-ancestor "$2" "$1" 2>/dev/null; }

        # What any of the `known` commits has is not this change's doing.
        known=() main=origin/$DEFAULT_BRANCH
        ref=${GITHUB_REF:-$(git symbolic-ref --quiet HEAD || echo "refs/heads/$DEFAULT_BRANCH")}
        if [ -n "$PULL_HEAD" ] && ! has HEAD "$PULL_HEAD"; then
          # As under pull_request_target. Its files stay out of the workspace, where later steps could run them.
          get "$PULL_HEAD" || get "$PULL_HEAD" "refs/pull/$PULL/head" ||
            fail "The pull request is not in this clone, and \`git fetch origin $PULL_HEAD\` failed."
          folder=$(mktemp -d "$RUNNER_TEMP/waypost-pull.XXXXXX")
          git -c core.hooksPath=/dev/null worktree add --quiet --detach "$folder" "$PULL_HEAD"
          cd "$folder" || exit
          git -c core.hooksPath=/dev/null merge --quiet --no-edit --no-gpg-sign "origin/${GITHUB_BASE_REF:-}" >/dev/null ||
            git reset --quiet --hard
        fi
        if [ -n "$SINCE" ]; then
          id_of "$SINCE" >/dev/null || id_of "origin/$SINCE" >/dev/null || get "$SINCE" "tag $SINCE" || get "$SINCE" ||
            fail "The revision in \`since\` is not in this clone, and \`git fetch origin\` does not bring it."
          known=("$(id_of "$SINCE" || id_of "origin/$SINCE")")
        elif [ -n "$QUEUE_BASE" ]; then
          get "$QUEUE_BASE" || fail "The queue's base is not in this clone, and \`git fetch origin $QUEUE_BASE\` failed."
          known=("$QUEUE_BASE")
        elif [ -n "$PULL_HEAD" ] && [ "$(id_of HEAD^2)" = "$PULL_HEAD" ]; then
          known=(HEAD^1)
        elif [ -n "$PULL_HEAD${GITHUB_BASE_REF:-}" ]; then
          # A fork's own copy of the base branch may be stale. Once merged, the branch has the change.
          target=origin/${GITHUB_BASE_REF:-}
          if [ -n "$PULL_BASE" ] && get "$PULL_BASE"; then known+=("$PULL_BASE"); fi
          if id_of "$target" >/dev/null && ! has "$target" HEAD; then known+=("$target"); fi
          [ ${#known[@]} != 0 ] || fail "The pull request has no base to compare with. Check out its head, and run \`git fetch origin\`."
        elif [ "$ref" != "refs/heads/$DEFAULT_BRANCH" ] && has "$main" HEAD; then
          echo "::notice title=Waypost::This ref has no commit that the default branch lacks, so there is no change to judge."
          exit
        else
          if id_of "$main" >/dev/null && ! has "$main" HEAD; then known+=("$main"); fi
          if [ -n "${BEFORE//0/}" ]; then
            if get "$BEFORE"; then
              known+=("$BEFORE")
            elif [ ${#known[@]} = 0 ]; then
              fail "The commit before the push is gone: \`git fetch origin $BEFORE\` failed. Give \`since\`."
            fi
          fi
        fi

        base=
        if [ ${#known[@]} = 2 ]; then
          base=$(git commit-tree --no-gpg-sign -m Known -p "${known[0]}" -p "${known[1]}" "HEAD^{tree}" 2>/dev/null)
        elif [ ${#known[@]} = 1 ]; then
          base=$(id_of "${known[0]}")
        fi
        if [ -z "$SINCE$QUEUE_BASE$PULL_HEAD${GITHUB_BASE_REF:-}" ] && [ -n "$base" ]; then
          # A push that rewound the branch, or replaced its whole history, has no commits of its own.
          if has "$base" HEAD || ! git merge-base "$base" HEAD >/dev/null; then base=; fi
        fi
        printf 'folder=%s\nbase=%s\n' "$PWD" "$base" >>"$GITHUB_OUTPUT"
    - id: python
      name: Set up Python
      if: inputs.command == ''
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - id: install
      name: Install Waypost
      shell: bash
      env:
        WAYPOST: ${{ inputs.command }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        if [ -z "$WAYPOST" ]; then
          "${PYTHON:-python3}" -I -m venv "$RUNNER_TEMP/waypost"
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
        FOLDER: ${{ steps.change.outputs.folder }}
        BASE: ${{ steps.change.outputs.base }}
      run: |
        report=$RUNNER_TEMP/waypost-impact.md
        if [ -n "$BASE" ]; then
          "$WAYPOST" -C "$FOLDER" impact --since="$BASE" --format markdown >"$report"
        elif [ -z "$FOLDER" ]; then
          echo "Waypost: the default branch already has all of this." >"$report"
        else
          echo "Waypost: this run has no earlier commit to compare with, so every file is checked whole." >"$report"
          echo "::notice title=Waypost::There is no earlier commit to compare with, so every file is checked whole."
        fi
        cat "$report" >>"$GITHUB_STEP_SUMMARY"
        echo "report=$report" >>"$GITHUB_OUTPUT"
    - id: check
      name: Check the change
      shell: bash
      env:
        WAYPOST: ${{ steps.install.outputs.command }}
        FOLDER: ${{ steps.change.outputs.folder }}
        BASE: ${{ steps.change.outputs.base }}
        STRICT: ${{ inputs.fail-on-needs-review }}
      run: |
        [ -n "$FOLDER" ] || exit 0
        options=(--format github)
        if [ -n "$BASE" ]; then options+=(--since="$BASE"); else options+=(--all); fi
        if [ "$STRICT" = true ]; then options+=(--fail-on needs-review); fi
        "$WAYPOST" -C "$FOLDER" check "${options[@]}"
