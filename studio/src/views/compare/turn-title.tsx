import { href } from "../../shell/location.js";
import { shortId, shortVersion } from "../../text/format.js";
import { Time } from "../../ui/figures.js";
import { Link } from "../../ui/link.js";
import type { TurnHead } from "../turn/use-turn.js";

export function TurnTitle({ label, turn }: { label: string; turn: TurnHead }) {
  return (
    <>
      <h2>{label}</h2>
      <Link to={href("turn", { app: turn.app, turn: turn.id })}>turn {shortId(turn.id)}</Link>
      <span className="muted">
        <Time at={turn.createdAt} /> · version {shortVersion(turn.version)}
      </span>
    </>
  );
}
