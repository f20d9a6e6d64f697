import { useRef, useState } from "react";
import type { Problem } from "../../../schemas/common.js";
import { problemOf } from "./http.js";

export interface Action {
  readonly busy: boolean;
  readonly problem?: Problem;
  run(work: () => Promise<void>): void;
}

/** Work that a person starts. One runs at a time, so a double click does not write twice. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  const running = useRef(false);

  async function run(work: () => Promise<void>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, problem: problemOf(error) });
    } finally {
      running.current = false;
    }
  }

  return { ...state, run: (work) => void run(work) };
}
