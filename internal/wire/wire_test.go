package wire

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestFormParamsInEveryEncoding(t *testing.T) {
	for contentType, body := range map[string]string{
		"application/x-www-form-urlencoded": "query=50% off;+caf%C3%A9 %&n=1",
		"":                                  "query=50%25 off; café %&n=1",
		"application/json":                  `{"query": "50% off; café %", "n": 1}`,
		"text/plain":                        "\ufeff" + `{"query": "50% off; café %", "n": true, "other": {}}`,
		"multipart/form-data; boundary=b": "--b\r\nContent-Disposition: form-data; name=query\r\n\r\n50% off; café %\r\n" +
			"--b\r\nContent-Disposition: form-data; name=n\r\n\r\n1\r\n--b--\r\n",
	} {
		r := httptest.NewRequest("POST", "/?key=k&n=0", strings.NewReader(body))
		r.Header.Set("Content-Type", contentType)
		if p, err := FormParams(r); err != nil || p["query"] != "50% off; café %" || !p.Flag("n") || p["key"] != "k" {
			t.Errorf("%s: %v, %v", contentType, p, err)
		}
	}
}

func TestListsComeInThreeForms(t *testing.T) {
	for _, body := range []string{"taxonomies=IPTC,+google", "taxonomies=iptc&taxonomies=google", `{"taxonomies": ["iptc", "google"]}`} {
		p, err := FormParams(httptest.NewRequest("POST", "/", strings.NewReader(body)))
		if got := p.List("taxonomies"); err != nil || !slices.Equal(got, []string{"iptc", "google"}) {
			t.Errorf("%s: %q, %v", body, got, err)
		}
	}
}

func FuzzFormParams(f *testing.F) {
	f.Add("a=1&include=x&include=%zz", false)
	f.Add(`{"a": 1e3, "include": ["x"], "b": null}`, false)
	f.Add("--b\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n--b--\r\n", true)
	f.Fuzz(func(t *testing.T, body string, multipart bool) {
		r := httptest.NewRequest("POST", "/", strings.NewReader(body))
		if multipart {
			r.Header.Set("Content-Type", "multipart/form-data; boundary=b")
		}
		if _, err := FormParams(r); err != nil && Explain(t.Context(), err).Status != http.StatusBadRequest {
			t.Errorf("%v is not a 400", err)
		}
	})
}

func FuzzUnescapeAgreesWithNetURL(f *testing.F) {
	for _, seed := range []string{"a+b%20c%41", "%", "%4", "%zz%41"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if want, err := url.QueryUnescape(s); unescape(s) != want && err == nil {
			t.Errorf("%q became %q, want %q", s, unescape(s), want)
		}
	})
}

func TestMergedJoinsObjects(t *testing.T) {
	got, err := Marshal(Merged{nil, map[string]string{"a": "<&>"}, struct{}{}, Merged{map[string]int{"b": 1}, Merged{}}})
	if want := `{"a":"<&>","b":1}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	if _, err := Marshal(Merged{[]int{1}}); err == nil {
		t.Error("a list was merged into an object")
	}
}
