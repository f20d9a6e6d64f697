import t from "tap";
import { TermIndex } from "../../src/search/term-index.js";
import { queryTermsOf, tally, termsOf } from "../../src/search/terms.js";

const finds = (query, text) => queryTermsOf(query).some((term) => termsOf(text).includes(term));

t.test("terms have no case, accents or endings, and common words are none", async (t) => {
  t.same(termsOf("The Cafés were PAINTED, by Zoë: order #W123_4."), "cafe paint zoe order w123 4".split(" "));
});

t.test("finds a word in a script without spaces, and nothing by a chance character", async (t) => {
  t.ok(finds("花生", "我对花生酱过敏"));
  t.ok(finds("我的猫几岁了", "我养了一只猫"));
  t.ok(finds("ラーメンはどこ", "昨日ラーメン屋に行った"));
  t.ok(finds("고양이는", "우리 고양이가 아파요"));
  t.ok(finds("กาแฟ", "ฉันชอบดื่มกาแฟทุกเช้า"));
  t.ok(finds("iphone", "我买了iPhone手机"));
  t.notOk(finds("量子", "我的孩子"));
  t.notOk(finds("我的车", "我家的孩子"));
});

t.test("texts that are left out have no effect on the scores of the others", async (t) => {
  const scoresOf = (texts, among?) => {
    const index = new TermIndex();
    for (const text of texts) index.add(tally(termsOf(text)));
    return [...index.match(tally(termsOf("red boat")), among).scores];
  };
  const texts = ["a red boat", "a red car", "a blue car"];
  const [both, one, none] = scoresOf(texts);
  t.ok(both > one && one > 0);
  t.equal(none, 0);
  t.same(scoresOf([...texts, "boat boat boat"], Uint8Array.of(1, 1, 1, 0)), [both, one, 0, 0]);
});
