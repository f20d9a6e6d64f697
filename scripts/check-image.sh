#!/usr/bin/env bash
# Builds the image with buildah, which needs no engine, then runs a turn against it and stops it.
# Arguments go to `buildah build`, such as: --build-arg BASE=localhost/my-node --pull-never
set -euo pipefail
cd "$(dirname "$0")/.."

image=localhost/mullion-check
port=$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => (console.log(s.address().port), s.close()))')
url=http://127.0.0.1:$port
key=$(node -p 'crypto.randomUUID()')
scratch=$(mktemp -d)
container='' server=''

clean_up() {
  if [[ $server ]]; then kill -KILL "$server" 2>/dev/null || true; fi
  if [[ $container ]]; then buildah rm "$container" >/dev/null; fi
  rm -rf "$scratch"
}
trap clean_up EXIT
fail() { echo "FAILED: $1" >&2 && cat "$scratch/log" >&2 && exit 1; }
call() { curl --silent --show-error --fail-with-body -H "authorization: Bearer $key" --json "$3" -X "$1" "$url$2"; }

# Docker's format, because OCI's has no place for a health check.
buildah build --format docker --tag "$image" "$@" .
container=$(buildah from --pull-never "$image")
configured() { buildah inspect --type image --format "{{range .Docker.Config.$1}}{{println .}}{{end}}" "$image" | grep .; }
mapfile -t command < <(configured Entrypoint && configured Cmd)
mapfile -t health < <(configured Healthcheck.Test | tail -n +2)

install -d -o 1000 -g 1000 "$scratch/data"
chmod 755 "$scratch"
touch "$scratch/log"
run=(buildah run --network host --volume "$scratch/data:/data" --env "MULLION_PORT=$port")

start() {
  "${run[@]}" --env "MULLION_ADMIN_KEY=$key" --env MULLION_HOST=127.0.0.1 "$container" -- "${command[@]}" \
    >"$scratch/log" 2>&1 &
  runner=$!
  for _ in {1..120}; do curl --silent --fail --output /dev/null "$url/readyz" && break || sleep 0.5; done
  # The server is the last descendant of buildah.
  server=$runner
  while child=$(pgrep -P "$server" | head -n 1); do server=$child; done
  "${run[@]}" "$container" -- "${health[@]}" || fail "the health check fails on a running server"
}

stop() {
  kill -TERM "$server"
  wait "$runner" || fail "SIGTERM ended the server with status $?"
  server=''
}

[[ $("${run[@]}" "$container" -- id -u) != 0 ]] || fail "it runs as root"
! timeout 60 "${run[@]}" "$container" -- "${command[@]}" >"$scratch/log" 2>&1 || fail "it starts with no key"
grep -q MULLION_ADMIN_KEY "$scratch/log" || fail "with no key, it does not say to set one"

start
call PUT /apps/default '{"agents": {"assistant": {"prompt": "Be brief."}}}' >/dev/null
id=$(call POST /turns '{"agent": "assistant", "brief": "Hello"}' | node -p 'JSON.parse(fs.readFileSync(0)).id')
for page in docs studio; do curl --silent --fail --output /dev/null "$url/$page" || fail "/$page is missing"; done
stop
! "${run[@]}" "$container" -- "${health[@]}" 2>/dev/null || fail "the health check passes on a stopped server"

start
[[ $(curl --silent -H "authorization: Bearer $key" "$url/turns/$id") == *"Be brief."* ]] ||
  fail "the window did not outlive a restart"
stop

echo "The image works: Node $("${run[@]}" "$container" -- node --version), $(buildah images --format '{{.Size}}' "$image")."
