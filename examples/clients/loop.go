// Registers an app, runs a tool loop, reads the window back and handles a refusal. See docs/api.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"mullion"
	"net/http"
	"os"
)

type object = map[string]interface{}

var text = mullion.PtrString

func must[T any](value T, _ *http.Response, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	config := mullion.NewConfiguration()
	config.Servers[0].URL = os.Getenv("MULLION_URL")
	client := mullion.NewAPIClient(config)
	ctx := context.WithValue(context.Background(), mullion.ContextAccessToken, os.Getenv("MULLION_KEY"))

	must(client.AppsAPI.PutApp(ctx, "weather").Definition(mullion.Definition{
		Ambient: &mullion.AmbientDefinition{
			Scope:    object{"type": "object", "required": []string{"city"}, "properties": object{"city": object{"type": "string"}}},
			Sections: []mullion.AmbientSectionDefinition{{Id: "place", Text: "The user is in {{ scope.city }}."}},
		},
		Tools: &map[string]mullion.ToolDefinition{
			"forecast": {Description: text("Today's weather."), InputSchema: object{"type": "object"}},
		},
		Agents: &map[string]mullion.AgentDefinition{
			"guide": {Prompt: text("Advise on clothes."), Tools: []string{"forecast"}},
		},
	}).Execute())

	turn := must(client.TurnsAPI.OpenTurn(ctx).TurnRequest(mullion.TurnRequest{
		App: text("weather"), Agent: text("guide"), Session: text("chat"), Scope: object{"city": "Tromsø"},
		Brief: text("Do I need a coat?"), Format: text("openai-chat"), Model: text("gpt-4o"),
	}).Execute())
	fmt.Println("tool:", turn.Tools[0].Name)

	// Send turn.Request to the model. Suppose that it calls the tool.
	step := must(client.TurnsAPI.StepTurn(ctx, turn.Id).StepRequest(mullion.StepRequest{
		Messages: []mullion.Message{
			{Role: "assistant", ToolCalls: []mullion.ToolCall{{Id: "call_1", Name: "forecast", Arguments: "{}"}}},
			{Role: "tool", ToolCallId: text("call_1"), Content: text("Snow")},
		},
	}).Execute())
	messages := step.GetRequest()["messages"].([]interface{})
	fmt.Println("result:", messages[len(messages)-1].(object)["content"])

	finished := must(client.TurnsAPI.FinishTurn(ctx, turn.Id).FinishRequest(mullion.FinishRequest{
		Messages: []mullion.Message{{Role: "assistant", Content: text("Yes.")}},
	}).Execute())
	fmt.Println("stored:", finished.Appended)

	recorded := must(client.TurnsAPI.GetTurn(ctx, turn.Id).Execute())
	for _, section := range recorded.Sections {
		if section.Id == "sys.place" {
			fmt.Println("section:", section.Text)
		}
	}
	fmt.Println("tokens:", recorded.Receipt.InputTokens)

	_, _, err := client.TurnsAPI.OpenTurn(ctx).TurnRequest(mullion.TurnRequest{
		App: text("weather"), Agent: text("guide"), Scope: object{"city": 7}, Brief: text("Hi"),
	}).Execute()
	var refusal *mullion.GenericOpenAPIError
	if errors.As(err, &refusal) {
		problem := refusal.Model().(mullion.Problem)
		fmt.Println("refused:", problem.Defect, problem.Issues[0].Path)
	}
}
