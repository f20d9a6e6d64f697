import { assembleProvider } from "../assemble.js";
import { counting } from "./count.js";
import { readMessages } from "./read.js";
import { dialect } from "./write.js";

export const bedrock = assembleProvider(readMessages, dialect, counting);
