# Plans each environment on a pull request, and applies it on a merge.
#
# Repository variables:
#   AWS_REGION, DROVER_ENDPOINT   where the control plane is
#   DROVER_PACKAGE                where npm gets Drover: a git URL with a commit, or the file that "npm pack" writes
#   DROVER_READER_ROLE            a role with ReaderPolicyArn that trusts repo:OWNER/REPO:pull_request
#   DROVER_OPERATOR_ROLE          a role with OperatorPolicyArn that trusts only repo:OWNER/REPO:ref:refs/heads/main
name: Drover

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]

permissions: {}

env:
  DROVER_ENDPOINT: ${{ vars.DROVER_ENDPOINT }}
  DROVER_PACKAGE: ${{ vars.DROVER_PACKAGE }}

defaults:
  run:
    shell: bash

jobs:
  plan:
    # A fork's pull request gets no OIDC token.
    if: github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
      pull-requests: write
    strategy:
      fail-fast: false
      matrix:
        environment: [dev, staging, prod]
    concurrency:
      group: drover-plan-${{ github.event.number }}-${{ matrix.environment }}
      cancel-in-progress: true
    env:
      ENVIRONMENT: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Drover
        run: |
          npm install --prefix "$RUNNER_TEMP/drover" "$DROVER_PACKAGE"
          echo "$RUNNER_TEMP/drover/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          aws-region: ${{ vars.AWS_REGION }}
          role-to-assume: ${{ vars.DROVER_READER_ROLE }}
      - name: Plan
        run: |
          drover plan -f "manifests/$ENVIRONMENT" --workspace "risk-$ENVIRONMENT" \
            --prune --only-changed --keep-going --format markdown > "$RUNNER_TEMP/plan.md"
      - name: Comment
        # Also after a failure, so that the last push's plan is not taken for this one's.
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.number }}
        run: |
          cd "$RUNNER_TEMP"
          marker="<!-- drover-plan risk-$ENVIRONMENT -->"
          [ -s plan.md ] || printf '%s\n\n%s\n' "$marker" "There is no plan for $ENVIRONMENT. The job's log says why." > plan.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          id=$(gh api --paginate "$issues/$PULL_REQUEST/comments" \
            --jq ".[] | select(.user.login == \"github-actions[bot]\" and (.body | startswith(\"$marker\"))) | .id" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@plan.md
          else
            gh api --silent "$issues/$PULL_REQUEST/comments" --field body=@plan.md
          fi

  # It needs no concurrency group: the control plane refuses an older revision than it has seen.
  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        environment: [dev, staging, prod]
    env:
      ENVIRONMENT: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the revision is the number of commits
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Drover
        run: |
          npm install --prefix "$RUNNER_TEMP/drover" "$DROVER_PACKAGE"
          echo "$RUNNER_TEMP/drover/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: aws-actions/configure-aws-credentials@v4
        with:
          aws-region: ${{ vars.AWS_REGION }}
          role-to-assume: ${{ vars.DROVER_OPERATOR_ROLE }}
          role-duration-seconds: 10800 # a cluster can take over an hour; the role's maximum session must allow this
      # Where rules.yaml asks for a second person, this prints the command for them and waits, while the resources that
      # do not depend on that one go ahead. With --no-wait the job would not see how any of the work ends.
      # A rejection fails the job, and so does a lapse, after approval_ttl or at the next merge, whose job asks again.
      # The requester is this job's role, so only a required review keeps an approver from approving their own merge.
      - name: Apply
        run: |
          message=$(git log -1 --format='%h %an: %s')
          drover apply -f "manifests/$ENVIRONMENT" --workspace "risk-$ENVIRONMENT" --revision "$(git rev-list --count HEAD)" \
            --prune --only-changed --keep-going --fail-on-hold --message "${message:0:250}" --yes
