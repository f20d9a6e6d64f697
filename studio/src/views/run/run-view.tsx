import { useEffect, useState } from "react";
import type { StudioModel } from "../../../../schemas/studio.js";
import { useGet } from "../../api/use-load.js";
import { useMayWrite } from "../../shell/caller.js";
import { href, navigate, usePlace } from "../../shell/location.js";
import { tabStorage } from "../../shell/storage.js";
import { Empty } from "../../ui/empty.js";
import { Loaded } from "../../ui/loaded.js";
import { type TurnHead, useTurn } from "../turn/use-turn.js";
import { Bench } from "./bench.js";
import { BLANK_INPUT, inputFrom, isConversation, type RunInput } from "./run-input.js";

/**
 * What the tab keeps of Run: the id of the last turn that was run or, before there is one, what was typed into
 * a blank form. Never a recorded turn's text, which an erasure could not reach here.
 */
type Left = Partial<RunInput> & { readonly turn?: string };

const resumed = (turn: TurnHead): RunInput =>
  isConversation(turn) ? { ...inputFrom(turn), session: turn.session ?? "", brief: "" } : inputFrom(turn);

function Run({ app, model }: { app: string; model: StudioModel }) {
  const { param } = usePlace();
  const [{ from, turn, version, typed }] = useState(() => {
    const { turn: last, ...fields } = JSON.parse(tabStorage.read(`run.${app}`) ?? "{}") as Left;
    return { from: param("from"), turn: param("turn") ?? last, version: param("version"), typed: fields };
  });
  useEffect(() => {
    if (!from && turn && !new URLSearchParams(location.search).has("turn"))
      navigate(href("run", { app, turn, version }), { replace: true });
  }, [app, from, turn, version]);
  const source = useTurn(from ?? turn);

  const isBlank = (from ?? turn) === undefined || source.problem?.defect === "not-found";
  const bench = (start: RunInput) => (
    <Bench
      app={app}
      model={model}
      start={{ ...start, version: version ?? start.version }}
      isBlank={isBlank}
      keep={(left: Left) => tabStorage.write(`run.${app}`, JSON.stringify(left))}
    />
  );
  if (isBlank) return bench({ ...BLANK_INPUT, ...typed });
  return (
    <Loaded load={source}>{(loaded) => bench(from ? inputFrom(loaded.turn) : resumed(loaded.turn))}</Loaded>
  );
}

export function RunView({ app }: { app: string }) {
  const model = useGet<StudioModel>("/studio/model");
  return useMayWrite() ? (
    <Loaded load={model}>{(value) => <Run app={app} model={value} />}</Loaded>
  ) : (
    <Empty title="Running a turn needs an admin key">This key may only read.</Empty>
  );
}
