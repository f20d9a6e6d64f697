import type { AdviceList } from "../../../../schemas/usage.js";
import { path } from "../../api/url.js";
import { useGet } from "../../api/use-load.js";
import { href } from "../../shell/location.js";
import { count, dollars } from "../../text/format.js";
import { Card } from "../../ui/card.js";
import { Link } from "../../ui/link.js";
import { Loaded } from "../../ui/loaded.js";

export function AdviceCard({ app }: { app: string }) {
  const advice = useGet<AdviceList>(path`/apps/${app}/advice`);
  return (
    <Card title="Advice" aside="From the latest turns, whatever the period">
      <Loaded load={advice}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="padded muted">These turns show nothing worth changing.</p>
          ) : (
            <ul className="divided">
              {items.map(({ code, agent, message, savedTokens, savedUsd, turns }, index) => (
                <li key={index} className="padded">
                  <div className="row">
                    <strong>{agent ?? "No agent"}</strong> <span className="badge">{code}</span>
                    <Link
                      className="push"
                      to={href("turns", { app, agent, cut: code === "often-cut" ? "true" : undefined })}
                    >
                      {count(savedTokens, "token")}
                      {savedUsd !== undefined && ` (${dollars(savedUsd)})`} over {count(turns, "turn")}
                    </Link>
                  </div>
                  <p className="muted">{message}</p>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}
