import { createRequire } from "node:module";
import type { Count } from "../core/message.js";
import type { Tokenizer } from "../core/model.js";

type Encoding = typeof import("gpt-tokenizer/encoding/o200k_base");

// Text that spells a special token, such as <|endoftext|>, is only text.
const AS_TEXT = { disallowedSpecial: new Set<string>() };

// The merge cache keeps whole input strings alive, so it is emptied after this much input.
const CHARS_BETWEEN_CLEARS = 1_000_000;

/** Counts with no cache. An encoding takes some 50 MB, so each is loaded when it is first used. */
export function loadTokenizer(name: Tokenizer): Count {
  const encoding = createRequire(import.meta.url)(`gpt-tokenizer/encoding/${name}`) as Encoding;
  let chars = 0;
  return (text) => {
    chars += text.length;
    if (chars > CHARS_BETWEEN_CLEARS) {
      encoding.clearMergeCache();
      chars = 0;
    }
    return encoding.countTokens(text, AS_TEXT);
  };
}
