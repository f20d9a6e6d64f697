import { execFileSync } from "node:child_process";
import t from "tap";

t.test("the notes assistant runs its tool loops", async (t) => {
  const cwd = new URL("../../examples/notes", import.meta.url);
  const env = { PATH: process.env.PATH };
  const output = execFileSync(process.execPath, ["--import", "tsx", "main.ts"], {
    cwd,
    env,
    encoding: "utf8",
  });
  t.match(output, 'save_note {"text":"water the ferns"}\nSaved.');
  t.match(output, /I found:\n- book the Lisbon tram tour by 3 March\n\(\d+ tokens in, 8 past messages\)/);
});
