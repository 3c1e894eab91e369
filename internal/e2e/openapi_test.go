package e2e

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"sitelens/api"
)

// described routes a request to its operation in api/openapi.yaml.
type described struct {
	http.Handler
	*openapi3.Operation
}

var operations = sync.OnceValue(func() *http.ServeMux {
	doc, err := openapi3.NewLoader().LoadFromData(api.OpenAPI)
	if err != nil {
		panic(err)
	}
	mux := http.NewServeMux()
	for path, item := range doc.Paths.Map() {
		for method, op := range item.Operations() {
			mux.Handle(method+" "+path, described{Operation: op})
		}
	}
	return mux
})

// checkAgainstOpenAPI holds every reply of every test to the description.
func checkAgainstOpenAPI(t testing.TB, req *http.Request, r reply) {
	t.Helper()
	h, pattern := operations().Handler(req)
	op, ok := h.(described)
	if _, timed := t.(*testing.B); !ok || timed {
		return
	}
	response := op.Responses.Status(r.status)
	if r.status >= 400 {
		response = cmp.Or(response, op.Responses.Default())
	}
	if response == nil {
		t.Errorf("openapi.yaml: %s has no status %d", pattern, r.status)
		return
	}
	contentType := r.header.Get("Content-Type")
	media := response.Value.Content.Get(contentType)
	if media == nil && r.body != "" {
		t.Errorf("openapi.yaml: %s has no reply of type %s", pattern, contentType)
	}
	if media == nil || contentType != "application/json" {
		return
	}
	var value any
	err := json.Unmarshal([]byte(r.body), &value)
	if err == nil {
		err = media.Schema.Value.VisitJSON(value)
	}
	if err != nil {
		t.Errorf("openapi.yaml: the reply of %s does not match: %.700s", pattern, err)
	} else if fields := undescribed(media.Schema.Value, value, ""); len(fields) > 0 {
		slices.Sort(fields)
		t.Errorf("openapi.yaml: the reply of %s has undescribed fields %v", pattern, slices.Compact(fields))
	}
}

// undescribed lists the fields that a schema allows only because it is open to later additions.
func undescribed(schema *openapi3.Schema, value any, path string) (fields []string) {
	for _, option := range schema.AnyOf {
		if option.Value.VisitJSON(value) == nil {
			return undescribed(option.Value, value, path)
		}
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			if schema.Items != nil {
				fields = append(fields, undescribed(schema.Items.Value, item, path)...)
			}
		}
	case map[string]any:
		for name, member := range value {
			if known := cmp.Or(schema.Properties[name], schema.AdditionalProperties.Schema); known != nil {
				fields = append(fields, undescribed(known.Value, member, path+"."+name)...)
			} else if !strings.HasSuffix(name, "_taxonomy") { // named by the caller
				fields = append(fields, path+"."+name)
			}
		}
	}
	return fields
}

func TestReferencePageLinksResolve(t *testing.T) {
	t.Parallel()
	n := newInstall(t).serve().as("")
	if got := n.get("/openapi.yaml").expect(200).body; got != string(api.OpenAPI) {
		t.Error("/openapi.yaml is not the description")
	}
	page := n.get("/docs").expect(200).body
	links := regexp.MustCompile(`href="#(\w+)"`).FindAllStringSubmatch(page, -1)
	for _, link := range links {
		if !strings.Contains(page, `id="`+link[1]+`"`) {
			t.Errorf("nothing is at #%s", link[1])
		}
	}
	if len(links) == 0 || !strings.Contains(page, "/v1/batch/{id}/results") || !strings.Contains(page, "remaining_credits") {
		t.Errorf("the page is incomplete:\n%s", page)
	}
}
