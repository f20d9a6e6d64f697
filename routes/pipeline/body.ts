import type { Readable, Transform } from "node:stream";
import { createBrotliDecompress, createGunzip, createInflate } from "node:zlib";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { tooLarge } from "../../src/request/parse-request.js";
import type { Limits } from "../../src/core/limits.js";
import { Defect, figure } from "../../src/core/defect.js";
import { letOthersRun } from "../../src/base/pace.js";
import { type JsonLimits, readJson } from "../../src/request/read-json.js";
import { decode } from "./charset.js";
import { HttpDefect } from "./problem.js";
import type { Traffic } from "./traffic.js";

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;

const DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", createGunzip],
  ["x-gzip", createGunzip],
  ["deflate", createInflate],
  ["br", createBrotliDecompress],
]);

export function unsupportedType(): Defect {
  return new HttpDefect(415, "request-invalid", "Send JSON, with the header Content-Type: application/json.");
}

const LARGE_BODY_BYTES = 128 * 1024;

/** Reads every body as JSON. An empty one is left undefined. */
export function readBodies(app: FastifyInstance, limits: Limits & JsonLimits, traffic: Traffic): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", async (request: FastifyRequest, payload: Readable) => {
    if (request.is404) return undefined;
    const bytes = await receive(request, payload, limits, traffic);
    if (bytes.length === 0) return undefined;
    const type = request.headers["content-type"] ?? "";
    if (!JSON_TYPE.test(type)) throw unsupportedType();
    // Large bodies that end together would otherwise all start their work in one turn of the event loop.
    if (bytes.length > LARGE_BODY_BYTES) await letOthersRun();
    return readJson(await decode(bytes, type), limits);
  });
}

// A sender chooses the size of its chunks, and each costs some hundred bytes until it is joined to others.
const CHUNKS_UNJOINED = 1_024;

function receive(
  request: FastifyRequest,
  payload: Readable,
  limits: Limits,
  traffic: Traffic,
): Promise<Buffer> {
  if (Number(request.headers["content-length"]) > limits.bodyBytes) throw bodyTooLarge(limits);
  const decompressor = decompressorFor(request.headers["content-encoding"]);
  const source = decompressor ? payload.pipe(decompressor) : payload;

  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let [length, joined] = [0, 0];
    const refuse = (defect: Defect) => {
      source.off("data", take).off("end", end);
      payload.unpipe().resume();
      decompressor?.destroy();
      chunks.length = 0;
      reject(defect);
    };
    const take = (chunk: Buffer) => {
      length += chunk.length;
      const defect =
        length > limits.bodyBytes
          ? bodyTooLarge(limits)
          : request.flight && traffic.receive(request.flight, chunk.length);
      if (defect) return refuse(defect);
      chunks.push(chunk);
      if (chunks.length - joined >= CHUNKS_UNJOINED) chunks.push(Buffer.concat(chunks.splice(joined++)));
    };
    const end = () =>
      resolve(chunks.length === 1 ? (chunks.pop() as Buffer) : Buffer.concat(chunks.splice(0)));
    source.on("data", take).on("end", end);
    payload.on("error", () => refuse(new Defect("request-invalid", "The body ended early. Send it again.")));
    decompressor?.on("error", () => {
      refuse(
        new Defect(
          "request-invalid",
          "The body is not compressed as Content-Encoding says, or is cut short.",
        ),
      );
    });
  });
}

function bodyTooLarge({ bodyBytes }: Limits): Defect {
  return tooLarge("bodyBytes", `The body passes the limit bodyBytes, ${figure(bodyBytes)}.`);
}

function decompressorFor(header: string | undefined): Transform | undefined {
  const encoding = header?.toLowerCase();
  // Some clients put the charset here.
  if (!encoding || encoding === "identity" || encoding === "utf-8") return undefined;
  const create = DECOMPRESSORS.get(encoding);
  if (create) return create();
  throw new HttpDefect(415, "request-invalid", "Content-Encoding may be gzip, deflate or br, or left out.");
}
