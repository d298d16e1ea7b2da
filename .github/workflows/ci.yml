name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: bash .ci/run
      # Using the action here is also what makes actionlint check action.yml.
      - uses: ./
        with:
          path: tests/recorded/corpus/aws-stack/plan.json
          binary: target/release/tfcause
          comment: "false"
