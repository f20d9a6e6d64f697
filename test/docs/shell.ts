// Shell examples are read, never given to a shell, so none can reach anything but the test's own service.

const WORD = /'([^']*)'|"([^"]*)"|(#.*)|(\n)|\\\n|(\S+)/g;

/** Each command as its words. Knows quotes, comments and continued lines. */
export function commandsOf(script) {
  const commands = [[]];
  for (const [, single, double, , lineEnd, bare] of script.matchAll(WORD)) {
    const word = single ?? double ?? bare;
    if (lineEnd) commands.push([]);
    else if (word !== undefined) commands.at(-1).push(word);
  }
  return commands.filter((words) => words.length > 0);
}

/** The request that a curl command makes of a service on the default port. */
export function readCurl([, ...words]) {
  const request = { method: undefined, path: undefined, body: undefined, headers: {} };
  while (words.length > 0) {
    const word = words.shift();
    if (word === "-X") request.method = words.shift();
    else if (word === "-d") request.body = words.shift();
    else if (word === "-H") {
      const [name, value] = words.shift().split(": ");
      request.headers[name.toLowerCase()] = value;
    } else if (word.startsWith("localhost:4141/")) request.path = word.slice("localhost:4141".length);
    else throw new Error(`Expected -X, -H, -d or localhost:4141/…, and found ${word}`);
  }
  // As curl does.
  if (request.body) request.headers["content-type"] ??= "application/x-www-form-urlencoded";
  return { ...request, method: request.method ?? (request.body ? "POST" : "GET") };
}
