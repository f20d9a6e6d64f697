// A module hook: in a test file, `import t from "tap"` gives the subtest that together.ts made for that file.

/** @type {import("node:module").ResolveHook} */
export function resolve(specifier, context, next) {
  if (specifier !== "tap" || !context.parentURL?.endsWith(".test.ts")) return next(specifier, context);
  const source = `export default globalThis.rootOfTestFile; // for ${context.parentURL}`;
  return { url: `data:text/javascript,${encodeURIComponent(source)}`, shortCircuit: true };
}
