name: tfcause
description: Review a Terraform or OpenTofu plan by cause, in the job summary and in one pull-request comment.
branding:
  icon: git-branch
  color: blue

inputs:
  path:
    description: A saved plan, plan JSON or plan text, and any state or folder that goes with it, one per line.
    required: true
  name:
    description: Tells this plan's comment from those of other plans in the same pull request. Defaults to the path.
    default: ""
  base:
    description: >-
      What to explain the plan's edits against. "auto" is the pull request's base, which is fetched if the clone is shallow.
      Otherwise a revision, a folder or a diff, or "none".
    default: auto
  site:
    description: The address of your hosted dashboard. With it, the comment links to the review there.
    default: ""
  fail-on:
    description: Actions, severities or finding codes that fail the step, separated by commas.
    default: ""
  allow:
    description: Address patterns exempt from fail-on, one per line.
    default: ""
  comment:
    description: Whether to comment on the pull request.
    default: "true"
  token:
    description: A token that may write to pull requests.
    default: ${{ github.token }}
  binary:
    description: A tfcause binary to use. By default, the one on the PATH, or else one built from this action's source.
    default: ""

outputs:
  destroys:
    description: The number of objects destroyed or replaced.
    value: ${{ steps.review.outputs.destroys }}
  changes:
    description: The number of resource changes.
    value: ${{ steps.review.outputs.changes }}
  tripped:
    description: Whether fail-on tripped.
    value: ${{ steps.review.outputs.tripped }}
  link:
    description: The link to the review, if site is set.
    value: ${{ steps.review.outputs.link }}
  json:
    description: The path of the review as JSON.
    value: ${{ steps.review.outputs.json }}
  comment-url:
    description: The address of the comment, if one was written.
    value: ${{ steps.review.outputs.comment-url }}

runs:
  using: composite
  steps:
    - id: review
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/review.sh"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SITE: ${{ inputs.site }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ALLOW: ${{ inputs.allow }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_BINARY: ${{ inputs.binary }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
