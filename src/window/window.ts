import { callIdsOf, renameCalls, UniqueIds } from "../core/call-ids.js";
import { blocksOf } from "../core/layout.js";
import { type Overflow, windowOverflow } from "../core/overflow.js";
import type { Defect } from "../core/defect.js";
import { type HistoryReceipt, type Repair, type Warning, warningsFor } from "../core/receipt.js";
import { marksOf, measureReuse } from "../core/reuse.js";
import type { ShownExchange } from "../core/show.js";
import { TEXT_REPAIRED } from "../core/well-formed.js";
import { estimate } from "../tokens/estimate.js";
import { modelWarnings } from "../tokens/models.js";
import { itemsOf, type KnownTexts, type Rope, ropeOf } from "../base/rope.js";
import type { Cut, ReceiptHead, Trace } from "../records/window-record.js";
import { digest } from "../base/fingerprint.js";
import { type Identity, joinBlock, writePayload } from "./payload.js";
import { limitOf, type Plan } from "./plan.js";
import type { WrittenSection } from "./section-text.js";
import { stretchesOf } from "./stretches.js";
import { type PastExchange, writePast } from "./write-past.js";
import { listPiece, type WrittenTools } from "./write-tools.js";
import type { Writer } from "./writer.js";

/** What the fit chose, at an opening or a step. Counts are raw. */
export interface Chosen {
  readonly identity: Identity;
  readonly plan: Plan;
  readonly writer: Writer;
  readonly factor: number;
  readonly tools: WrittenTools;
  readonly sections: readonly WrittenSection[];
  readonly spend: { readonly system: number; readonly context: number };
  readonly kept: readonly PastExchange[];
  readonly history: HistoryReceipt;
  readonly cut: Cut;
  /** The brief and the loop. */
  readonly turn: ShownExchange;
  readonly turnCost: number;
  readonly reasoningFromSeq?: number;
  readonly warnings: readonly Warning[];
  readonly previous?: Trace;
}

/** A window, serialised for the reply and for its record. */
export interface Window {
  readonly payload: Rope;
  readonly receipt: ReceiptHead;
  readonly repairs: Rope;
  readonly sections: readonly WrittenSection[];
  /** Texts that the request holds too. */
  readonly known: KnownTexts;
  readonly tools: Rope;
  readonly trace: Trace;
}

export function writeWindow(chosen: Chosen): Window {
  const { identity, plan, writer, tools, sections, spend, kept, cut, previous } = chosen;
  const present = sections.filter(({ receipt }) => receipt.fit !== "dropped");
  const blocks = blocksOf(present, ({ receipt }) => receipt.id, plan.target).map(joinBlock);
  const context = blocks.find(({ place }) => place === "context");

  const ids = new UniqueIds();
  const past = writePast(kept, writer, ids);
  const ownRepairs: Repair[] = [...sectionRepairs(sections), ...chosen.turn.repairs];
  const renamed = ids.claim(callIdsOf(chosen.turn.shown));
  const shown = renamed ? renameCalls(chosen.turn.shown, renamed, ownRepairs) : chosen.turn.shown;
  const turn = writer.write(shown, true, context?.value());
  ownRepairs.push(...turn.repairs);

  const asMessages = plan.target.conversation === "messages";
  const historyCost = asMessages
    ? kept.reduce((sum, exchange) => sum + exchange.renderedBy(writer).cost, 0)
    : 0;
  const raw = {
    tools: tools.cost,
    system: spend.system,
    history: historyCost,
    context: spend.context,
    turn: chosen.turnCost,
  };
  const total = raw.tools + raw.system + raw.history + raw.context + raw.turn;

  const known = briefText(identity, sections);
  const parts = { identity, plan, writer, tools, present, blocks, past, shown, turn, known };
  const stretches = stretchesOf(parts, raw);
  const sameTurn = identity.step !== undefined;
  const reuse =
    previous &&
    measureReuse(
      { previous: previous.marks, current: stretches, evicted: cut.fromSeq > previous.cut.fromSeq, sameTurn },
      digest,
    );

  const counted = (tokens: number): number => estimate(tokens, plan.model, chosen.factor).inputTokens;
  const { inputTokens, maxInputTokens } = estimate(total, plan.model, chosen.factor);
  const repairLists = [tools.repairs, ...past.map(({ repairs }) => repairs), ownRepairs];
  const repairPieces = [tools.repairsPiece, ...past.map(({ repairsPiece }) => repairsPiece)];
  return {
    payload: writePayload(parts),
    receipt: {
      sections: sections.map(({ receipt }) => receipt),
      inputTokens,
      maxInputTokens,
      limitTokens: limitOf(plan),
      spend: apportion(raw, counted),
      calibration: chosen.factor,
      history: chosen.history,
      cache: {
        reusedTokens: counted(Math.min(reuse?.tokens ?? 0, total)),
        brokenBy: reuse?.brokenBy ?? null,
      },
      warnings: [...chosen.warnings, ...targetWarnings(plan, writer), ...warningsFor(repairLists)],
    },
    repairs: ropeOf([...itemsOf(repairPieces), ...itemsOf([listPiece(ownRepairs)])]),
    sections,
    known,
    tools: ropeOf(itemsOf(tools.specs)),
    trace: {
      target: plan.target,
      cut,
      marks: marksOf(stretches, digest),
      raw: { total, system: raw.system, context: raw.context },
      reasoningFromSeq: chosen.reasoningFromSeq,
    },
  };
}

/** The refusal of a window whose required parts do not fit. */
export function refuse(plan: Plan, factor: number, { needed, parts }: Overflow, atStep: boolean): Defect {
  return windowOverflow({
    ...plan.budget,
    agent: plan.agentName,
    neededTokens: estimate(needed, plan.model, factor).maxInputTokens,
    reserveTokens: atStep ? 0 : plan.budget.reserveTokens,
    rawTokens: needed,
    parts,
    atStep,
  });
}

function sectionRepairs(sections: readonly WrittenSection[]): Repair[] {
  return sections
    .filter(({ passage, receipt }) => passage.repaired && receipt.id !== "user")
    .map(({ receipt }) => ({
      ...TEXT_REPAIRED,
      message: `${TEXT_REPAIRED.message} It was in "${receipt.id}".`,
    }));
}

/** The brief stands in the reply, the body and the request, and is stored once for them all. */
function briefText({ brief }: Identity, sections: readonly WrittenSection[]): KnownTexts {
  const user = sections.at(-1);
  return brief && user?.passage.text === brief ? [[brief, user.text]] : [];
}

/** Calibrates the parts so that they still add up to the calibrated whole. */
function apportion(raw: ReceiptHead["spend"], counted: (tokens: number) => number): ReceiptHead["spend"] {
  let reached = 0;
  const next = (tokens: number): number => -counted(reached) + counted((reached += tokens));
  return {
    tools: next(raw.tools),
    system: next(raw.system),
    history: next(raw.history),
    context: next(raw.context),
    turn: next(raw.turn),
  };
}

function targetWarnings({ model }: Plan, { provider }: Writer): Warning[] {
  if (!provider || model.name !== undefined) return modelWarnings(model);
  const message =
    "No model is named, so the body names none, and the counts use OpenAI's framing with no margin.";
  return [{ code: "model-missing", message }];
}
