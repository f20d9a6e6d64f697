#!/usr/bin/env bash
# Puts OpenAPI Generator in .cache/, for test/clients. This is the last npm release that holds the jar itself,
# and at 20 MB it is no dependency of the package.
set -euo pipefail
mkdir -p "$(dirname "$0")/../.cache"
cd "$(dirname "$0")/../.cache"
[[ -e openapi-generator.jar ]] && exit

archive=$(npm pack --silent @openapitools/openapi-generator-cli@1.0.18-4.3.1)
node -e 'assert.equal(crypto.hash("sha256", fs.readFileSync(process.argv[1])), process.argv[2])' \
  "$archive" c5319d347158e178aec1ec5766d4ab63b7377337214da01f978816edd51f5c00
tar -xzOf "$archive" package/bin/openapi-generator.jar >openapi-generator.part
mv openapi-generator.part openapi-generator.jar
rm "$archive"
