"""Writes the samples that fit.ts reads, each with its count in other vendors' vocabularies.

    pip install ctok django tiktoken "tokenizers<0.24"  # on Python 3.12
    python bench/vocabularies/count-samples.py DATA_DIR TOKENIZER_DIR > samples.jsonl

TOKENIZER_DIR holds the tokenizer.json of Gemma 3 (as gemini.json), Llama 3.1 (llama.json), Qwen 3 (qwen.json)
and DeepSeek V3 (deepseek.json), and Mistral's tekken.json (mistral.json). The translations of GLib, GTK 3 and iso-codes must be installed.
"""

import base64, gettext, json, random, sys, uuid
from pathlib import Path

import ctok, django, tiktoken
from tokenizers import Tokenizer

data, tokenizers = map(Path, sys.argv[1:])
LOCALES = Path("/usr/share/locale")
# What Anthropic's counter adds around one user message.
FRAMES = {"claude": ("claude-opus-4-5", "4.5", 7), "claudeFiner": ("claude-opus-4-7", "4.7", 11)}


def published(name):
    file = tokenizers / f"{name}.json"
    if name != "mistral":
        tokenizer = Tokenizer.from_file(str(file))
        return lambda text: len(tokenizer.encode(text, add_special_tokens=False))
    config, vocab = map(json.loads(file.read_text()).get, ["config", "vocab"])
    used = vocab[: config["default_vocab_size"] - config["default_num_special_tokens"]]
    ranks = {base64.b64decode(token["token_bytes"]): token["rank"] for token in used}
    encoding = tiktoken.Encoding(name, pat_str=config["pattern"], mergeable_ranks=ranks, special_tokens={})
    return lambda text: len(encoding.encode_ordinary(text))


def translations(file):
    try:
        return [text for key, text in gettext.GNUTranslations(file.open("rb"))._catalog.items() if key]
    except IndexError:  # Its header is malformed.
        return []


def parts(kind, name, texts, most, size=2500):
    text = "\n".join(dict.fromkeys(texts))
    starts = range(0, len(text) - size, max(size, len(text) // most))
    return [{"kind": kind, "name": name or f"{kind} {at}", "text": text[at : at + size]} for at in starts]


def samples():
    yield from map(json.loads, (data / "usage/claude-texts.jsonl").open())
    # Translated interfaces have scripts that those texts lack, such as Korean, Hebrew and Gujarati.
    catalogues = {}
    for root, name in [(Path(django.__file__).parent, "django"), (LOCALES, "glib20"), (LOCALES, "gtk30-properties")]:
        for file in sorted(root.glob(f"**/LC_MESSAGES/{name}.mo")):
            catalogues.setdefault(file.parts[-3], []).append(file)
    for locale, files in sorted(catalogues.items()):
        texts = [text for file in files for text in translations(file)]
        yield from parts("interface", locale, [text for text in texts if len(text) > 15 and "%" not in text], 4)
    # For some, there are only the names of countries.
    for locale in ["am", "dv", "dz", "ha", "lo", "si", "so", "yo"]:
        names = translations(LOCALES / locale / "LC_MESSAGES/iso_3166-1.mo")
        yield from parts("interface", locale, [" ".join(names)], 3, 700)

    read = lambda path: json.loads((data / path).read_text())
    chats = [m for name in ["airline", "retail"] for chat in read(f"conversations/{name}.json")["conversations"] for m in chat]
    said = lambda messages, *roles: [m["content"] for m in messages if m["role"] in roles and m.get("content")]
    coding = read("conversations/coding.json")
    yield from parts("english", None, said(chats + coding, "user", "assistant"), 120)
    short = sorted({text for text in said(chats + coding, "user") if len(text) < 120})
    yield from ({"kind": "short", "text": text} for text in short)
    yield from parts("markdown", None, [file.read_text() for file in sorted(data.glob("skills/*/SKILL.md"))], 40)
    yield from parts("json", None, said(chats, "tool") + [json.dumps(tool) for tool in read("catalogues/mcp.json")["tools"]], 120)
    yield from parts("output", None, said(coding, "tool"), 80)

    random.seed(1)
    for make in [
        lambda: str(uuid.UUID(int=random.getrandbits(128))),
        lambda: base64.b64encode(random.randbytes(57)).decode(),
        lambda: ",".join(f"{random.lognormvariate(5, 3):.2f}" for _ in range(8)),
        lambda: "ok " + "".join(chr(random.randint(0x1F300, 0x1F64F)) for _ in range(3)),
    ]:
        yield from parts("generated", None, [make() for _ in range(2000)], 6, 1000)


counters = {name: published(name) for name in ["gemini", "llama", "qwen", "deepseek", "mistral"]}
for sample in samples():
    text, billed = sample["text"], sample.pop("inputTokens", None)
    counts = {name: count(text) for name, count in counters.items()}
    for name, (model, version, frame) in FRAMES.items():
        counts[name] = (billed[model] if billed else ctok.token_count(text, version)) - frame
    print(json.dumps({**sample, "counts": counts}))
