import { type ReactNode, useEffect } from "react";

interface Props {
  title: string;
  /** For the tab, where the title is a user's text: the browser's history would keep that. */
  tabTitle?: string;
  /** What kind of thing the title names. */
  eyebrow?: ReactNode;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, tabTitle = title, eyebrow, lead, actions, children }: Props) {
  useEffect(() => {
    document.title = `${tabTitle} · Mullion Studio`;
  }, [tabTitle]);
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
