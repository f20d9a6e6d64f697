import type { SplitMessages } from "./split-messages.js";
import { HistoryPane } from "./history-pane.js";
import { MessageList } from "./message-list.js";
import { Pane } from "./pane.js";
import { Warnings } from "./warnings.js";
import { RepairsPane } from "./repairs-pane.js";
import { SectionPane } from "./section-pane.js";
import { hasContext, placeSections, type ShownWindow } from "./shown-window.js";
import { ToolsPane } from "./tools-pane.js";

/** All that the model was given, in the prompt's order. */
export function Context({
  window,
  messages: { past, loop },
}: {
  window: ShownWindow;
  messages: SplitMessages;
}) {
  const { system, context, brief } = placeSections(window.sections, hasContext(window));
  const panes = (sections: typeof system) =>
    sections.map((section) => <SectionPane key={section.id} section={section} />);
  return (
    <>
      <Warnings warnings={window.receipt.warnings} />
      <section className="card">
        <h2 className="unseen">Sections</h2>
        <ol className="panes divided">
          <ToolsPane window={window} />
          {panes(system)}
          <HistoryPane window={window} messages={past} />
          {panes(context)}
          {brief && <SectionPane section={brief} />}
          {window.attachments?.length ? (
            <Pane id="attachments" kind="turn">
              <pre>
                {window.attachments
                  .map(({ kind, name, mediaType, url }) => `${kind} ${name ?? url ?? mediaType ?? ""}`)
                  .join("\n")}
              </pre>
            </Pane>
          ) : null}
          {loop.length > 0 && (
            <Pane id="loop" kind="turn">
              <MessageList messages={loop} latest={20} />
            </Pane>
          )}
          <RepairsPane repairs={window.receipt.repairs} />
        </ol>
      </section>
    </>
  );
}
