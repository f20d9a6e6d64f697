import { listOf } from "../rig/random.ts";

const PIECES = "$ { } ${ 1 0 a ${1} ${2} ${10} ${01} ${a} ${constructor} $ARGUMENTS _ $& {{ \0 \n é".split(
  " ",
);

/** A prompt, its variables and a turn's arguments, all made of placeholders and their parts. */
export function promptCase(random) {
  const text = (pieces) => listOf(random.below(pieces), () => random.pick(PIECES)).join("");
  const word = () => `w${text(3).replaceAll("\n", "")}`;
  return {
    prompt: `<${text(12)}>`,
    variables: { a: text(4) },
    args: listOf(random.below(3), word).join(" "),
  };
}

/** The slow, obvious way to fill a prompt: one character at a time, never looking at what was put in. */
export function filled({ prompt, variables, args }) {
  const values = new Map([
    ["$ARGUMENTS", args],
    ["${a}", variables.a],
  ]);
  let text = "";
  for (let rest = prompt; rest !== "";) {
    const [found, number] = /^(?:\$ARGUMENTS(?!\w)|\$\{a\}|\$\{([1-9]\d*)\}|[^])/.exec(rest);
    text += number ? (args.split(" ")[number - 1] ?? "") : (values.get(found) ?? found);
    rest = rest.slice(found.length);
  }
  return text;
}
