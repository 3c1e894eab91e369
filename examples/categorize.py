"""Usage: SITELENS_KEY=... python3 categorize.py example.com"""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

base = os.environ.get("SITELENS_URL", "http://127.0.0.1:8080")
form = urlencode({"api_key": os.environ["SITELENS_KEY"], "data_type": "url", "query": sys.argv[1]})
try:
    with urlopen(base + "/api/iab/iab_web_content_filtering.php", form.encode(), timeout=30) as reply:
        result = json.load(reply)
except HTTPError as error:
    sys.exit(json.load(error)["classification"])

for category in result["categories"]:
    print(f"{category['confidence']:.2f} {category['name']}")
