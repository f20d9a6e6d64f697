import { useEffect, useRef } from "react";
import type { Problem } from "../../../schemas/common.js";

export function ProblemNote({ problem, retry }: { problem: Problem | undefined; retry?: () => void }) {
  const note = useRef<HTMLDivElement>(null);
  // One with no `retry` answers a control, which may be a screen away.
  const answersControl = retry === undefined;
  useEffect(() => {
    if (answersControl) note.current?.scrollIntoView({ block: "nearest" });
  }, [problem, answersControl]);
  if (!problem) return null;
  const unsaid = problem.issues?.filter((issue) => !problem.detail.includes(issue.message)) ?? [];
  return (
    <div ref={note} className="note bad" role="alert">
      <div className="row">
        <strong>{problem.title}</strong>
        {problem.defect && <code>{problem.defect}</code>}
        {retry && (
          <button type="button" className="small push" onClick={retry}>
            Try again
          </button>
        )}
      </div>
      <p>{problem.detail}</p>
      {unsaid.map((issue, index) => (
        <p key={index}>
          <code>{issue.path}</code> {issue.message}
        </p>
      ))}
    </div>
  );
}
