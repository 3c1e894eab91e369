package wikidata

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

func TestLatestFiguresOfTheBestKnownItem(t *testing.T) {
	fact := func(item, field, value, detail, date string) row {
		return row{term{"uri", "http://www.wikidata.org/entity/" + item}, term{"literal", field}, term{"literal", value}, term{"literal", detail}, term{"literal", date}}
	}
	unknown := fact("Q2", "legal", "http://www.wikidata.org/.well-known/genid/1", "", "")
	unknown.Value.Type = "uri"
	items := itemsOf([]row{
		fact("Q1", "sitelinks", "2", "", ""), fact("Q2", "sitelinks", "40", "", ""), unknown, fact("Q2", "founded", "-0300-01-01T00:00:00Z", "", ""),
		fact("Q2", "employees", "90", "", "2019-01-01T00:00:00Z"), fact("Q2", "employees", "+1200", "", "2024-01-01T00:00:00Z"), fact("Q2", "employees", "5", "", ""),
	})
	if got := items[0]; len(items) != 2 || got.ID != "Q2" || got.Employees != 1200 || got.LegalName != "" || got.Founded != 0 {
		t.Errorf("got %+v", items)
	}
}

func TestPausesWhenToldTo(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) == 1 {
			w.Write([]byte(`{"results":{"bindings":[]}}`))
			return
		}
		w.Header().Set("Retry-After", "120")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	defer server.Close()
	c := New(server.Client(), server.URL, "test")
	var errs []error
	for _, host := range []string{"a.example", "b.example", "c.example", "a.example"} {
		_, err := c.Organisations(t.Context(), host)
		errs = append(errs, err)
	}
	if asked.Load() != 2 || errs[0] != nil || errs[1] == nil || !errors.Is(errs[2], ErrBusy) || errs[3] != nil {
		t.Errorf("asked %d times, with errors %v", asked.Load(), errs)
	}
}
