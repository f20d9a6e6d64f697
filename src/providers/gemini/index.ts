import { assembleProvider } from "../assemble.js";
import { counting } from "./count.js";
import { readMessages } from "./read.js";
import * as writing from "./write.js";

export const gemini = assembleProvider({ readMessages, ...writing, ...counting, signsPrefix: false });
