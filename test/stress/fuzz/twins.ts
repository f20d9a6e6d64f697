const ID = /[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}/g;
const CURSOR = /(?<="nextCursor":")[^"]+/g;
const STAMP = /(?<="(?:created|updated|finished|replaced)At":")[^"]+/g;

/** A server whose ids and cursors go by aliases such as `@12@`, which are the same on its twin. */
export class Twin {
  #values = [];
  #aliases = new Map();

  constructor(readonly server) {}

  /** The answer, with `shared`: its text as every twin should have it. */
  async send({ method, url, body, headers }) {
    const answer = await this.server.send(method, this.#reveal(url), body && this.#reveal(body), headers);
    const alias = (value) => this.#aliasOf(value);
    const shared = answer.text.replace(CURSOR, alias).replace(ID, alias).replace(STAMP, "");
    return Object.assign(answer, { shared });
  }

  #aliasOf(value) {
    if (!this.#aliases.has(value)) this.#aliases.set(value, `@${this.#values.push(value) - 1}@`);
    return this.#aliases.get(value);
  }

  #reveal(text) {
    return text.replace(/@(\d+)@/g, (alias, index) => this.#values[index] ?? alias);
  }
}

export function firstDifference(a, b) {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const around = (text) => text.slice(Math.max(0, at - 120), at + 120);
  return `${around(a)}\n  against ${around(b)}`;
}
