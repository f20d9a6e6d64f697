import t from "tap";
import { mullion } from "../support/command.js";
import { startApp } from "../support/turns.js";

t.test("usage and advice print tables, JSON and CSV, in which users' text stays text", async (t) => {
  const app = await startApp(t, { agents: { "=evil": { prompt: "Help." } } });
  const documents = [{ text: "word ".repeat(900) }];
  for (const subject of ['=HYPERLINK("x")', "a;=1\n\u001b[2J", undefined]) {
    const budget = { contextTokens: 500, outputTokens: 100 };
    const turn = await app.open({
      agent: "=evil",
      subject,
      model: subject ? "gpt-4o" : "mine",
      documents,
      budget,
    });
    await app.finish(turn, [], { usage: { inputTokens: subject?.[0] === "=" ? 2000 : 1000 } });
    await app.ok("POST", `/turns/${turn.id}/feedback`, { name: "thumbs", value: -1 });
  }
  const url = await app.listen();
  const run = (...args) => mullion([...args, "--url", url]);

  const csv = await run("usage", "--group-by", "subject", "--csv");
  t.strictSame(csv.stdout.split("\n"), [
    "key,turns,calls,inputTokens,cachedTokens,cacheWriteTokens,outputTokens,cutTurns,reasoningTokens,costUsd,unpricedCalls,feedback.thumbs.count,feedback.thumbs.mean",
    `"'=HYPERLINK(""x"")",1,1,2000,0,0,0,1,0,0.005,0,1,-1`,
    '"a;=1',
    '\u001b[2J",1,1,1000,0,0,0,1,0,0.0025,0,1,-1',
    ",1,1,1000,0,0,0,1,0,0,1,1,-1",
    "",
  ]);
  const shown = await run("usage", "--group-by", "subject", "--since", "2020-01-01");
  t.match(shown, {
    code: 0,
    stdout: /^Total +3 +3 +4,000 .* \$0.0075 +-1.00$/m,
    stderr: /leaves out 1 call with/,
  });
  t.match(shown.stdout, "a;=1\\n\\u001b[2J");
  t.match(JSON.parse((await run("usage", "--json")).stdout), {
    items: [{ turns: 3 }],
    total: { costUsd: 0.0075 },
  });
  t.match((await run("advice")).stdout, /^often-cut +=evil +3 .*\n {2}History or sections fell out/m);
  t.match((await run("advice", "--csv")).stdout, /^often-cut,"'=evil",/m);
});
