import { useMemo } from "react";
import { useKey } from "../../api/key.js";
import { indent } from "../../text/json-text.js";
import { Card } from "../../ui/card.js";
import { CopyButton } from "../../ui/copy-button.js";
import { LongText } from "../../ui/long-text.js";
import { providerCurl, turnCurl } from "../../window/curl.js";
import { Warnings } from "../../window/warnings.js";
import { exactPayload } from "./exact-payload.js";
import type { LoadedWindow } from "./use-turn.js";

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

export function PayloadTab({ loaded: { window, json } }: { loaded: LoadedWindow }) {
  const { payload, input } = useMemo(() => exactPayload(json), [json]);
  const { format, model, step, receipt } = window;
  const keyed = useKey().key !== undefined;
  return (
    <>
      <Warnings warnings={receipt.warnings} />
      <div className="payloads">
        <JsonCard
          title={format ? `Request for ${format}` : "Window"}
          json={payload}
          curl={providerCurl(format, model, payload)}
        />
        <JsonCard
          title="Sent to Mullion"
          json={input}
          curl={step ? undefined : turnCurl(location.origin, keyed, input)}
        />
      </div>
    </>
  );
}
