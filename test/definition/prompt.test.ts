import fc from "fast-check";
import t from "tap";
import { splitPrompt } from "../../src/definition/prompt.js";

t.test("splits at arguments and puts variables in", async (t) => {
  t.same(splitPrompt("Be ${tone}. $ARGUMENTS/${2}", { tone: "calm" }), [
    { text: "Be calm. " },
    { argument: "all" },
    { text: "/" },
    { argument: 2 },
  ]);
});

t.test("leaves anything else as written", async (t) => {
  const text = "{{ a }} ${HOME} ${constructor} ${0} $1 ${ $ARGUMENTS_FILE $& ${}";
  t.same(splitPrompt(text, {}), [{ text }]);
});

t.test("does not scan a variable's value", async (t) => {
  t.same(splitPrompt("${a}", { a: "${b} $ARGUMENTS $&", b: "secret" }), [{ text: "${b} $ARGUMENTS $&" }]);
});

t.test("loses no character of any prompt", async (t) => {
  const pieces = fc.constantFrom("$", "{", "}", "${", "1", "0", "a", "$ARGUMENTS", "\n", "\0", "\ud800");
  const written = ({ text, argument }) => text ?? (argument === "all" ? "$ARGUMENTS" : `\${${argument}}`);
  const result = fc.check(
    fc.property(fc.array(pieces, { maxLength: 14 }), (parts) => {
      const prompt = parts.join("");
      return splitPrompt(prompt, {}).map(written).join("") === prompt;
    }),
    { seed: 1, numRuns: 3_000 },
  );
  t.equal(result.counterexample, null);
});
