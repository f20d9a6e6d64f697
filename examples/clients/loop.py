"""Registers an app, runs a tool loop, reads the window back and handles a refusal. See docs/api.md."""

import json
import os

import mullion_client as mullion

config = mullion.Configuration(host=os.environ["MULLION_URL"])
config.access_token = os.environ.get("MULLION_KEY")
client = mullion.ApiClient(config)
apps, turns = mullion.AppsApi(client), mullion.TurnsApi(client)

apps.put_app("weather", mullion.Definition(
    ambient=mullion.AmbientDefinition(
        scope={"type": "object", "required": ["city"], "properties": {"city": {"type": "string"}}},
        sections=[mullion.AmbientSectionDefinition(id="place", text="The user is in {{ scope.city }}.")],
    ),
    tools={"forecast": mullion.ToolDefinition(description="Today's weather.", input_schema={"type": "object"})},
    agents={"guide": mullion.AgentDefinition(prompt="Advise on clothes.", tools=["forecast"])},
))

turn = turns.open_turn(mullion.TurnRequest(
    app="weather", agent="guide", session="chat", scope={"city": "Tromsø"}, brief="Do I need a coat?",
    format="openai-chat", model="gpt-4o",
))
print("tool:", turn.request["tools"][0]["function"]["name"])

# Send turn.request to the model. Suppose that it calls the tool.
step = turns.step_turn(turn.id, mullion.StepRequest(messages=[
    mullion.Message(role="assistant", tool_calls=[mullion.ToolCall(id="call_1", name="forecast", arguments="{}")]),
    mullion.Message(role="tool", tool_call_id="call_1", content="Snow"),
]))
print("result:", step.request["messages"][-1]["content"])

finished = turns.finish_turn(turn.id, mullion.FinishRequest(
    messages=[mullion.Message(role="assistant", content="Yes.")],
))
print("stored:", finished.appended)

recorded = turns.get_turn(turn.id)
print("section:", next(section.text for section in recorded.sections if section.id == "sys.place"))
print("tokens:", recorded.receipt.input_tokens)

try:
    turns.open_turn(mullion.TurnRequest(app="weather", agent="guide", scope={"city": 7}, brief="Hi"))
except mullion.ApiException as error:
    problem = json.loads(error.body)
    print("refused:", problem["defect"], problem["issues"][0]["path"])
