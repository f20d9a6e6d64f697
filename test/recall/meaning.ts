import { Embedder } from "../../src/runtime/embeddings/embedder.js";
import { startRuntime } from "../../src/runtime/runtime.js";
import { openStore } from "../../src/store/index.js";
import { mockUpstream, sendJson } from "../upstream/mock-upstream.js";
import { startRecall } from "./fixture.js";

const TOPICS = [/car|vehicle|汽车/i, /dog|puppy/i, /rain|weather/i];

/** A text points at its topics, or else away from all of them. The model "other" has them in another order. */
function vectorOf(text, model) {
  const topics = TOPICS.map((topic) => Number(topic.test(text)));
  return [...(model === "other" ? topics.reverse() : topics), Number(!topics.includes(1))];
}

export const EMBEDDINGS = { upstream: "local", model: "mini" };

/** An endpoint whose `fault(response, rows, texts)`, while it is set, answers true where it has answered instead. */
export async function mockEmbeddings(t) {
  const mock = await mockUpstream(t, (response, { body: { input, model } }) => {
    const data = input.map((text, index) => ({ index, embedding: vectorOf(text, model) }));
    if (!mock.fault?.(response, data, input)) sendJson(response, { data });
  });
  mock.texts = () => mock.calls.flatMap(({ body }) => body.input);
  return mock;
}

/** A replica whose background runs only in `embedAll`. */
export async function startMeaning(t, mock, definition = {}, db?) {
  let clock = Date.now();
  const runtime = startRuntime({
    store: await openStore(db),
    upstreams: { local: { url: mock.url } },
    now: () => clock++,
  });
  const app = await startRecall(t, { defaults: { embeddings: EMBEDDINGS }, ...definition }, { runtime });
  t.teardown(() => runtime.store.close());
  const errors = [];
  const embedder = new Embedder(runtime, (error) => errors.push(error));
  async function embedAll() {
    clock += 60_000;
    while (await embedder.embedSome());
  }
  return { ...app, errors, embedAll };
}
