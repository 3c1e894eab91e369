package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sitelens/internal/testenv"
)

func TestAnAssistantCanCallTheTools(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	in.web.HTML("https://kitchen.example/", soupPage())
	cmd := in.command(t.Context(), "mcp")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	testenv.Check(t, err)
	call := func(tool string, arguments map[string]string) (string, bool) {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		testenv.Check(t, err)
		return result.Content[0].(*mcp.TextContent).Text, result.IsError
	}

	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		testenv.Check(t, err)
		names = append(names, tool.Name)
		if text, failed := call(tool.Name, map[string]string{"url": "kitchen.example"}); failed || !strings.HasPrefix(text, "{") {
			t.Errorf("%s: %s", tool.Name, text)
		}
	}
	for _, want := range []string{"categorize", "enrich", "check"} {
		if !slices.Contains(names, want) {
			t.Errorf("no tool %s among %v", want, names)
		}
	}
	text, _ := call("categorize", map[string]string{"text": footballText})
	reply{t: t, body: text}.has("categories.0.name", "Sports*")
	if text, failed := call("categorize", map[string]string{"url": in.web.ProxyURL}); !failed || !strings.Contains(text, "not public") {
		t.Errorf("a private address gave %s", text)
	}
	if _, failed := call("categorize", map[string]string{}); !failed {
		t.Error("a call with no input succeeded")
	}
	if err := session.Close(); err != nil || cmd.ProcessState.ExitCode() != 0 {
		t.Errorf("closing: %v, %v", err, cmd.ProcessState)
	}
}
