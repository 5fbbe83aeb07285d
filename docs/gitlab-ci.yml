# Copy this job into .gitlab-ci.yml. URL is where you cloned Waypost from, and REV a commit or tag.
waypost:
  image: python:3.13
  variables:
    GIT_DEPTH: "0"
    WAYPOST_SOURCE: git+URL@REV
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - pip install --quiet "$WAYPOST_SOURCE"
  script:
    - git fetch --quiet origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - report=$(waypost impact --since FETCH_HEAD --format markdown)
    - status=0; waypost check --since FETCH_HEAD || status=$?
    - printf '%s\n' "$report" | tee waypost-impact.md
    - exit "$status"
  artifacts:
    when: always
    expose_as: Waypost impact
    paths:
      - waypost-impact.md
