"""One streamed tool loop with OpenAI's Python SDK. It prints the answer as clients.js does."""

import json
import sys

from openai import OpenAI

NAME = "Python's openai"
client = OpenAI(base_url=sys.argv[1], api_key=sys.argv[2], default_headers={"Mullion-Session": NAME})
parameters = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
tools = [{"type": "function", "function": {"name": "weather", "parameters": parameters}}]
messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Weather in Oslo?"}]


def ask():
    with client.chat.completions.stream(model="gpt-4o", messages=messages, tools=tools) as stream:
        return stream.get_final_completion().choices[0].message


reply = ask()
call = reply.tool_calls[0]
city = json.loads(call.function.arguments)["city"]
messages += [reply, {"role": "tool", "tool_call_id": call.id, "content": f"Snow in {city}"}]
print(json.dumps({NAME: ask().content}))
