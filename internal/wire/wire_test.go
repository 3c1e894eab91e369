package wire

import (
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestFormParamsInEveryEncoding(t *testing.T) {
	for contentType, body := range map[string]string{
		"application/x-www-form-urlencoded": "query=50% off;+caf%C3%A9 %&n=1",
		"":                                  "query=50%25 off; café %&n=1",
		"application/json":                  `{"query": "50% off; café %", "n": 1}`,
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
