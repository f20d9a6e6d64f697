import type { Caller } from "../../../schemas/keys.js";
import { useKey } from "../api/key.js";
import { useGet } from "../api/use-load.js";
import { Loaded } from "../ui/loaded.js";
import { CallerContext } from "./caller.js";
import { KeyForm } from "./key-form.js";
import { Workbench } from "./workbench.js";
import "./shell.css";

function Admitted() {
  const caller = useGet<Caller>("/caller");
  if (caller.value)
    return (
      <CallerContext.Provider value={caller.value}>
        <Workbench caller={caller.value} />
      </CallerContext.Provider>
    );
  return (
    <main>
      <Loaded load={caller}>{() => null}</Loaded>
    </main>
  );
}

export function Studio() {
  const { key, refused } = useKey();
  // Nothing that one key loaded stays on the screen under another.
  return refused ? <KeyForm refusedOne={key !== undefined} /> : <Admitted key={key} />;
}
