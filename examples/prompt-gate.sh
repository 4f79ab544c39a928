#!/bin/sh
# A CI gate that exits with an error only when a prompt is significantly worse than the current one.
# Usage: prompt-gate.sh [PROMPT_LABEL [PROMPTFOO_OUTPUT]]
set -eu

curl --silent --show-error --fail-with-body "${HOLDOUT_URL:-http://127.0.0.1:8787}/v1/compare" \
  -H "Authorization: Bearer ${HOLDOUT_KEY:-}" \
  -H 'Accept: text/plain' \
  -F "data=@${2:-$(dirname "$0")/evals/promptfoo.json}" \
  -F task=scores \
  -F records=results.results \
  -F model=prompt.label \
  -F id=vars.question \
  -F score=success \
  -F baseline=current \
  --form-string "gates=[{\"metric\": \"mean\", \"model\": \"${1:-shorter}\", \"min\": 0, \"on\": \"overlap\"}]" \
  -F fail=true
