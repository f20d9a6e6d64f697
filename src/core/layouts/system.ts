import { fit } from "../fit.js";
import type { Layout } from "./layout.js";

/** Every section is in the system text, and history loses as little as it can. */
export const systemLayout: Layout = { name: "system", holdsStart: false, marksCache: false, fit };

/** The same for `format: "messages"`, where skills and memory are system messages of their own. */
export const messagesLayout: Layout = { ...systemLayout, name: "messages" };
