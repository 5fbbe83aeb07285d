# Copy this job into .gitlab-ci.yml. URL is where you cloned Waypost from, and REV a commit or tag.
waypost:
  image: python:3.13
  variables:
    GIT_DEPTH: "0"
    WAYPOST_SOURCE: git+URL@REV
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  before_script:
    - pip install --quiet "$WAYPOST_SOURCE"
  script:
    - |
      # The main line. A fork's pipeline runs in the fork, whose own copy may be stale.
      remote=origin main=${CI_DEFAULT_BRANCH:-main}
      if [ "${CI_MERGE_REQUEST_PROJECT_URL:-}" != "${CI_MERGE_REQUEST_SOURCE_PROJECT_URL:-}" ]; then
        remote=upstream
        git config remote.upstream.url "$CI_MERGE_REQUEST_PROJECT_URL.git"
      fi
      if GIT_TERMINAL_PROMPT=0 git fetch --quiet "$remote" "+refs/heads/$main:refs/remotes/$remote/$main"; then
        git remote set-head "$remote" "$main"
      fi
      if [ "$(git rev-parse --is-shallow-repository)" = true ]; then git fetch --quiet --unshallow origin; fi
    - |
      # Merged results and merge trains, then any other merge request, then a push.
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
      if [ -z "$base" ] && [ -n "${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-}" ]; then
        git fetch --quiet "$remote" "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
        base=$(git rev-parse FETCH_HEAD)
      fi
      base=${base:-${CI_COMMIT_BEFORE_SHA:-}}
    - |
      if [ -n "${base//0/}" ]; then
        git cat-file -e "$base" 2>/dev/null || git fetch --quiet origin "$base"
        judged=--since=$base
        report=$(waypost impact "$judged" --format markdown)
      else
        judged=--all
        report="Waypost: this run has no earlier commit to compare with, so every file is checked whole."
      fi
    - status=0; waypost check "$judged" || status=$?
    - printf '%s\n' "$report" | tee waypost-impact.md
    - exit "$status"
  artifacts:
    when: always
    expose_as: Waypost impact
    paths:
      - waypost-impact.md
