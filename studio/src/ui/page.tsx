import { type ReactNode, useEffect } from "react";

interface Props {
  title: string;
  /** What kind of thing the title names. */
  eyebrow?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, eyebrow, lead, actions, children }: Props) {
  useEffect(() => {
    document.title = `${title} · Mullion Studio`;
  }, [title]);
  return (
    <div className="stack">
      <div className="page-head">
        <div className="row">
          {eyebrow && <span className="eyebrow">{eyebrow} /</span>}
          <h1>{title}</h1>
        </div>
        {actions && <div className="row">{actions}</div>}
        {lead && <div className="page-lead">{lead}</div>}
      </div>
      {children}
    </div>
  );
}
