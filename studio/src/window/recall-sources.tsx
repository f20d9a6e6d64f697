import type { Turn } from "../../../schemas/turn.js";
import { href } from "../shell/location.js";
import { Link } from "../ui/link.js";

/** Where each recalled message is stored, best first. */
export function RecallSources({ window: { app, receipt } }: { window: Turn }) {
  return (
    <ul className="row hint" aria-label="Recalled from">
      {receipt.recall?.map(({ session, seq, score }) => (
        <li key={`${seq} ${session}`}>
          <Link to={href("sessions", { app, session, tab: "messages", seq })} title={`Score ${score}`}>
            {session} #{seq}
          </Link>
        </li>
      ))}
    </ul>
  );
}
