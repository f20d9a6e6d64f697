import { get_encoding } from "tiktoken";

const o200k = get_encoding("o200k_base");

/** A count by a tokenizer that the service does not use. */
export const trueCount = (text) => o200k.encode_ordinary(text).length;

/** What OpenAI bills for plain text messages: 4 a message, and 3. */
export const trueBill = (texts) => texts.reduce((sum, text) => sum + trueCount(text) + 4, 3);
