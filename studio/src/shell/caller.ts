import { createContext, useContext } from "react";
import type { Caller } from "../../../schemas/keys.js";

export const CallerContext = createContext<Caller>({ role: "read" });

/** Whether the key may run turns, register drafts and move labels. Controls for those are hidden otherwise. */
export const useMayWrite = (): boolean => useContext(CallerContext).role === "admin";
