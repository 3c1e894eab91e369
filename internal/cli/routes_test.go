package cli

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"sitelens/api"
	"sitelens/internal/testenv"
)

func TestOpenAPIDescribesExactlyTheRoutes(t *testing.T) {
	a := newApp(t.Context(), nil, io.Discard, io.Discard)
	testenv.Check(t, a.rootCommand().ParseFlags([]string{"--offline", "--data-dir", t.TempDir()}))
	a.serving = true
	t.Cleanup(func() { testenv.Check(t, a.close()) })
	s, err := a.site("http://127.0.0.1")
	testenv.Check(t, err)
	doc, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	testenv.Check(t, err)
	testenv.Check(t, doc.Validate(t.Context()))

	var served []string
	for _, pattern := range s.server.Patterns() {
		pattern = strings.TrimSuffix(pattern, "{$}")
		served = append(served, pattern)
		method, path, _ := strings.Cut(pattern, " ")
		// The form API takes both methods, and one of them is described.
		switch item := doc.Paths.Value(path); {
		case strings.HasPrefix(path, "/api/") && item == nil && doc.Paths.Value(path+"/") == nil,
			strings.HasPrefix(path, "/v1/") && (item == nil || item.GetOperation(method) == nil):
			t.Errorf("%s is not in api/openapi.yaml", pattern)
		}
	}
	for path, item := range doc.Paths.Map() {
		for method := range item.Operations() {
			if !slices.Contains(served, method+" "+path) {
				t.Errorf("%s %s is described and not served", method, path)
			}
		}
	}
}
