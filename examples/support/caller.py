"""One support turn through Mullion, with its whole tool loop. Standard library only.

    mullion serve examples/support
    python3 examples/support/caller.py "Where is my grinder?"

Set OPENAI_BASE_URL (with OPENAI_API_KEY and OPENAI_MODEL as needed) to use a model behind any
OpenAI-compatible endpoint. Without it, a scripted stand-in plays the model.
"""

import json
import os
import sys
import urllib.error
import urllib.request

MULLION_URL = os.environ.get("MULLION_URL", "http://127.0.0.1:4141").rstrip("/")
MODEL_URL = os.environ.get("OPENAI_BASE_URL", "").rstrip("/")
MAX_STEPS = 8

ORDERS = [
    {"number": "K-1042", "items": ["Burr grinder"], "status": "shipped", "warehouse": "LDS-2"},
    {"number": "K-0977", "items": ["Huila 250 g", "Paper filters"], "status": "delivered", "warehouse": "LDS-1"},
]
SCANS = [{"place": "Leeds depot", "date": "Monday"}, {"place": "Bristol depot", "date": "Tuesday"}]


def http(url, key, body=None):
    headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {key}"} if key else {})}
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(urllib.request.Request(url, data, headers), timeout=120) as response:
        return json.load(response)


def mullion(path, body=None):
    return http(MULLION_URL + path, os.environ.get("MULLION_KEY"), body)


TOOLS = {
    "find_orders": lambda limit=10: {"orders": ORDERS[:limit]},
    "track_parcel": lambda order: {"order": order, "scans": SCANS, "expected": "Thursday"},
    "hand_off": lambda summary: {"ticket": 5531},
}


def run_tool(call):
    print("tool:", call["function"]["name"], call["function"]["arguments"])
    message = {"role": "tool", "toolCallId": call["id"]}
    try:
        result = TOOLS[call["function"]["name"]](**json.loads(call["function"]["arguments"] or "{}"))
    except Exception as error:  # Models make bad calls, and can mend them when told.
        return {**message, "content": repr(error), "isError": True}
    return {**message, "content": result if isinstance(result, str) else json.dumps(result)}


def stand_in(request):
    """Lists the orders, tracks the first, and repeats what it was shown."""
    last = request["messages"][-1]
    if last["role"] == "user":
        name, arguments = "find_orders", {}
    elif last["content"].startswith("K-"):
        name, arguments = "track_parcel", {"order": last["content"].split(":")[0]}
    else:
        return {"role": "assistant", "content": "It is on its way. " + last["content"]}
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{len(request['messages'])}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def ask_model(request):
    """The model's message, and the usage to report where there is any."""
    if not MODEL_URL:
        return stand_in(request), None
    answer = http(MODEL_URL + "/chat/completions", os.environ.get("OPENAI_API_KEY"), request)
    usage = answer.get("usage")
    return answer["choices"][0]["message"], usage and {"inputTokens": usage["prompt_tokens"]}


def converse(brief):
    turn = mullion("/turns", {
        "agent": "support",
        "scope": {"displayName": "Ada", "plan": "plus", "customerId": "cus_8841"},
        "subject": "cus_8841",
        "session": "ada-web-chat",
        "brief": brief,
        "format": "openai-chat",
        "model": os.environ.get("OPENAI_MODEL", "gpt-4o-mini"),
    })
    for _ in range(MAX_STEPS):
        print("window: {inputTokens} of {limitTokens} tokens".format(**turn["receipt"]))
        message, usage = ask_model(turn["request"])
        reply = {"providerMessages": {"format": "openai-chat", "messages": [message]}, "usage": usage}
        if not message.get("tool_calls"):
            mullion(f"/turns/{turn['id']}/finish", reply)
            return message["content"]
        # A call to a built-in is sent with no result, and Mullion answers it.
        builtins = {tool["name"] for tool in turn["tools"] if tool.get("builtin")}
        results = [run_tool(call) for call in message["tool_calls"] if call["function"]["name"] not in builtins]
        turn = mullion(f"/turns/{turn['id']}/steps", {**reply, "messages": results})
    sys.exit(f"The model was still calling tools after {MAX_STEPS} steps. The session is unchanged.")


if __name__ == "__main__":
    try:
        print(converse(" ".join(sys.argv[1:]) or "Where is my grinder?"))
    except urllib.error.HTTPError as error:
        sys.exit(f"{error.url} answered {error.code}: {error.read().decode()}")
    except urllib.error.URLError as error:
        sys.exit(f"No answer ({error.reason}). Is the server running at {MULLION_URL}?")
