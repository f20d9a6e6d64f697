import { useState } from "react";
import { setKey } from "../api/key.js";
import { Field } from "../ui/field.js";
import { Form } from "../ui/form.js";
import { Logo } from "./logo.js";

export function KeyForm({ refusedOne }: { refusedOne: boolean }) {
  const [typed, setTyped] = useState("");
  const [fault, setFault] = useState(
    refusedOne ? "The server refused that key. It may be mistyped or revoked." : undefined,
  );

  function submit(): void {
    if (/^[ -~]+$/.test(typed.trim())) setKey(typed.trim());
    else setFault("Paste a key. It holds only ASCII characters.");
  }

  return (
    <main className="gate">
      <Form label="Key" className="card stack" onSubmit={submit}>
        <Logo />
        <h1>This server asks for a key</h1>
        <p className="muted">
          Use <code>MULLION_ADMIN_KEY</code>, or a key from <code>mullion keys</code>. It is kept in this tab
          until you close it.
        </p>
        <Field label="API key" fault={fault}>
          {(control) => (
            <input
              {...control}
              type="password"
              autoFocus
              autoComplete="off"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
            />
          )}
        </Field>
        <button className="primary">Open Studio</button>
      </Form>
    </main>
  );
}
