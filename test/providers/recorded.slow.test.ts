import t from "tap";
import { Listener } from "../../src/runtime/gateway/listener.js";
import { needsData, readDataLines } from "../support/needs.js";
import { meaningOf } from "./meaning.js";
import { FIND } from "./samples.js";
import { checkedWindows, repairsOf } from "./windows.js";

/** Two recordings are of a test server that echoes the request's path, and one is a stream that ends in an error. */
const holdsReply = ({ vendor, stream = "" }) => vendor !== "workers.dev" && !/^event: error$/m.test(stream);

const FILLERS = /\[(No reply|Attached|No output|Empty message|The conversation begins\.)\]/;
const messagesIn = (body) =>
  [body.messages ?? body.input ?? body.contents]
    .flat()
    .map((each) => (typeof each === "string" ? { role: "user", content: each } : each));
function withoutPrompt(messages) {
  const first = messages.findIndex(({ role }) => role !== "system" && role !== "developer");
  return first < 0 ? [] : messages.slice(first);
}
const using = ({ format, model }) => ({ format, model, tools: [FIND], budget: { contextTokens: 2_000_000 } });

/** What a window says before its brief, less the fillers that keep it valid. */
function pastOf({ request, system }) {
  const text = JSON.stringify(
    messagesIn(request)
      .filter(({ content }) => content !== system)
      .slice(0, -1),
  );
  return meaningOf(JSON.parse(text.replace(new RegExp(FILLERS, "g"), "")));
}

async function replyStreamed(format, stream) {
  const listener = new Listener(format, Infinity);
  listener.add(Buffer.from(stream));
  return (await listener.heard()).reply;
}

function replyIn(entry) {
  const { role, type, choices, candidates, output } = entry;
  if (role ?? type) return [entry];
  if (choices) return [choices[0].message];
  return output ? [output.message ?? output].flat() : [{ role: "model", ...candidates?.[0].content }];
}

/** Runs `check` on each call, and answers those for which it threw or gave a fault. */
async function faultsOf(calls, check) {
  const faults = [];
  for (const [index, recorded] of calls.entries()) {
    const fault = await check(recorded, index).catch((error) => error.message);
    if (fault) faults.push(`${recorded.vendor} ${recorded.model}: ${fault}`.slice(0, 300));
  }
  return faults;
}

function firstDifference(given, sent) {
  const at = given.findIndex((line, index) => line !== sent[index]);
  return at >= 0 && `${given[at].slice(0, 90)} became ${sent[at]?.slice(0, 90)}`;
}

t.test("recorded replies are taken, and are in the session's next window", needsData(), async (t) => {
  const { open, finish } = await checkedWindows(t);
  const calls = readDataLines("calls.jsonl").filter(holdsReply);
  t.equal(calls.length, 750);
  const faults = await faultsOf(calls, async ({ response, stream, ...recorded }, index) => {
    const messages = response ? [response] : await replyStreamed(recorded.format, stream);
    const turn = { ...using(recorded), session: `s${index}` };
    await finish((await open(turn)).id, {
      providerMessages: { format: recorded.format, messages },
    });
    return firstDifference(meaningOf(messages.flatMap(replyIn)), pastOf(await open(turn)).slice(1));
  });
  t.comment(`${calls.length - faults.length} of ${calls.length} replies`);
  t.strictSame(faults, []);
});

t.test("recorded conversations keep their meaning in their own format", needsData(), async (t) => {
  const { open } = await checkedWindows(t);
  const calls = readDataLines("calls.jsonl");
  const faults = await faultsOf(calls, async ({ request, ...recorded }) => {
    const messages = withoutPrompt(messagesIn(request));
    const providerHistory = { format: recorded.format, messages };
    const turn = await open({ ...using(recorded), dryRun: true, providerHistory });
    let [given, sent] = [meaningOf(messages), pastOf(turn)];
    const repairs = repairsOf(turn);
    // A result whose call only the provider holds is left out, with a repair, unless it comes through the gateway.
    if (repairs.includes("result-stray"))
      return !(request.previous_response_id ?? request.conversation) && "a stray";
    if (repairs.includes("attachment-moved"))
      sent = sent.filter((line) => !line.includes("[Theattachmentsfollow"));
    if (repairs.includes("result-moved")) [given, sent] = [given.sort(), sent.sort()];
    return firstDifference(given, sent) || firstDifference(sent, given);
  });
  t.comment(`${calls.length - faults.length} of ${calls.length} conversations`);
  t.strictSame(faults, []);
});
