import type { Conversation } from "./conversation.js";
import { HistoryPane } from "./history-pane.js";
import { MessageList } from "./message-list.js";
import { Pane } from "./pane.js";
import { ReceiptNotes } from "./receipt-notes.js";
import { SectionPane } from "./section-pane.js";
import { hasContext, placeSections, type ShownWindow } from "./shown-window.js";
import { ToolsPane } from "./tools-pane.js";

/** All that the model was given, in the prompt's order. */
export function Context({
  window,
  conversation: { past, loop },
}: {
  window: ShownWindow;
  conversation: Conversation;
}) {
  const { system, context, brief } = placeSections(window.sections, hasContext(window));
  const panes = (sections: typeof system) =>
    sections.map((section) => <SectionPane key={section.id} section={section} />);
  return (
    <>
      <ReceiptNotes title="Warnings" notes={window.receipt.warnings} />
      <ReceiptNotes title="Repairs" notes={window.receipt.repairs} />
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
        </ol>
      </section>
    </>
  );
}
