#!/usr/bin/env bash
# Puts in .cache/ what the tests of clients in other languages need: OpenAPI Generator from Maven Central, and
# a Python environment with the packages of test/clients/requirements.txt. Also installs the frameworks that
# the gateway is tested with.
set -euo pipefail
cd "$(dirname "$0")/.."

mvn --quiet --batch-mode dependency:copy -Dartifact=org.openapitools:openapi-generator-cli:7.27.0 \
  -DoutputDirectory=.cache -Dmdep.stripVersion -Dmdep.overWriteReleases
python3 -m venv .cache/python
.cache/python/bin/pip install --quiet --disable-pip-version-check --requirement test/clients/requirements.txt
npm ci --prefix test/gateway/sdks --ignore-scripts --no-audit --no-fund --loglevel=error
