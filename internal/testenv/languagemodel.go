package testenv

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
)

// Prompt is what a LanguageModel was asked.
type Prompt struct {
	Request      *http.Request
	System, User string
	Schema       string
}

// LanguageModel starts an OpenAI-compatible endpoint on loopback, and returns the value for --llm-url.
func LanguageModel(tb testing.TB, answer func(Prompt) string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req struct {
			Messages []struct{ Content string }
			Format   struct {
				Wrapper struct{ Schema json.RawMessage } `json:"json_schema"`
			} `json:"response_format"`
		}
		if json.NewDecoder(r.Body).Decode(&req) != nil || len(req.Messages) != 2 || r.URL.Path != "/v1/chat/completions" {
			http.Error(w, `{"error":{"message":"bad request"}}`, http.StatusBadRequest)
			return
		}
		content := answer(Prompt{r, req.Messages[0].Content, req.Messages[1].Content, string(req.Format.Wrapper.Schema)})
		_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{
			map[string]any{"finish_reason": "stop", "message": map[string]string{"role": "assistant", "content": content}},
		}})
	}))
	tb.Cleanup(server.Close)
	return server.URL + "/v1"
}
