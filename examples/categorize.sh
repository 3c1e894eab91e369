#!/bin/sh
# Usage: SITELENS_KEY=... sh categorize.sh example.com
curl --silent --show-error --fail-with-body \
  "${SITELENS_URL:-http://127.0.0.1:8080}/api/iab/iab_web_content_filtering.php" \
  --data-urlencode "api_key=$SITELENS_KEY" \
  --data-urlencode "query=$1" \
  --data data_type=url
