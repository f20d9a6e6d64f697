const WORDS = (
  "the of and to in that it is was for on with as at by from order account note meeting travel invoice " +
  "delivery coffee grinder morning Tuesday Lisbon budget report please could would change cancel refund " +
  "address number week before after because about should never always find write remember question answer"
).split(" ");
const FOREIGN = ["größer", "déjà", "заказ", "注文を確認", "会议记录", "طلب", "ऑर्डर", "🙂", "👩‍👩‍👧"];
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/** Choices and text that are the same for the same seed. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = Math.imul(seed, 0x9e3779b1) || 1;
  }

  /** From 0 up to, but not including, `bound`. */
  below(bound) {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return Math.floor(((this.#state >>> 0) / 2 ** 32) * bound);
  }

  chance(share) {
    return this.below(1e6) < share * 1e6;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  word(length) {
    return listOf(length, () => this.pick(LETTERS)).join("");
  }

  /** Common words, with numbers, made-up names and other scripts among them. No two texts are alike. */
  prose(words) {
    return listOf(words, () => {
      const kind = this.below(40);
      if (kind === 0) return this.word(3 + this.below(7));
      if (kind === 1) return String(this.below(100_000));
      if (kind === 2) return this.pick(FOREIGN);
      return this.pick(WORDS) + (kind < 6 ? "." : "");
    }).join(" ");
  }

  conversation(messages, words) {
    return listOf(messages, (index) => ({
      role: index % 2 ? "assistant" : "user",
      content: this.prose(words),
    }));
  }
}

export const listOf = (length, item) => Array.from({ length }, (_, index) => item(index));
export const mapOf = (length, value) =>
  Object.fromEntries(listOf(length, (index) => [`k${index}`, value(index)]));

/** Runs `work` for each number below `count`, `width` at a time. */
export async function inParallel(count, width, work) {
  let next = 0;
  async function worker() {
    while (next < count) await work(next++);
  }
  await Promise.all(listOf(width, worker));
}
