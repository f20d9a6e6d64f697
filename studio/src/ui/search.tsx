import { hrefWith, navigate, usePlace } from "../shell/location.js";
import { TextField } from "./field.js";
import { Form } from "./form.js";
import { useDraft } from "./use-draft.js";

/** Sets `q` in the address. */
export function Search({ placeholder }: { placeholder: string }) {
  const applied = usePlace().param("q") ?? "";
  const [typed, setTyped] = useDraft(applied);
  return (
    <Form
      label="Search the list"
      className="filters"
      onSubmit={() => navigate(hrefWith({ q: typed.trim() }))}
    >
      <TextField label="Search" type="search" placeholder={placeholder} value={typed} onChange={setTyped} />
      <button>Find</button>
    </Form>
  );
}
