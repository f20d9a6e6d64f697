import { useMemo } from "react";
import { useKey } from "../../api/key.js";
import { indent } from "../../text/json-text.js";
import { Card } from "../../ui/card.js";
import { CopyButton } from "../../ui/copy-button.js";
import { LongText } from "../../ui/long-text.js";
import { providerCurl, turnCurl } from "../../window/curl.js";
import { windowAt } from "../../window/shown-window.js";
import { exactPayload } from "./exact-payload.js";
import type { LoadedTurn } from "./use-turn.js";

function JsonCard({ title, json, curl }: { title: string; json: string; curl: string | undefined }) {
  const text = useMemo(() => indent(json), [json]);
  const buttons = (
    <>
      <CopyButton label="Copy JSON" text={() => json} />
      {curl && <CopyButton label="Copy as curl" text={() => curl} />}
    </>
  );
  return (
    <Card title={title} aside={buttons}>
      <div className="padded">
        <LongText text={text} lines={60} />
      </div>
    </Card>
  );
}

export function PayloadTab({ loaded: { turn, json }, step }: { loaded: LoadedTurn; step: number }) {
  const { payload, input } = useMemo(() => exactPayload(json, step), [json, step]);
  const { format, model } = windowAt(turn, step);
  const keyed = useKey().key !== undefined;
  return (
    <div className="payloads">
      <JsonCard
        title={format ? `Request for ${format}` : "Window"}
        json={payload}
        curl={providerCurl(format, model, payload)}
      />
      <JsonCard
        title="Sent to Mullion"
        json={input}
        curl={step === 0 ? turnCurl(location.origin, keyed, input) : undefined}
      />
    </div>
  );
}
