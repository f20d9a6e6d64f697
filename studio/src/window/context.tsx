import type { JsonObject } from "../text/json.js";
import type { SplitMessages } from "./split-messages.js";
import { HistoryPane } from "./history-pane.js";
import { MessageList } from "./message-list.js";
import { Pane } from "./pane.js";
import { Warnings } from "./warnings.js";
import { RecallSources } from "./recall-sources.js";
import { RepairsPane } from "./repairs-pane.js";
import { SectionPane, titleOf } from "./section-pane.js";
import { hasContext, placeSections, type ShownWindow } from "./shown-window.js";
import { ToolsPane } from "./tools-pane.js";
import { handlesIn, WholeText } from "./whole-text.js";

/** All that the model was given, in the prompt's order. */
export function Context({
  window,
  request,
  messages: { past, loop },
}: {
  window: ShownWindow;
  /** The request that opened its turn. */
  request: JsonObject;
  messages: SplitMessages;
}) {
  const { system, context, brief } = placeSections(window.sections, hasContext(window));
  const panes = (sections: typeof system) =>
    sections.map((section) => (
      <SectionPane
        key={section.id}
        section={section}
        title={titleOf(section.id, request)}
        receipt={window.receipt}
      >
        {section.id === "recall" && <RecallSources window={window} />}
        {section.id === "conversation" &&
          handlesIn(section.text).map((handle) => (
            <WholeText key={handle} turn={window.id} handle={handle} />
          ))}
      </SectionPane>
    ));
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
          {brief && panes([brief])}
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
              <MessageList messages={loop} latest={20} turn={window.id} />
            </Pane>
          )}
          <RepairsPane repairs={window.receipt.repairs} />
        </ol>
      </section>
    </>
  );
}
