package sharedhost

import (
	"fmt"
	"testing"
)

func TestHosts(t *testing.T) {
	for host, want := range map[string]string{ // shared, established, then the parts
		"a.b.shop.co.uk":        "false false a.b|shop|co.uk|false",
		"co.uk":                 "true false ||co.uk|false",
		"name.github.io":        "false false |name|github.io|true",
		"a.name.wordpress.com":  "false false a|name|wordpress.com|true",
		"www.wordpress.com":     "true true www|wordpress|com|false",
		"name.godaddysites.com": "false false |name|godaddysites.com|true",
		"sites.google.com":      "true true sites|google|com|false",
		"accounts.google.com":   "false true accounts|google|com|false",
		"google.com.a.example":  "false false google.com|a|example|false",
	} {
		subdomains, label, suffix, tenant := Split(host)
		if got := fmt.Sprintf("%v %v %s|%s|%s|%v", Is(host), Established(host), subdomains, label, suffix, tenant); got != want {
			t.Errorf("%s: %s, want %s", host, got, want)
		}
	}
}
